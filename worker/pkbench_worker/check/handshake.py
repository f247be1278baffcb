"""Drives a core through the test bench, with its vectors or, lacking those, against its own answers."""

from pathlib import Path
from random import Random

from pkbench_core.bench import packets as bench
from pkbench_core.designs.design import Design
from pkbench_core.designs.fields import Bytes, Fields, FieldSet, Int, List, Shape
from pkbench_core.errors import BadRequestError
from pkbench_core.jobs.request import JobSpec
from pkbench_core.vectors.json_file import Case, Group, dump_file
from pkbench_worker.check.faults import Fault, Kind, top_place
from pkbench_worker.flow.firmware import compile_firmware
from pkbench_worker.flow.runner import Runner
from pkbench_worker.flow.simulate import simulate
from pkbench_worker.flow.simulator import build_step
from pkbench_worker.flow.step import Step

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
    note = ""
    if spec.vectors is None and not design.has_model:
        file = dump_file([_own_answers(runner, design)], design, spec.set)
        spec = spec.model_copy(update={"vectors": runner.artifacts.put_bytes(file).sha256})
        note = " With no vectors, the inputs were random, and the expected answers the core's own from another run."
    simulate(runner, design, spec)
    if (failure := runner.outcome.failure) is None:
        return []
    port = next((port for words, port in _PORTS.items() if words in failure.message), None)
    kind: Kind = "handshake" if port else "result"
    return [Fault.at(top_place(design, port), kind, failure.message + note)]


def _random(shape: Shape, random: Random) -> object:
    if isinstance(shape, List):
        return [_random(item, random) for item in shape.items]
    if isinstance(shape, Int):
        return random.getrandbits(shape.bits)
    return bytes(random.randrange(shape.below) for _ in range(shape.size if isinstance(shape, Bytes) else shape.limit))


def _own_answers(runner: Runner, design: Design) -> Group:
    random, signature = Random(1), design.signature

    def values(fields: FieldSet) -> Fields:
        return {name: _random(shape, random) for name, shape in fields.shapes.items()}

    asked = Group(
        values(signature.key), [Case(f"random {i}", values(signature.input), None, False) for i in range(_CASES)]
    )
    packets = [packet for packet in bench.plan([asked], design) if packet.run is bench.Run.ALONE and not packet.chip]
    image = compile_firmware(runner, design)
    answers: dict[int | None, Fields] = {}

    def before(folder: Path) -> None:
        (folder / "bench").chmod(0o755)
        bench.write_stimulus(folder / "in", packets, [asked], design, runner.read(image) if image else b"")

    def after(folder: Path) -> None:
        for packet, reply in zip(packets, bench.read_replies(folder / "out"), strict=False):
            if isinstance(reply, bench.Reply) and reply.status == bench.STATUS_OK and packet.index is not None:
                # A reply of another length, or with stray bits, then differs from what is expected.
                answers[packet.index] = _cleaned(signature.output, reply.body) or values(signature.output)

    files = {"bench": runner.run(build_step(design.sources)).products["obj/bench"]}
    command = ["./bench", "in", "out", "12345", str(design.architecture.watchdog_cycles)]
    runner.run(Step("answers", "simulate", (), files, [command], {}, before, after, {"uncached": Random().random()}))
    cases = [Case(case.name, case.input, answers.get(i), i in answers) for i, case in enumerate(asked.cases)]
    return Group(asked.key, cases)


def _cleaned(fields: FieldSet, body: bytes) -> Fields | None:
    if len(body) != fields.size_in(body):
        return None
    try:
        return fields.parse({name.lower(): text for name, text in fields.show(fields.unpack(body)).items()}, "")
    except BadRequestError:
        return None
