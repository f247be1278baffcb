"""The netlist check of a module that has no cases: its RTL and its netlist get the same seeded random inputs."""

from pkbench_core.bench.host.stirring import stirring
from pkbench_core.designs.code.tasks import STIMULUS
from pkbench_core.designs.design import Design
from pkbench_core.files.artifacts import Artifact
from pkbench_core.jobs.request import RANDOM_NETLIST_CYCLES, JobSpec
from pkbench_core.records.hardware import NetlistCheck
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.targets.devices import DEVICES
from pkbench_worker.flow.reading.primitives import explaining_primitives
from pkbench_worker.flow.reading.sources import for_simulation
from pkbench_worker.flow.simulation.simulator import BENCH, bench_command, build_step
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.synthesis.replay import CAUSES, replay


def check_at_random(runner: Runner, design: Design, spec: JobSpec) -> NetlistCheck:
    """No answer of such a module is judged, so it keeps its figures where the check cannot be made."""
    try:
        return _check(runner, design, spec)
    except StageFailedError as error:
        return NetlistCheck(passed=None, cases=0, cycles=0, note=error.failure.message)


def _check(runner: Runner, design: Design, spec: JobSpec) -> NetlistCheck:
    reading = for_simulation(runner, design, DEVICES[spec.device])
    assert reading.ports
    with explaining_primitives(runner, DEVICES[spec.device]):
        simulator = runner.run(build_step(reading, at_random=True)).products["obj/bench"]
    command = [*bench_command(design, spec, "zeros"), f"+stop={spec.netlist_cycles or RANDOM_NETLIST_CYCLES}"]
    files: dict[str, bytes | Artifact] = {**reading.data, BENCH: simulator, STIMULUS: stirring(reading.ports).encode()}
    replayed = replay(runner, design, spec, files, command)
    result, undefined = replayed.result, [line.split()[-1] for line in runner.lines(replayed.replies)]

    share = result.stirred / max(1, result.signals)
    check = NetlistCheck(passed=None, cases=0, cycles=result.cycles, mapped=replayed.mapped, stirred=share)
    left_out = f"Left out, since they depend on an x: {', '.join(undefined)}."
    if result.difference and not result.collided:
        where = result.difference.describe(reading.ports)
        check.passed, check.note = False, f"The netlist differs from the RTL. On random inputs: {where}. {CAUSES}"
    elif result.difference:
        check.note = (
            f"They agreed on random inputs until cycle {result.difference.cycle:,}. By then two ports of a block RAM"
            " had met on one word, which the device leaves undefined."
        )
    elif len(undefined) == len(reading.ports.of("output")):
        check.note = f"No output could be compared. {left_out}"
    else:
        stirred = (
            f"Random inputs stirred {result.stirred:,} of its {result.signals:,} signals ({100 * share // 1:.0f}%)."
        )
        check.passed, check.note = True, f"{stirred} {left_out}" if undefined else stirred
    return check
