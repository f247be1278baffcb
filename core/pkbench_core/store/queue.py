"""Stages, as workers see them: claims, leases, and what to send to the broker."""

import contextlib
import secrets
import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, bindparam, exists, func, or_, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session, lazyload

from pkbench_core.jobs.health import QueueDepth
from pkbench_core.jobs.merge_outcomes import add_outcome
from pkbench_core.jobs.progress import StepProgress
from pkbench_core.jobs.record import Outcome, Result, StageStatus
from pkbench_core.jobs.request import JobSpec
from pkbench_core.jobs.stages import KINDS, STAGES, StageKind, StageType
from pkbench_core.records.failure import Failure
from pkbench_core.settings import Settings
from pkbench_core.store.database import Database
from pkbench_core.store.lifecycle import advance, end_stage, is_ahead, offer, put_back, release, restart, take_over
from pkbench_core.store.spare import AWAITS, IS_SPARE, Spare, share_slots, spare_beside
from pkbench_core.store.tables import JobRow, PointRow, StageRow
from pkbench_core.store.workers import Worker, toolsets_seen

STALE_S = 5
"""A stage sent this long ago and still unclaimed is lost, unless Redis holds one that it should come after."""
_BEAT_GRACE_S = 5


def _unlocked(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Waiting for a stage that its job's transaction holds could deadlock. The next round will find it."""
    return StageRow.id.in_(select(StageRow.id).where(*conditions).with_for_update(skip_locked=True))


# Every stage runs these, and building one takes as long as running it.
_JOB_OF_STAGE = (
    select(JobRow)
    .where(JobRow.id == select(StageRow.job_id).where(StageRow.id == bindparam("stage_id")).scalar_subquery())
    .options(lazyload(JobRow.stages), lazyload(JobRow.gate))
    .with_for_update()
)
_UNRESERVED = exists().where(JobRow.id == StageRow.job_id, JobRow.reserved_until <= bindparam("now"))
_UNSENT = (StageRow.status == "queued") & StageRow.sent_at.is_(None)
_TAKE_UNSENT = (
    update(StageRow)
    .where(_unlocked(_UNSENT, _UNRESERVED, ~AWAITS, ~IS_SPARE))
    .values(sent_at=bindparam("now"))
    .returning(StageRow.id)
)
_SWEEPS_OF_STAGES = (
    select(StageRow.id, StageRow.type_name, PointRow.sweep_id)
    .join(PointRow, PointRow.id == StageRow.job_id)
    .where(StageRow.id.in_(bindparam("stage_ids", expanding=True)))
    .order_by(StageRow.id)
)


@dataclass(frozen=True)
class Claim:
    stage_id: int
    lease: str
    kind: StageKind
    seed: int | None
    spec: JobSpec
    source_hash: str
    job_id: str
    copy_hash: str | None
    type_name: str
    bench_version: int

    @property
    def type(self) -> StageType:
        return STAGES[self.type_name]


class StageQueue:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings

    def claim(self, stage_id: int, worker: Worker | None = None) -> Claim | None:
        """Takes a queued stage. Any other delivery of its id gets None, and so does a worker with the wrong tools."""
        with self._database.write() as session:
            found = _lock(session, stage_id)
            if found is None or found[1].status != "queued":
                return None
            job, stage = found
            if worker:
                if not self._suits(session, worker, job, stage):
                    stage.sent_at = None
                    return None
                job.tools, stage.worker = worker.tools, worker.name
            job.status = job.point.status = stage.status = "running"
            stage.attempts += 1
            stage.started_at = (stage.attempts == 1 and stage.started_at) or time.time()  # It may have been put back.
            stage.lease = secrets.token_hex(16)
            stage.lease_until = time.time() + self._settings.lease_s
            provenance = Result.model_validate(job.result).provenance
            spec = JobSpec.model_validate(job.spec)
            return Claim(
                stage.id,
                stage.lease,
                stage.kind,
                stage.seed,
                spec,
                provenance.source_hash,
                job.id,
                job.copy_hash,
                stage.type_name,
                provenance.bench_version,
            )

    def _suits(self, session: Session, worker: Worker, job: JobRow, stage: StageRow) -> bool:
        """A job keeps to the tools that began it. Once no worker has those, it begins again."""
        used: dict[str, str] = job.tools or job.result["provenance"]["tools"]
        if used.items() <= worker.tools.items():
            return True
        seen = toolsets_seen(session, max(self._settings.lease_s, _BEAT_GRACE_S))
        if any(used.items() <= tools.items() for tools in seen) or any(each.status == "running" for each in job.stages):
            return False
        restart(job)
        return stage in job.stages and stage.status == "queued"

    def renew(self, claim: Claim, log_tail: str, progress: StepProgress | None = None) -> bool:
        """Extends the lease. False if the work should stop: the job is cancelled, or the lease was lost."""
        published = {"log_tail": log_tail, "progress": progress and progress.model_dump(mode="json")}
        renewal = update(StageRow).where(_held(claim)).values(published).returning(StageRow.job_id)
        with self._database.write() as session:
            job_id = session.scalar(renewal.values(lease_until=time.time() + self._settings.lease_s))
            return job_id is not None and not session.scalar(select(JobRow.cancelling).where(JobRow.id == job_id))

    def warn(self, claim: Claim, warnings: list[str]) -> bool:
        """Shows them on the job while the stage still runs. False if it is too early for that."""
        with self._locked(claim.stage_id) as found:
            if found and found[1].lease == claim.lease and not is_ahead(*found):
                result = Result.model_validate(found[0].result)
                add_outcome(result, Outcome(warnings=warnings))
                found[0].result = result.model_dump(mode="json")
                return True
        return False

    def offer(self, claim: Claim, stage: StageType) -> None:
        """Lets free slots begin that stage of the job, as spare work."""
        with self._locked(claim.stage_id) as found:
            if found and found[1].lease == claim.lease:
                offer(found[0], stage)

    def spare_beside(self, stage_ids: Collection[int]) -> Spare:
        with self._database.read() as session:
            return spare_beside(session, stage_ids)

    def give_way(self, stage_id: int) -> None:
        """Takes the lease from a stage that is still spare work, so that its worker stops it."""
        with self._database.write_unless_held(self._settings.lease_s) as session:
            found = _lock(session, stage_id)
            if found and stage_id in spare_beside(session, [stage_id]).running:
                put_back(found[1])
                advance(found[0])

    def blocked(self) -> set[int]:
        """The stages that wait for a step which another is making."""
        with self._database.read() as session:
            return set(session.scalars(select(StageRow.id).where(StageRow.status == "queued", AWAITS)))

    def hold_step(self, claim: Claim, key: str | None) -> bool:
        """Makes this stage the only one that works on a cache key. False if another is already."""
        try:
            with self._database.write() as session:
                session.execute(update(StageRow).where(_held(claim)).values(step_key=key))
        except IntegrityError:
            return False
        return True

    def defer(self, claim: Claim, key: str | None = None, *, has_worked: bool = False) -> None:
        """Puts the stage back, without counting an attempt. It is sent again once no other holds that cache key."""
        with self._locked(claim.stage_id) as found:
            if found and found[1].lease == claim.lease:
                job, stage = found
                put_back(stage, has_worked=has_worked)
                stage.awaited_key = key
                advance(job)

    def take_over(self, claim: Claim, source_hash: str, copy_hash: str) -> None:
        """Puts back all the stages of a job that an earlier release queued."""
        with self._locked(claim.stage_id) as found:
            if found and found[1].lease == claim.lease:
                take_over(found[0], source_hash, copy_hash)
                advance(found[0])

    def finish(self, claim: Claim, outcome: Outcome, log_tail: str) -> bool:
        """Records the outcome, unless the stage has become another worker's. True if the job has queued stages."""
        with self._locked(claim.stage_id) as found:
            if found and found[1].lease == claim.lease:
                job, stage = found
                stage.log_tail = log_tail
                end_stage(job, stage, outcome)
                return any(each.status == "queued" for each in job.stages)
        return False

    def reap(self) -> None:
        """Queues again each stage whose lease has run out, or fails it after too many attempts."""
        with self._database.read() as session:
            query = select(StageRow.id).where(StageRow.status == "running", StageRow.lease_until < time.time())
            expired = session.scalars(query).all()
        for stage_id in expired:
            with self._database.write_unless_held(self._settings.lease_s) as session:
                found = _lock(session, stage_id)
                if found and found[1].lease_until is not None and found[1].lease_until < time.time():
                    self._retry_or_fail(*found)

    def ready(self, *job_ids: str) -> list[int]:
        """Without their spare work."""
        query = select(StageRow.id).where(StageRow.job_id.in_(job_ids), StageRow.status == "queued", ~IS_SPARE)
        with self._database.read() as session:
            return list(session.scalars(query.order_by(StageRow.id)))

    def ready_in_sweep(self, sweep_id: str) -> list[int]:
        """The most urgent first."""
        query = select(StageRow.id, StageRow.type_name).join(PointRow, PointRow.id == StageRow.job_id).where(~IS_SPARE)
        with self._database.read() as session:
            rows = session.execute(query.where(PointRow.sweep_id == sweep_id, StageRow.status == "queued")).all()
        return [
            stage_id for stage_id, _ in sorted(rows, key=lambda row: (STAGES[row.type_name].sweep_priority, row.id))
        ]

    def priorities(self, stage_ids: Sequence[int]) -> dict[int, int]:
        """For each stage, a level from 0 to 9. The lowest is served first."""
        with self._database.read() as session:
            rows = session.connection().execute(_SWEEPS_OF_STAGES, {"stage_ids": list(stage_ids)})
            return {
                stage_id: STAGES[name].sweep_priority if sweep_id else STAGES[name].priority
                for stage_id, name, sweep_id in rows
            }

    def take_unsent(self) -> list[int]:
        """The queued stages that Redis has not been told of, now marked as sent. Spare work makes room for them."""
        with self._database.write() as session:
            taken = sorted(session.connection().scalars(_TAKE_UNSENT, {"now": time.time()}))
            starting, leaving = share_slots(session)
            if starting:
                marking = update(StageRow).where(_unlocked(_UNSENT, StageRow.id.in_(starting))).returning(StageRow.id)
                taken += sorted(session.connection().scalars(marking.values(sent_at=time.time())))
        for stage_id in leaving:
            self.give_way(stage_id)
        return taken

    def has_stale(self) -> bool:
        with self._database.read() as session:
            return bool(session.scalar(select(exists().where(_stale()))))

    def forget_stale(self, waiting_since: Mapping[int, float] | None = None) -> None:
        """Marks as unsent the stages that Redis has lost.

        It serves each priority in order, so those are the ones sent well before the oldest that still waits there.
        """
        since, now = waiting_since or {}, time.time()
        in_sweep = exists().where(PointRow.id == StageRow.job_id, PointRow.sweep_id.is_not(None))
        lost = (
            (StageRow.type_name == stage.name) & (StageRow.sent_at < min(now, since.get(priority, now)) - STALE_S) & own
            for stage in STAGES.values()
            for priority, own in ((stage.priority, ~in_sweep), (stage.sweep_priority, in_sweep))
        )
        with self._database.write() as session:
            session.execute(update(StageRow).where(_unlocked(_stale(), or_(*lost))).values(sent_at=None))

    def count(self, status: StageStatus) -> int:
        with self._database.read() as session:
            return session.execute(select(func.count()).where(StageRow.status == status)).scalar_one()

    def depths(self) -> list[QueueDepth]:
        query = select(StageRow.type_name, StageRow.status, func.count()).where(
            StageRow.status.in_(("queued", "running")), (StageRow.status == "running") | ~IS_SPARE
        )
        found: Counter[tuple[StageKind, StageStatus]] = Counter()
        with self._database.read() as session:
            for name, status, count in session.execute(query.group_by(StageRow.type_name, StageRow.status)):
                found[STAGES[name].kind, status] += count
        return [QueueDepth(kind=kind, queued=found[kind, "queued"], running=found[kind, "running"]) for kind in KINDS]

    def _retry_or_fail(self, job: JobRow, stage: StageRow) -> None:
        if job.cancelling or stage.attempts < self._settings.max_attempts:
            release(stage, "queued")
            advance(job)
            return
        message = (
            f"The worker stopped responding during {stage.name}, in attempt {stage.attempts} of"
            f" {self._settings.max_attempts}. Look in its log for a crash or a lack of memory, and submit again."
        )
        end_stage(job, stage, Outcome(failure=Failure(kind="worker_lost", message=message)))

    @contextlib.contextmanager
    def _locked(self, stage_id: int) -> Iterator[tuple[JobRow, StageRow] | None]:
        with self._database.write() as session:
            yield _lock(session, stage_id)


def _lock(session: Session, stage_id: int) -> tuple[JobRow, StageRow] | None:
    job = session.scalar(_JOB_OF_STAGE, {"stage_id": stage_id})
    if job is None:
        return None
    _ = job.stages, job.point  # Loading either after a change would write that change by itself.
    stage = session.get(StageRow, stage_id)  # A helper may have been dismissed meanwhile.
    return (job, stage) if stage else None


def _held(claim: Claim) -> ColumnElement[bool]:
    return (StageRow.id == claim.stage_id) & (StageRow.lease == claim.lease)


def _stale() -> ColumnElement[bool]:
    return (StageRow.status == "queued") & (StageRow.sent_at < time.time() - STALE_S)
