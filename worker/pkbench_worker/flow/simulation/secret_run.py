"""One more run of a job's simulator, on inputs that differ only in their secrets."""

from collections.abc import Mapping

from pkbench_core.bench.judge import judge
from pkbench_core.bench.secret_timing import compare_secrets, varies_from
from pkbench_core.bench.wrong_cases import wrong_cases
from pkbench_core.designs.code import tasks
from pkbench_core.designs.code.secret_variants import SecretWorkload, Variants, make_variants
from pkbench_core.designs.design import Design
from pkbench_core.files.artifacts import Artifact
from pkbench_core.jobs.request import JobSpec
from pkbench_core.records.simulation import Simulation
from pkbench_worker.flow.simulation.replies import read_runs
from pkbench_worker.flow.simulation.simulator import bench_command, make_executable
from pkbench_worker.flow.steps.design_code import run_python
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step

VECTORS = "secret-vectors.json"
STIMULUS = "secret-stimulus.txt"
REPLIES = "secret-replies.txt"


def run_secrets(
    runner: Runner,
    design: Design,
    spec: JobSpec,
    passed: Simulation,
    bench: Mapping[str, Artifact],
    image: Artifact | None,
    poll_cycles: int,
) -> Simulation:
    """Returns ``passed`` with the comparison; or, after a wrong answer, which fails the job, only the counts of cases.

    ``bench`` is the simulator with its data files, and ``image`` the firmware.
    """
    answer, made = run_python(
        runner,
        design,
        "secret-stimulus",
        make_variants,
        arguments=SecretWorkload(
            set=spec.set, cases=0 if spec.vectors else spec.cases, seed=spec.vector_seed, poll_cycles=poll_cycles
        ),
        files={tasks.IMAGE: image} if image else {},
        products=dict.fromkeys((tasks.VECTORS, tasks.STIMULUS, tasks.EXPECTED)),
    )
    if answer is None:
        return passed
    runner.outcome.artifacts |= {VECTORS: made[tasks.VECTORS], STIMULUS: made[tasks.STIMULUS]}
    variants, start = Variants.model_validate(answer), passed.start_states[0]
    step = Step(
        name="secret-simulate",
        time_limit="simulate",
        tools=("verilator",),
        files={**bench, STIMULUS: made[tasks.STIMULUS]},
        commands=[bench_command(design, spec, start, REPLIES, STIMULUS)],
        products={REPLIES: REPLIES},
        before=make_executable,
    )
    replies = {start: runner.run(step).products[REPLIES]}
    with read_runs(runner, design, variants.extent, made[tasks.EXPECTED], replies, "secret-unpack") as (expected, runs):
        judged, failure = judge(design.contract, expected, runs, from_file=False)
        if failure is None:
            independent, comparison = compare_secrets(variants.sets, expected(), runs[0].replies, poll_cycles)
            found: dict[str, object] = {"secret_independent_time": independent, "secret_comparison": comparison}
            if varies_from(passed.cycles, expected(), runs[0].replies):
                found["constant_time"] = False
            return Simulation.model_validate(dict(passed) | found)
        failure.message = f"In the comparison of secrets, whose cases are in {VECTORS}: {failure.message}"
        runner.outcome.failure, runner.outcome.wrong_cases = failure, wrong_cases(expected, runs)
    kept = passed.model_dump(include={"workload", "bus", "start_states", "zero_start", "skipped"})
    return Simulation(cases=passed.cases + judged.cases, passed=passed.passed + judged.passed, **kept)
