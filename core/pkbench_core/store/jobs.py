"""Jobs, as their users see them."""

import secrets
import time

from sqlalchemy import func, select, update

from pkbench_core.results import Job, JobPage, JobStatus, Result, Stage
from pkbench_core.spec import JobSpec
from pkbench_core.store.database import Database
from pkbench_core.store.lifecycle import cancel_job, plan_stages
from pkbench_core.store.points import update_point
from pkbench_core.store.tables import JobRow, PointRow, StageRow


def _record(row: JobRow) -> Job:
    head = {name: getattr(row, name) for name in ("id", "status", "spec", "created_at", "finished_at")}
    stages = [Stage.model_validate(stage, from_attributes=True) for stage in row.stages]
    return Job.model_validate({**head, "stages": stages, **row.result})


def new_job(spec: JobSpec, result: Result, reserve_s: float) -> JobRow:
    now = time.time()
    row = JobRow(
        id=secrets.token_hex(8),
        status="queued",
        scheme=spec.scheme,
        spec=spec.model_dump(mode="json"),
        result=result.model_dump(mode="json"),
        reserved_until=now + reserve_s,
        created_at=now,
        stages=plan_stages(spec),
    )
    update_point(row)
    return row


class JobStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, spec: JobSpec, result: Result, reserve_s: float) -> Job:
        row = new_job(spec, result, reserve_s)
        with self._database.write() as session:
            session.add(row)
            session.flush()
            return _record(row)

    def get(self, job_id: str) -> Job | None:
        with self._database.read() as session:
            row = session.get(JobRow, job_id)
            return _record(row) if row else None

    def refresh(self, job: Job) -> Job:
        return self.get(job.id) or job

    def page(self, *, status: JobStatus | None, scheme: str | None, limit: int, offset: int) -> JobPage:
        """The newest first."""
        chosen = ((PointRow.status, status), (PointRow.scheme, scheme))
        filters = [column == value for column, value in chosen if value]
        ids = select(PointRow.id).where(*filters).order_by(PointRow.created_at.desc(), PointRow.id)
        query = select(JobRow).where(JobRow.id.in_(ids.limit(limit).offset(offset)))
        with self._database.read() as session:
            total = session.execute(select(func.count()).select_from(PointRow).where(*filters)).scalar_one()
            rows = session.scalars(query.order_by(JobRow.created_at.desc(), JobRow.id))
            return JobPage(jobs=[_record(row) for row in rows], total=total)

    def log_tails(self, job_id: str) -> dict[str, str]:
        """The end of each stage's log, by the stage's name."""
        query = select(StageRow, StageRow.log_tail).where(StageRow.job_id == job_id).order_by(StageRow.id)
        with self._database.read() as session:
            return {stage.name: tail for stage, tail in session.execute(query) if tail}

    def cancel(self, job_id: str) -> None:
        """The job becomes ``cancelled`` at once, or when its workers have killed their tools."""
        with self._database.write() as session:
            cancel_job(session, job_id)

    def reserve(self, job_id: str, seconds: float) -> None:
        """Keeps the job from being sent to workers for a while longer."""
        with self._database.write() as session:
            session.execute(update(JobRow).where(JobRow.id == job_id).values(reserved_until=time.time() + seconds))
