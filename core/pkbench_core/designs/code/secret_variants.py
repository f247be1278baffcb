"""The stimulus that compares secrets: a few random inputs, each with the variants that its model gives.

Every run is a group of one case, so it loads its own key. An input's runs are, in order: the variants that must be
refused, which are not timed; the input itself, to leave any cache as the others will find it; the accepted variants;
and the input again, against which they are timed.
"""

import copy
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from pydantic import BaseModel, JsonValue

from pkbench_core.bench.packets import Packet, Run
from pkbench_core.bench.secret_timing import MAX_POLL_CYCLES, MIN_COMPARED, VariantSet
from pkbench_core.designs.code import loading
from pkbench_core.designs.code.stimulus import expectations, write_stimulus
from pkbench_core.designs.code.task import Task
from pkbench_core.designs.code.tasks import EXPECTED, IMAGE, STIMULUS, VECTORS, Extent, Workload, _has_own_unpacking
from pkbench_core.designs.code.workload import MAX_REFUSALS_IN_A_ROW
from pkbench_core.designs.fields import Fields
from pkbench_core.designs.secret_inputs import SecretModel
from pkbench_core.errors import BadRequestError
from pkbench_core.fingerprints.digest import digest_of
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.vectors.cases import Case, Group
from pkbench_core.vectors.contract import Contract
from pkbench_core.vectors.json_file import write_canonical
from pkbench_core.vectors.shapes import Signature

MIN_INPUTS = 3
CASES_PER_INPUT = 8
"""A job that asks for many cases gets more inputs here too."""
MAX_VARIANTS = 32
"""Of one input, since a model may give them without end."""


class SecretWorkload(Workload):
    poll_cycles: int = 1


class Variants(BaseModel):
    extent: Extent
    sets: list[VariantSet]


def make_variants(task: Task, scratch: Path) -> JsonValue:
    """The ``Work`` of a child process. It answers null, and leaves empty files, if the model names no secrets."""
    contract, asked = task.contract, SecretWorkload.model_validate(task.arguments)
    model = loading.model(task.folder, contract)
    if not isinstance(model, SecretModel):
        for name in (VECTORS, STIMULUS, EXPECTED):
            (scratch / name).write_bytes(b"")  # In the sandbox, `touch` makes no file.
        return None
    groups, sets = _draw(model, contract.signature, asked)
    with (scratch / VECTORS).open("wb") as file:
        write_canonical(file, groups, contract, asked.set)
    drivers, plan = loading.drivers(task.folder, contract), list(_plan(groups, contract, asked.poll_cycles))
    image = (scratch / IMAGE).read_bytes() if contract.has_cpu else b""
    lengths = write_stimulus(scratch / STIMULUS, plan, groups, drivers, contract, image)
    with (scratch / EXPECTED).open("w", encoding="utf-8") as lines:
        lines.writelines(f"{each.model_dump_json()}\n" for each in expectations(plan, lengths, groups, drivers))
    own_unpacking = any(_has_own_unpacking(driver, contract) for driver in drivers)
    extent = Extent(per_chip=len(plan) // contract.chips, first_operation=len(plan), own_unpacking=own_unpacking)
    return Variants(extent=extent, sets=sets).model_dump()


def _draw(model: SecretModel, signature: Signature, asked: Workload) -> tuple[list[Group], list[VariantSet]]:
    random, least = Random(f"secrets {asked.seed}"), max(MIN_INPUTS, asked.cases // CASES_PER_INPUT)
    groups: list[Group] = []
    sets: list[VariantSet] = []
    seen: set[frozenset[str]] = set()
    for number in range(max(least, MIN_COMPARED)):
        if number >= least and sum(len(varied.variants) for varied in sets) >= MIN_COMPARED:
            break
        original = _original(model, f"input {number}", random)
        accepted: list[Group] = []
        for variant in _variants(model, signature, original, random):
            # A pair counts once, and a variant that changes nothing could not fail.
            pair = frozenset(_identity(each, signature) for each in (original, variant))
            if len(pair) > 1 and pair not in seen:
                seen.add(pair)
                (groups if variant.cases[0].expect is None else accepted).append(variant)
        if accepted:
            groups += [original, *accepted, original]
            last = len(groups) - 1
            sets.append(VariantSet(original=last, variants=list(range(last - len(accepted), last))))
    # One more run shows when the core was ready again after the last timed one.
    return [*groups, original], sets


def _group(model: SecretModel, name: str, key: Fields, inputs: Fields) -> Group:
    return Group(key, [Case(name, inputs, model.compute(key, inputs), measured=False)])


def _original(model: SecretModel, name: str, random: Random) -> Group:
    key = model.generate_key(random)
    for _ in range(MAX_REFUSALS_IN_A_ROW):
        group = _group(model, name, key, model.random_input(key, random))
        if group.cases[0].expect is not None:
            return group
    raise StageFailedError("tool_error", "The model refuses nearly every input. Try another vector_seed.")


def _variants(model: SecretModel, signature: Signature, original: Group, random: Random) -> Iterator[Group]:
    """All are copies, since a model may change what it was given, and give that again."""
    case = original.cases[0]
    pairs = model.vary_secrets(copy.deepcopy(original.key), copy.deepcopy(case.input), random)
    for number, pair in enumerate(itertools.islice(pairs, MAX_VARIANTS)):
        try:
            key, inputs = copy.deepcopy(pair)
            for shapes, fields in ((signature.key, key), (signature.input, inputs)):
                for name, shape in shapes.shapes.items():
                    shape.parse(shape.show(fields[name]), name)
        except (BadRequestError, AttributeError, KeyError, TypeError, ValueError) as error:
            fault = f"{error} is missing" if isinstance(error, KeyError) else error
            message = f"The model's vary_secrets must give pairs of a whole key and a whole input: {fault}."
            raise StageFailedError("tool_error", message) from error
        yield _group(model, f"{case.name}, variant {number}", key, inputs)


def _identity(group: Group, signature: Signature) -> str:
    return digest_of([signature.key.show(group.key), signature.input.show(group.cases[0].input)])


def _plan(groups: Sequence[Group], contract: Contract, poll_cycles: int) -> Iterator[Packet]:
    """A poll could hide a difference shorter than itself. So all is run again for each of its cycles, one later."""
    for chip, delay in itertools.product(range(contract.chips), range(min(poll_cycles, MAX_POLL_CYCLES))):
        if contract.takes_firmware:
            yield Packet(Run.ALONE, 0, None, wait=True, chip=chip, firmware=True)
        for g, group in enumerate(groups):
            if delay and group.cases[0].expect is None:
                continue
            for index in (None, 0) if contract.loads_key else (0,):
                yield Packet(Run.ALONE, g, index, wait=True, chip=chip, poll_delay=delay)
