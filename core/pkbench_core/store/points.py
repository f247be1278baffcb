"""The table of points: a narrow copy of each job, so that filtering and sorting need not read the jobs themselves."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session, object_session

from pkbench_core.jobs.points import StoredPoint
from pkbench_core.jobs.record import Result
from pkbench_core.jobs.request import DEFAULT_NETLIST_CYCLES, Choices
from pkbench_core.store.database import Database
from pkbench_core.store.tables import JobRow, PointRow
from pkbench_core.targets.strategies import PLAIN

POINT_COLUMNS = [getattr(PointRow, name) for name in StoredPoint.model_fields]
UPLOAD = JobRow.spec["upload"].as_string()
STILL_SHIPPED = PointRow.shipped & ~PointRow.stale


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
    values = dict(Choices.model_validate(job.spec))
    values |= dict(result.marked_figures(job.status, job.spec.get("netlist_cycles"))) | {
        "status": job.status,
        "failure": result.failure and result.failure.kind,
        "workload": "file" if job.spec["vectors"] else "model",
        "created_at": job.created_at,
        "spec_key": spec_key(job.spec),
        "source_hash": result.provenance.source_hash[:32],
        "implements": result.provenance.implements,
        "shipped": result.provenance.shipped,
        "stale": result.provenance.stale,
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
