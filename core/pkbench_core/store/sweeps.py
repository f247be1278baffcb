"""Sweeps, each with its jobs."""

import secrets
import time
from collections.abc import Sequence

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from pkbench_core.jobs.record import FINISHED, Result
from pkbench_core.jobs.request import JobSpec
from pkbench_core.store.admission import Admission
from pkbench_core.store.database import Database
from pkbench_core.store.jobs import new_job
from pkbench_core.store.lifecycle import cancel_job
from pkbench_core.store.tables import JobRow, PointRow, SweepRow
from pkbench_core.studies.sweeps import Skipped, Sweep, SweepPage, SweepRequest


def _record(session: Session, row: SweepRow) -> Sweep:
    query = select(PointRow.status, func.count().label("jobs")).where(PointRow.sweep_id == row.id)
    query = query.group_by(PointRow.status)
    counts = {found.status: found.jobs for found in session.execute(query)}
    status = "running" if counts.keys() - set(FINISHED) else "cancelled" if row.cancelled else "finished"
    stored = {name: getattr(row, name) for name in ("id", "request", "skipped", "created_at")}
    cancelling = bool(row.cancelled) and status == "running"
    return Sweep.model_validate({**stored, "status": status, "counts": counts, "cancelling": cancelling})


class SweepStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(
        self,
        request: SweepRequest,
        jobs: Sequence[tuple[JobSpec, Result]],
        skipped: Sequence[Skipped],
        reserve_s: float,
    ) -> Sweep:
        return self.add(request, [new_job(spec, result, reserve_s) for spec, result in jobs], skipped)

    def add(
        self,
        request: SweepRequest,
        rows: Sequence[JobRow],
        skipped: Sequence[Skipped],
        admission: Admission | None = None,
    ) -> Sweep:
        """All of its jobs are stored, or none."""
        row = SweepRow(
            id=secrets.token_hex(8),
            request=request.model_dump(mode="json"),
            skipped=[each.model_dump(mode="json") for each in skipped],
            created_at=time.time(),
        )
        for job in rows:
            job.point.sweep_id = row.id
        with self._database.write() as session:
            if admission:
                admission.admit(session, row.id, len(rows))
            session.add(row)
            session.flush()
            session.add_all(rows)
            return _record(session, row)

    def get(self, sweep_id: str) -> Sweep | None:
        with self._database.read() as session:
            row = session.get(SweepRow, sweep_id)
            return _record(session, row) if row else None

    def page(self, *, limit: int, offset: int) -> SweepPage:
        """The newest first."""
        query = select(SweepRow).order_by(SweepRow.created_at.desc(), SweepRow.id).limit(limit).offset(offset)
        with self._database.read() as session:
            total = session.execute(select(func.count()).select_from(SweepRow)).scalar_one()
            return SweepPage(sweeps=[_record(session, row) for row in session.scalars(query)], total=total)

    def cancel(self, sweep_id: str) -> None:
        """Jobs that have finished keep their results."""
        open_jobs = select(PointRow.id).where(PointRow.sweep_id == sweep_id, PointRow.status.not_in(FINISHED))
        with self._database.write() as session:
            for job_id in session.scalars(open_jobs.order_by(PointRow.id)).all():
                cancel_job(session, job_id)
                session.get_one(SweepRow, sweep_id).cancelled = True

    def reserve(self, sweep_id: str, seconds: float) -> None:
        """Keeps its jobs from being sent to workers for a while longer."""
        jobs = select(PointRow.id).where(PointRow.sweep_id == sweep_id, PointRow.status.not_in(FINISHED))
        with self._database.write() as session:
            session.execute(update(JobRow).where(JobRow.id.in_(jobs)).values(reserved_until=time.time() + seconds))
