"""Drives a core through the test bench, with its vectors or, lacking those, against its own answers."""

import re
from random import Random

from pkbench_core.bench.expectations import Shown
from pkbench_core.bench.packets import Run
from pkbench_core.designs.code import questions
from pkbench_core.designs.design import Design
from pkbench_core.designs.fields import Fields
from pkbench_core.errors import BadRequestError
from pkbench_core.jobs.request import JobSpec
from pkbench_core.vectors.cases import REFUSED, Case, Group
from pkbench_core.vectors.json_file import dump_file
from pkbench_core.vectors.shapes import Bytes, FieldSet, Int, List, Shape
from pkbench_worker.check.faults import Fault, Kind, architecture_place, top_place
from pkbench_worker.flow.reading.wording import Wording
from pkbench_worker.flow.simulation.simulate import Simulator, simulate
from pkbench_worker.flow.steps.design_code import prepared, run_python
from pkbench_worker.flow.steps.runner import Runner

_CASES = 8
# The port to look at, by what the bench or the judge says.
_PORTS = {
    "withdrew or changed": "out_data_o",
    "no packet awaited": "out_valid_o",
    "`last` did not rise": "out_last_o",
    "words of output": "out_last_o",
    "unknown status": "out_data_o",
    "did not accept": "out_data_o",
    "no word moved": "out_valid_o",
    "under random stalls": "in_valid_i",
    "back to back": "in_ready_o",
}


def check_handshake(runner: Runner, design: Design, spec: JobSpec) -> list[Fault]:
    design, note = prepared(runner, design), ""
    if spec.vectors is None and not _has_model(runner, design):
        spec = _with_vectors(runner, design, spec, _own_answers(runner, design, spec))
        note = " With no vectors, the inputs were random, and the expected answers the core's own from another run."
    simulate(runner, design, spec)
    if (failure := runner.outcome.failure) is None:
        return []
    port = next((port for words, port in _PORTS.items() if words in failure.message), None)
    if step := re.search(r"\b(\w*steps)\[(\d+)\]", failure.message):
        return [Fault.at(architecture_place(design, "interface", step[1], int(step[2])), "handshake", failure.message)]
    kind: Kind = "handshake" if port else "result"
    return [Fault.at(top_place(design, port), kind, Wording(design)(failure.message) + note)]


def _has_model(runner: Runner, design: Design) -> bool:
    operations, _ = run_python(runner, design, "models", questions.modelled_operations, record=False)
    return isinstance(operations, list) and design.operation_name in operations


def _random(shape: Shape, random: Random) -> object:
    if isinstance(shape, List):
        return [_random(item, random) for item in shape.items]
    if isinstance(shape, Int):
        return random.getrandbits(shape.bits)
    return bytes(random.randrange(shape.below) for _ in range(shape.size if isinstance(shape, Bytes) else shape.limit))


def _with_vectors(runner: Runner, design: Design, spec: JobSpec, group: Group) -> JobSpec:
    file = dump_file([group], design.contract, spec.set)
    return spec.model_copy(update={"vectors": runner.artifacts.put_bytes(file).sha256})


def _own_answers(runner: Runner, design: Design, spec: JobSpec) -> Group:
    """From a run with another seed, so that its registers start from other bits."""
    random, signature = Random(1), design.signature

    def values(fields: FieldSet) -> Fields:
        return {name: _random(shape, random) for name, shape in fields.shapes.items()}

    key, inputs = values(signature.key), [values(signature.input) for _ in range(_CASES)]

    def group(answers: dict[int, Fields]) -> Group:
        return Group(key, [Case(f"random {i}", each, answers.get(i), i in answers) for i, each in enumerate(inputs)])

    asking = _with_vectors(runner, design, spec, group({})).model_copy(update={"vector_seed": 12345})
    answers = {}
    with Simulator(runner, design, asking, record=False).runs() as (expected, runs):
        for packet, shown in zip((each.packet for each in expected()), runs[0].shown, strict=False):
            if packet.run is Run.ALONE and not packet.chip and packet.index is not None and shown != REFUSED:
                # A reply of another length, or with stray bits, then differs from what is expected.
                answers[packet.index] = _cleaned(signature.output, shown) or values(signature.output)
    return group(answers)


def _cleaned(fields: FieldSet, shown: Shown) -> Fields | None:
    if isinstance(shown, str):
        return None
    try:
        return fields.parse({name.lower(): text for name, text in shown.items()}, "")
    except BadRequestError:
        return None
