"""Stages, as workers see them: claims, leases, and what to send to the broker."""

import contextlib
import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, exists, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from pkbench_core.jobs.record import Failure, Outcome, Result, StageStatus
from pkbench_core.jobs.request import JobSpec
from pkbench_core.jobs.stages import StageKind
from pkbench_core.runtime.health import QueueDepth
from pkbench_core.runtime.settings import Settings
from pkbench_core.store.database import Database
from pkbench_core.store.lifecycle import advance, end_stage, lock_job, release, restart
from pkbench_core.store.tables import JobRow, PointRow, StageRow
from pkbench_core.store.workers import Worker, toolsets_seen

STALE_S = 5
"""A stage sent this long ago and still unclaimed is lost, if Redis holds nothing."""
_BEAT_GRACE_S = 5

# Single jobs go first, and of their stages the short ones. A sweep finishes the jobs that it has begun.
_PRIORITIES: dict[StageKind, int] = {"simulate": 0, "synthesize": 1, "route": 2}
_SWEEP_PRIORITIES: dict[StageKind, int] = {"route": 3, "synthesize": 6, "simulate": 9}


@dataclass(frozen=True)
class Claim:
    stage_id: int
    lease: str
    kind: StageKind
    seed: int | None
    spec: JobSpec
    source_hash: str
    job_id: str = ""
    copy_hash: str | None = None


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
            stage.started_at = time.time()
            stage.lease = secrets.token_hex(16)
            stage.lease_until = stage.started_at + self._settings.lease_s
            source_hash = Result.model_validate(job.result).provenance.source_hash
            spec = JobSpec.model_validate(job.spec)
            return Claim(stage.id, stage.lease, stage.kind, stage.seed, spec, source_hash, job.id, job.copy_hash)

    def _suits(self, session: Session, worker: Worker, job: JobRow, stage: StageRow) -> bool:
        """A job keeps to the tools that began it. Once no worker has those, it begins again."""
        used: dict[str, str] = job.tools or job.result["provenance"]["tools"]
        if used.items() <= worker.tools.items():
            return True
        seen = toolsets_seen(session, max(self._settings.lease_s, _BEAT_GRACE_S))
        if any(used.items() <= tools.items() for tools in seen) or any(each.status == "running" for each in job.stages):
            return False
        restart(job)
        return stage.status == "queued"

    def renew(self, claim: Claim, log_tail: str) -> bool:
        """Extends the lease. False if the work should stop: the job is cancelled, or the lease was lost."""
        renewal = update(StageRow).where(_held(claim)).returning(StageRow.job_id)
        with self._database.write() as session:
            job_id = session.scalar(renewal.values(lease_until=time.time() + self._settings.lease_s, log_tail=log_tail))
            return job_id is not None and not session.scalar(select(JobRow.cancelling).where(JobRow.id == job_id))

    def hold_step(self, claim: Claim, key: str | None) -> bool:
        """Makes this stage the only one that works on a cache key. False if another is already."""
        try:
            with self._database.write() as session:
                session.execute(update(StageRow).where(_held(claim)).values(step_key=key))
        except IntegrityError:
            return False
        return True

    def defer(self, claim: Claim) -> None:
        """Puts the stage back, without counting an attempt."""
        with self._locked(claim.stage_id) as found:
            if found and found[1].lease == claim.lease:
                job, stage = found
                release(stage, "queued")
                stage.attempts -= 1
                stage.started_at = None
                advance(job)

    def finish(self, claim: Claim, outcome: Outcome, log_tail: str) -> None:
        """Records the outcome, unless the lease was lost: then the stage is another worker's."""
        with self._locked(claim.stage_id) as found:
            if found and found[1].lease == claim.lease:
                job, stage = found
                stage.log_tail = log_tail
                end_stage(job, stage, outcome)

    def reap(self) -> None:
        """Queues again each stage whose lease has run out, or fails it after too many attempts."""
        with self._database.read() as session:
            query = select(StageRow.id).where(StageRow.status == "running", StageRow.lease_until < time.time())
            expired = session.scalars(query).all()
        for stage_id in expired:
            with self._locked(stage_id) as found:
                if found and found[1].lease_until is not None and found[1].lease_until < time.time():
                    self._retry_or_fail(*found)

    def ready(self, job_id: str) -> list[int]:
        query = select(StageRow.id).where(StageRow.job_id == job_id, StageRow.status == "queued").order_by(StageRow.id)
        with self._database.read() as session:
            return list(session.scalars(query))

    def ready_in_sweep(self, sweep_id: str) -> list[int]:
        """The most urgent first."""
        query = select(StageRow.id, StageRow.kind).join(PointRow, PointRow.id == StageRow.job_id)
        with self._database.read() as session:
            rows = session.execute(query.where(PointRow.sweep_id == sweep_id, StageRow.status == "queued")).all()
        return [stage_id for stage_id, _ in sorted(rows, key=lambda row: (_SWEEP_PRIORITIES[row.kind], row.id))]

    def priorities(self, stage_ids: Sequence[int]) -> dict[int, int]:
        """For each stage, a level from 0 to 9. The lowest is served first."""
        query = select(StageRow.id, StageRow.kind, PointRow.sweep_id).join(PointRow, PointRow.id == StageRow.job_id)
        with self._database.read() as session:
            rows = session.execute(query.where(StageRow.id.in_(stage_ids)).order_by(StageRow.id))
            return {
                stage_id: (_SWEEP_PRIORITIES if sweep_id else _PRIORITIES)[kind] for stage_id, kind, sweep_id in rows
            }

    def take_unsent(self) -> list[int]:
        """The queued stages that Redis has not been told of, now marked as sent."""
        now = time.time()
        unreserved = exists().where(JobRow.id == StageRow.job_id, JobRow.reserved_until <= now)
        unsent = update(StageRow).where(_unlocked(StageRow.status == "queued", StageRow.sent_at.is_(None), unreserved))
        with self._database.write() as session:
            return sorted(session.scalars(unsent.values(sent_at=now).returning(StageRow.id)))

    def has_stale(self) -> bool:
        with self._database.read() as session:
            return bool(session.scalar(select(exists().where(_stale()))))

    def forget_stale(self) -> None:
        with self._database.write() as session:
            session.execute(update(StageRow).where(_unlocked(_stale())).values(sent_at=None))

    def count(self, status: StageStatus) -> int:
        with self._database.read() as session:
            return session.execute(select(func.count()).where(StageRow.status == status)).scalar_one()

    def depths(self) -> list[QueueDepth]:
        query = select(StageRow.kind, StageRow.status, func.count()).where(StageRow.status.in_(("queued", "running")))
        with self._database.read() as session:
            found = {
                (kind, status): n for kind, status, n in session.execute(query.group_by(StageRow.kind, StageRow.status))
            }
        return [
            QueueDepth(kind=kind, queued=found.get((kind, "queued"), 0), running=found.get((kind, "running"), 0))
            for kind in _PRIORITIES
        ]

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
    job_id = session.scalar(select(StageRow.job_id).where(StageRow.id == stage_id))
    job = lock_job(session, job_id) if job_id else None
    return (job, session.get_one(StageRow, stage_id)) if job else None


def _unlocked(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Waiting for a stage that its job's transaction holds could deadlock. The next round will find it."""
    return StageRow.id.in_(select(StageRow.id).where(*conditions).with_for_update(skip_locked=True))


def _held(claim: Claim) -> ColumnElement[bool]:
    return (StageRow.id == claim.stage_id) & (StageRow.lease == claim.lease)


def _stale() -> ColumnElement[bool]:
    return (StageRow.status == "queued") & (StageRow.sent_at < time.time() - STALE_S)
