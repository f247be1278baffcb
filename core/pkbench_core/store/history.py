"""Results by their labels."""

from sqlalchemy import select

from pkbench_core.jobs.record import Job
from pkbench_core.jobs.request import JobSpec, labels_of
from pkbench_core.store.baselines import baseline_ids
from pkbench_core.store.database import Database
from pkbench_core.store.jobs import job_of, with_labels
from pkbench_core.store.tables import GateJobRow, JobRow, LabelRow, PointRow
from pkbench_core.store.verdicts import mark_of
from pkbench_core.studies.history import History, HistoryPoint, HistoryQuery
from pkbench_core.studies.table_rows import Point


class HistoryStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def trend(self, query: HistoryQuery) -> History:
        filters = [
            PointRow.status.in_(("succeeded", "failed")),
            PointRow.id.in_(select(LabelRow.job_id).where(LabelRow.name == query.over)),
            *with_labels(labels_of(query.label)),
        ]
        for name in ("scheme", "operation", "set", "architecture", "device"):
            filters += [getattr(PointRow, name) == value] if (value := getattr(query, name)) else []
        newest = select(PointRow.id).where(*filters).order_by(PointRow.created_at.desc()).limit(query.limit)
        rows = select(PointRow, JobRow.spec, JobRow.result, GateJobRow).select_from(PointRow).join(JobRow)
        rows = rows.outerjoin(GateJobRow).where(PointRow.id.in_(newest))
        with self._database.read() as session:
            points = [
                HistoryPoint(
                    **{name: getattr(point, name) for name in Point.model_fields},
                    labels=spec["labels"],
                    tools=result["provenance"]["tools"],
                    source_hash=result["provenance"]["source_hash"],
                    vectors_hash=result["artifacts"].get("vectors.json", {}).get("sha256"),
                    gate=mark_of(gate) if gate else None,
                )
                for point, spec, result, gate in session.execute(rows.order_by(PointRow.created_at))
            ]
        return History(points=points)

    def latest(self, spec: JobSpec, labels: dict[str, str]) -> list[Job]:
        """The jobs with these labels that may be this one's baseline, the best first."""
        with self._database.read() as session:
            ids = baseline_ids(session, spec, labels)
            jobs = {row.id: job_of(row) for row in session.scalars(select(JobRow).where(JobRow.id.in_(ids)))}
        return [jobs[job_id] for job_id in ids]
