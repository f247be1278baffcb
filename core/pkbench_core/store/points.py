"""The table of points: a narrow copy of each job, so that filtering and sorting need not read the jobs themselves."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session, object_session

from pkbench_core.jobs.record import DESIGN_FAILURES, Result
from pkbench_core.jobs.request import DEFAULT_NETLIST_CYCLES
from pkbench_core.store.database import Database
from pkbench_core.store.tables import JobRow, PointRow
from pkbench_core.studies.table_rows import Figures, Point, PointHead, PointPage, PointQuery, netlist_state
from pkbench_core.targets.strategies import PLAIN

_FROM_SPEC = ("scheme", "operation", "set", "architecture", "parameters", "device", "speed_grade", "target_mhz")


def spec_key(spec: Mapping[str, Any]) -> str:
    """Equal for jobs that ask for the same, whatever their labels, and whichever version of the design they measure."""
    # What older jobs imply need not be spelt out.
    implied: tuple[tuple[str, object], ...]
    implied = (("strategy", PLAIN), ("netlist_cycles", None), ("netlist_cycles", DEFAULT_NETLIST_CYCLES))
    implied += (("checked", True),)
    ignored = ("labels", "upload")
    asked = {name: value for name, value in spec.items() if name not in ignored and (name, value) not in implied}
    text = json.dumps(asked, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def update_point(job: JobRow) -> None:
    """Call it whenever the job's status or result has changed."""
    result = Result.model_validate(job.result)
    values = {name: job.spec[name] for name in (*_FROM_SPEC, "seeds", "vector_seed", "cases")}
    values |= Figures.of(result).model_dump() | {
        "status": job.status,
        "failure": result.failure and result.failure.kind,
        "workload": "file" if job.spec["vectors"] else "model",
        "created_at": job.created_at,
        "spec_key": spec_key(job.spec),
        "source_hash": result.provenance.source_hash[:32],
        "strategy": job.spec.get("strategy", PLAIN),
        "checked": job.spec.get("checked", True),
        "implements": result.provenance.implements,
        "shipped": result.provenance.shipped,
        "stale": result.provenance.stale,
        "lower_bound": bool(result.timing and result.timing.lower_bound),
        "netlist": netlist_state(result, job.status, job.spec.get("netlist_cycles")),
        "latest": job.status in ("succeeded", "failed") and not result.provenance.shipped,
    }
    if values["latest"] and (session := object_session(job)):
        values["latest"] = _takes_over(session, job, values["spec_key"])
    job.point = job.point or PointRow()
    for name, value in values.items():
        setattr(job.point, name, value)


def _takes_over(session: Session, job: JobRow, key: str) -> bool:
    """Whether the job's verdict is the latest of its kind, which an imported one may not be. If so, no other is."""
    Database.lock(session, key)
    rivals = (PointRow.spec_key == key) & PointRow.latest & (PointRow.id != job.id)
    if session.scalar(select(PointRow.id).join(JobRow).where(rivals, JobRow.finished_at > job.finished_at)):
        return False
    session.execute(update(PointRow).where(rivals).values(latest=False))
    return True


def _filters(query: PointQuery) -> list[ColumnElement[bool]]:
    here, shipped = PointRow.latest.is_(True), PointRow.shipped.is_(True)
    origins = {"exclude": here, "include": here | shipped, "only": shipped}
    filters = [PointRow.sweep_id == query.sweep if query.sweep else origins[query.shipped]]
    if query.scheme:
        own = PointRow.scheme == query.scheme
        filters.append(own | (PointRow.implements == query.scheme) if query.rivals else own)
    for name in ("operation", "set", "architecture", "device", "strategy", "status", "workload"):
        if value := getattr(query, name):
            filters.append(getattr(PointRow, name) == value)
    for name, _, value in (assignment.partition("=") for assignment in query.parameter):
        filters.append(PointRow.parameters[name].as_numeric(20, 0) == int(value))
    for name in ("lut4", "bram", "dsp"):
        if (limit := getattr(query, f"max_{name}")) is not None:
            filters.append(func.coalesce(getattr(PointRow, name), 0) <= limit)
    return filters


class PointStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def page(self, query: PointQuery) -> PointPage:
        filters, column = _filters(query), getattr(PointRow, query.sort)
        order = column.asc() if query.order == "asc" else column.desc()
        # Sorting only the ids spares building the rows that the page leaves out.
        ids = select(PointRow.id).where(*filters).order_by(order.nulls_last(), PointRow.id)
        columns = [getattr(PointRow, name) for name in (*PointHead.model_fields, *Figures.model_fields)]
        rows = select(*columns).where(PointRow.id.in_(ids.limit(query.limit).offset(query.offset)))
        with self._database.read() as session:
            total = session.execute(select(func.count()).select_from(PointRow).where(*filters)).scalar_one()
            found = session.execute(rows.order_by(order.nulls_last(), PointRow.id)).mappings()
            return PointPage(points=[Point.model_validate(dict(row)) for row in found], total=total)

    def count_known(self, jobs: Iterable[tuple[Mapping[str, Any], str]]) -> int:
        """How many of these specs, each with its source hash, have a verdict that a rerun would only repeat."""
        wanted = {(spec_key(spec), source_hash[:32]) for spec, source_hash in jobs}
        settled = (PointRow.status == "succeeded") | PointRow.failure.in_(DESIGN_FAILURES)
        query = select(PointRow.spec_key, PointRow.source_hash).where(PointRow.spec_key.in_([key for key, _ in wanted]))
        with self._database.read() as session:
            return len(wanted & {tuple(row) for row in session.execute(query.where(settled, ~PointRow.shipped))})
