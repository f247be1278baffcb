"""Results by their labels."""

from sqlalchemy import func, select

from pkbench_core.jobs.record import Job
from pkbench_core.jobs.request import JobSpec, labels_of
from pkbench_core.store.database import Database
from pkbench_core.store.jobs import job_of, with_labels
from pkbench_core.store.tables import JobRow, LabelRow, PointRow
from pkbench_core.studies.history import History, HistoryPoint, HistoryQuery
from pkbench_core.studies.table_rows import Point

_MAX_CANDIDATES = 200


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
        rows = select(PointRow, JobRow.spec, JobRow.result).join(JobRow).where(PointRow.id.in_(newest))
        with self._database.read() as session:
            points = [
                HistoryPoint(
                    **{name: getattr(point, name) for name in Point.model_fields},
                    labels=spec["labels"],
                    tools=result["provenance"]["tools"],
                    source_hash=result["provenance"]["source_hash"],
                    vectors_hash=result["artifacts"].get("vectors.json", {}).get("sha256"),
                )
                for point, spec, result in session.execute(rows.order_by(PointRow.created_at))
            ]
        return History(points=points)

    def latest(self, spec: JobSpec, labels: dict[str, str]) -> list[Job]:
        """Of each distinct job of this operation, the latest that succeeded and has these labels."""
        filters = [PointRow.scheme == spec.scheme, PointRow.operation == spec.operation, PointRow.status == "succeeded"]
        age = func.row_number().over(partition_by=PointRow.spec_key, order_by=PointRow.created_at.desc()).label("age")
        ranked = select(PointRow.id, PointRow.created_at, age).where(*filters, *with_labels(labels)).subquery()
        ids = select(ranked.c.id).where(ranked.c.age == 1).order_by(ranked.c.created_at.desc()).limit(_MAX_CANDIDATES)
        with self._database.read() as session:
            return [job_of(row) for row in session.scalars(select(JobRow).where(JobRow.id.in_(ids)))]
