"""How a job moves on when one of its stages ends. Callers hold the job's row lock."""

import time
from collections.abc import Collection, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session, object_session, selectinload

from pkbench_core.bench.version import BENCH_VERSION
from pkbench_core.jobs.merge_outcomes import add_outcome, add_routes
from pkbench_core.jobs.record import FINISHED, JobStatus, Outcome, Provenance, Result, StageStatus
from pkbench_core.jobs.request import JobSpec
from pkbench_core.jobs.stages import HELPER, NETLIST, NETLIST_PARTS, SIMULATE, SYNTHESIZE, StageType, stages_until
from pkbench_core.records.failure import Failure
from pkbench_core.records.hardware import DEFAULT_NETLIST_CYCLES
from pkbench_core.store.database import Database
from pkbench_core.store.points import update_point
from pkbench_core.store.tables import JobRow, StageRow

UNDER_WAY: tuple[StageStatus, ...] = ("queued", "running")


def lock_job(session: Session, job_id: str) -> JobRow | None:
    return session.scalar(select(JobRow).where(JobRow.id == job_id).with_for_update())


def lock_jobs(session: Session, job_ids: Collection[str]) -> Sequence[JobRow]:
    """In the order of their ids, with all that ending them reads."""
    parts = (selectinload(JobRow.stages).undefer(StageRow.outcome), selectinload(JobRow.point))
    jobs = select(JobRow).where(JobRow.id.in_(job_ids)).order_by(JobRow.id).options(*parts)
    return session.scalars(jobs.with_for_update()).all()


def cancel_jobs(session: Session, job_ids: Collection[str]) -> None:
    """All the locks first: a job that ends locks its gate, which a worker may want while it holds another job."""
    for job in lock_jobs(session, job_ids):
        if job.status not in FINISHED:
            job.cancelling = True
            advance(job)


def abandon(job: JobRow) -> None:
    """Cancels it at once, since nothing is left of the process that ran its stages."""
    job.cancelling = True
    job.result = job.result | {"warnings": [*job.result["warnings"], "The command that ran this job was killed."]}
    for stage in job.stages:
        if stage.status == "running":
            release(stage, "cancelled")
    advance(job)


def plan_stages(spec: JobSpec) -> list[StageRow]:
    unwanted = [SIMULATE] * (not spec.checked) + [NETLIST] * (spec.netlist_cycles == 0)
    stages = [
        StageRow(type_name=stage.name, seed=seed)
        for stage in stages_until(spec.until)
        if stage not in unwanted
        for seed in (range(1, spec.seeds + 1) if stage.seeded else [None])
    ]
    for stage in stages:
        stage.status = _at_first(stage, stages)
    return stages


def _at_first(stage: StageRow, stages: list[StageRow]) -> StageStatus:
    return "queued" if stage is stages[0] else "waiting"


def release(stage: StageRow, status: StageStatus) -> None:
    stage.status, stage.progress = status, None
    stage.lease = stage.lease_until = stage.step_key = stage.awaited_key = stage.sent_at = None


def restart(job: JobRow) -> None:
    """Forgets all that its stages have found."""
    result = Result.model_validate(job.result)
    submitted = {"pkbench_version", "source_hash", "bench_version", "implements", "defaults"}
    provenance = Provenance(**result.provenance.model_dump(include=submitted))
    job.result = Result(published=result.published, provenance=provenance).model_dump(mode="json")
    job.tools = None
    _dismiss_helpers(job)
    for stage in job.stages:
        _forget(stage, _at_first(stage, job.stages))
    update_point(job)


def _forget(stage: StageRow, status: StageStatus) -> None:
    release(stage, status)
    stage.attempts, stage.cached, stage.log_tail = 0, False, ""
    stage.outcome = stage.started_at = stage.finished_at = None


def _stages(job: JobRow, type_: StageType, *statuses: StageStatus) -> list[StageRow]:
    return [stage for stage in job.stages if stage.type is type_ and stage.status in statuses]


def _dismiss_helpers(job: JobRow) -> None:
    job.stages = [stage for stage in job.stages if stage.type is not HELPER]


def is_ahead(job: JobRow, stage: StageRow) -> bool:
    """Whether the simulation has yet to pass, so that nothing which this stage finds may be shown."""
    return any(each.type is SIMULATE and each is not stage and each.status != "succeeded" for each in job.stages)


def offer(job: JobRow, type_: StageType) -> None:
    """Queues the synthesis ahead of the simulation's verdict, or helpers for the netlist check. See ``spare``."""
    if type_ is not HELPER:
        for stage in _stages(job, type_, "waiting"):
            stage.status = "queued"
    elif _stages(job, NETLIST, "waiting", *UNDER_WAY):
        helpers = {stage.seed: stage for stage in job.stages if stage.type is HELPER}
        for number in range(1, NETLIST_PARTS):
            if number not in helpers:
                job.stages.append(StageRow(type_name=HELPER.name, seed=number, status="waiting"))
            elif helpers[number].status == "succeeded":
                helpers[number].status, helpers[number].finished_at = "waiting", None
    advance(job)


