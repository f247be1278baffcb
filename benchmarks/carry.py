"""What a shipped result keeps when it is measured again: its routes, and its id.

The routes stay while the netlist is the same, byte for byte: the router would only repeat them.
"""

from datetime import UTC, datetime
from threading import Event

from pkbench_core.designs.design import Design
from pkbench_core.files.artifacts import Artifact
from pkbench_core.instance import Instance
from pkbench_core.jobs.merge_outcomes import add_outcome, add_routes, add_timing
from pkbench_core.jobs.record import Job, Outcome, Stage
from pkbench_core.jobs.stages import ROUTE
from pkbench_core.records.figures import Figures
from pkbench_core.records.hardware import Route
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.targets.strategies import STRATEGIES
from pkbench_worker.flow.route import route_step
from pkbench_worker.flow.stages import run_stage
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.synthesis.hierarchy import Hierarchy
from pkbench_worker.flow.synthesis.synthesize import netlist_of

_ROUTING = {"device", "speed_grade", "target_mhz"}
_OF_A_ROUTE = {"critical_path", "lower_bound", "capped"}


def is_pinned_otherwise(job: Job) -> bool:
    """Whether today's pass might pin its blocks elsewhere. Only a route's cache key records which pass ran."""
    first = next((step for step in job.provenance.steps if step.name == f"{ROUTE.name}-1"), None)
    if not (first and job.provenance.netlist_hash and STRATEGIES[job.spec.strategy].pins_blocks):
        return False
    netlist = Artifact(sha256=job.provenance.netlist_hash, size=0)
    return route_step(netlist, job.spec, 1).key(first.tools) != first.key


def _has_the_same_routes(job: Job, earlier: Job) -> bool:
    def placing(each: Job) -> object:
        return STRATEGIES[each.spec.strategy].model_dump(include={"nextpnr", "pins_blocks"})

    now, then = job.provenance, earlier.provenance
    return (
        (job.status, earlier.spec.until) == ("succeeded", ROUTE.kind)
        and now.netlist_hash == then.netlist_hash
        and all(now.tools.get(tool) == version for tool, version in then.tools.items() if tool.startswith("nextpnr"))
        and job.spec.model_dump(include=_ROUTING) == earlier.spec.model_dump(include=_ROUTING)
        and placing(job) == placing(earlier)
        and not is_pinned_otherwise(earlier)
    )


def with_earlier_routes(job: Job, earlier: Job, instance: Instance) -> Job:
    """``job`` has just been synthesized on this instance. It stays as it is unless the routes are its own too."""
    if not _has_the_same_routes(job, earlier):
        return job
    job = job.model_copy(deep=True)
    job.spec = job.spec.model_copy(update={"until": ROUTE.kind, "seeds": earlier.spec.seeds})
    job.status, job.failure = earlier.status, earlier.failure
    job.stages += [stage for stage in earlier.stages if stage.kind == ROUTE.kind]
    job.warnings += [warning for warning in earlier.warnings if warning.startswith("Seed ")]
    job.provenance.seeds = earlier.provenance.seeds
    routes = (step for step in earlier.provenance.steps if step.name.startswith(ROUTE.name))
    job.provenance.steps += [step.model_copy(update={"cached": True}) for step in routes]
    if earlier.timing:
        design, timing = Design.of(job.spec, instance.catalogue), earlier.timing.model_copy(deep=True)
        facts = netlist_of(Runner(instance.settings, instance.artifacts), design, job.spec).facts
        for segment in timing.critical_path:
            segment.source = facts.source_of(segment)
        timing.lower_bound = not timing.capped and Hierarchy.of(design).is_outside_the_datapath(timing.critical_path)
        add_timing(job, timing)
    return job


def with_earlier_id(job: Job, earlier: Job) -> Job:
    """A citation names a result by its id, which therefore stays while the job and its figures do."""

    def cited(each: Job) -> object:
        return each.spec, each.status, each.failure and each.failure.kind, Figures.of(each)

    return job.model_copy(update={"id": earlier.id}) if cited(job) == cited(earlier) else job


def _route(job: Job, seed: int, instance: Instance, stop: Event) -> Outcome:
    """Adds the stage, and what it ran, to the job."""
    runner, started_at = Runner(instance.settings, instance.artifacts), datetime.now(UTC)
    runner.stop = stop
    try:
        run_stage(runner, Design.of(job.spec, instance.catalogue), job.spec, ROUTE, seed)
    except StageFailedError as error:
        runner.outcome.failure = error.failure
    add_outcome(job, runner.outcome)
    job.stages.append(
        Stage(
            name=f"{ROUTE.name}-{seed}",
            kind=ROUTE.kind,
            seed=seed,
            status="failed" if runner.outcome.failure else "succeeded",
            attempts=1,
            cached=all(step.cached for step in runner.outcome.steps),
            started_at=started_at,
            finished_at=datetime.now(UTC),
        )
    )
    return runner.outcome


def with_more_seeds(job: Job, seeds: int, instance: Instance, stop: Event) -> Job:
    """``job`` has been routed with seed 1, which is not repeated."""
    if job.timing is None or job.spec.seeds != 1:
        raise ValueError("The job must have one route.")
    first = Route(fmax_mhz=job.timing.fmax_mhz.median, **job.timing.model_dump(include=_OF_A_ROUTE))
    job = job.model_copy(deep=True)
    job.spec = job.spec.model_copy(update={"seeds": seeds})
    outcomes = {1: Outcome(route=first)} | {seed: _route(job, seed, instance, stop) for seed in range(2, seeds + 1)}
    if failure := add_routes(job, outcomes):
        job.status, job.failure = "failed", failure
    return job
