"""Runs a wrong case once more, in a simulator that records its signals."""

from pkbench_core.designs.code.tasks import STIMULUS
from pkbench_core.records.failure import Mismatch
from pkbench_core.rtl.reading import Reading
from pkbench_worker.flow.simulation.simulator import BENCH, REPLIES, build_step, make_executable, start_option
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step


def trace(runner: Runner, mismatch: Mismatch, limits: list[str], reading: Reading, stimulus: str) -> None:
    """The same stimulus and seed give the same cycles, so the bench is told which ones to record."""
    simulator = runner.run(build_step(reading, tracing=True)).products["obj/bench"]
    cycles = [str(mismatch.first_cycle), str(mismatch.last_cycle)]
    runner.run(
        Step(
            name="trace",
            time_limit="simulate",
            tools=("verilator",),
            files={**reading.data, BENCH: simulator, STIMULUS: runner.outcome.artifacts[stimulus]},
            commands=([f"./{BENCH}", STIMULUS, REPLIES, *limits, *cycles, *start_option(mismatch.start)],),
            products={"failure.vcd": "failure.vcd", "ports.json": "failure-ports.json"},
            before=make_executable,
        )
    )
