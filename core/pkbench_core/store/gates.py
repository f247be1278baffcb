"""Gates. A verdict is not stored: it follows from the plan and the jobs."""

import secrets
import time
from collections.abc import Sequence

from sqlalchemy import select, update

from pkbench_core.gate.records import Gate, Plan
from pkbench_core.gate.rules import judge
from pkbench_core.store.admission import Admission
from pkbench_core.store.database import Database
from pkbench_core.store.jobs import job_of
from pkbench_core.store.lifecycle import cancel_job
from pkbench_core.store.tables import GateRow, JobRow


class GateStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, plan: Plan, jobs: Sequence[JobRow], admission: Admission | None) -> Gate:
        """All of its jobs are stored, or none."""
        for planned, job in zip(plan.jobs, jobs, strict=True):
            planned.job_id = job.id
        row = GateRow(id=secrets.token_hex(8), plan=plan.model_dump(mode="json"), created_at=time.time())
        with self._database.write() as session:
            if admission:
                admission.admit(session, row.id, len(jobs))
            session.add_all([row, *jobs])
            session.flush()
            return judge(row.id, plan, [job_of(job) for job in jobs])

    def get(self, gate_id: str) -> Gate | None:
        with self._database.read() as session:
            row = session.get(GateRow, gate_id)
            if row is None:
                return None
            plan = Plan.model_validate(row.plan)
            query = select(JobRow).where(JobRow.id.in_([planned.job_id for planned in plan.jobs]))
            jobs = {job.id: job_of(job) for job in session.scalars(query)}
        return judge(gate_id, plan, [jobs[planned.job_id] for planned in plan.jobs])

    def refresh(self, gate: Gate) -> Gate:
        return self.get(gate.id) or gate

    def cancel(self, gate: Gate) -> None:
        with self._database.write() as session:
            for job_id in sorted(job.id for job in gate.jobs):
                cancel_job(session, job_id)

    def reserve(self, gate: Gate, seconds: float) -> None:
        """Keeps its jobs from being sent to workers for a while longer."""
        jobs = update(JobRow).where(JobRow.id.in_([job.id for job in gate.jobs]))
        with self._database.write() as session:
            session.execute(jobs.values(reserved_until=time.time() + seconds))