def put_back(stage: StageRow, *, has_worked: bool = False) -> None:
    """Without counting an attempt. It keeps its start if it has run a step."""
    release(stage, "queued")
    stage.attempts -= 1
    if not has_worked:
        stage.started_at = None


def take_over(job: JobRow, source_hash: str, copy_hash: str) -> None:
    """Makes a job that an earlier release queued into one of this release, on these sources, from its start."""
    if job.spec.get("netlist_cycles") is None:
        job.spec = job.spec | {"netlist_cycles": DEFAULT_NETLIST_CYCLES}
    today = {"source_hash": source_hash, "bench_version": BENCH_VERSION}
    job.result = job.result | {"provenance": job.result["provenance"] | today}
    job.copy_hash = copy_hash
    known = {stage.name for stage in job.stages}
    job.stages += [stage for stage in plan_stages(JobSpec.model_validate(job.spec)) if stage.name not in known]
    restart(job)


def end_stage(job: JobRow, stage: StageRow, outcome: Outcome) -> None:
    stage.finished_at = time.time()
    if stage.type is HELPER:
        # It decides nothing: the check itself runs into whatever stopped it.
        release(stage, "cancelled" if outcome.failure else "succeeded")
        advance(job)
        return

    found = outcome.simulation or outcome.utilization or outcome.netlist_check or outcome.route
    release(stage, "failed" if outcome.failure else "succeeded" if found else "cancelled")
    stage.outcome = outcome.model_dump(mode="json")
    stage.cached = bool(outcome.steps) and all(step.cached for step in outcome.steps)
    if not is_ahead(job, stage):
        _publish(job, stage, outcome)
    advance(job)


def _publish(job: JobRow, stage: StageRow, outcome: Outcome) -> None:
    result = Result.model_validate(job.result)
    add_outcome(result, outcome)
    if stage.type is SIMULATE and stage.status == "succeeded":
        for ahead in _stages(job, SYNTHESIZE, "succeeded", "failed"):
            add_outcome(result, Outcome.model_validate(ahead.outcome))
    if stage.type is NETLIST and outcome.failure:
        # Its area is not that of a checked circuit, and its routes are not worth finishing.
        result.utilization = None
        for other in job.stages:
            if other.status in UNDER_WAY:
                release(other, "skipped")
    job.result = result.model_dump(mode="json")


def _move_on(job: JobRow) -> None:
    """Stops what is no longer wanted, and queues each stage that has all it needs."""
    for stage in job.stages if job.cancelling else ():
        if stage.status in ("waiting", "queued"):
            release(stage, "cancelled")
    if _stages(job, SIMULATE, "failed", "cancelled"):
        for ahead in _stages(job, SYNTHESIZE, *UNDER_WAY, "succeeded", "failed"):
            _forget(ahead, "cancelled" if job.cancelling else "waiting")
        _dismiss_helpers(job)
    lacking = {stage.name for stage in job.stages if stage.status != "succeeded"}
    for stage in job.stages:
        if stage.status == "waiting" and lacking.isdisjoint(stage.type.needs):
            stage.status = "queued"
    if not _stages(job, NETLIST, "waiting", *UNDER_WAY) or _stages(job, SYNTHESIZE, "failed"):
        _dismiss_helpers(job)


def advance(job: JobRow) -> None:
    """Queues the job's next stages, or ends it, once nothing of it is under way."""
    _move_on(job)
    if any(stage.status in UNDER_WAY for stage in job.stages):
        update_point(job)
        return

    result = Result.model_validate(job.result)
    failure = _conclude(job, result)
    for stage in job.stages:
        if stage.status == "waiting":
            stage.status = "skipped"
    status: JobStatus = "cancelled" if job.cancelling else "failed" if failure else "succeeded"
    result.failure = failure if status == "failed" else None
    job.status, job.result, job.finished_at = status, result.model_dump(mode="json"), time.time()
    update_point(job)
    if job.gate and (session := object_session(job)):
        Database.announce_end(session, job.gate.gate_id)


def _conclude(job: JobRow, result: Result) -> Failure | None:
    """Adds the timing, if the routes have ended, and returns what fails the job."""
    routes = {}
    for stage in job.stages:
        outcome = Outcome.model_validate(stage.outcome or {})
        if stage.seed is None and outcome.failure:
            return outcome.failure
        if stage.seed is not None and stage.status != "waiting":
            routes[stage.seed] = outcome
    return add_routes(result, routes) if routes else None
