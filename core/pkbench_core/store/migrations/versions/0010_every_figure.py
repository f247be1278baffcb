"""Points get the figures that only gates and trends had, the cycles of each phase, and the bus."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from pkbench_core.records.simulation import Simulation

revision = "0010"
down_revision = "0009"

_BATCH = 500
_COPIED: dict[str, Any] = {
    "median_cycles": sa.Double,
    "p95_cycles": sa.BigInteger,
    "cycles_standard_error": sa.Double,
    "write_cycles": sa.Double,
    "wait_cycles": sa.Double,
    "read_cycles": sa.Double,
    "bus": sa.Text,
    "constant_time": sa.Boolean,
    "secret_independent_time": sa.Boolean,
}
_ADDED = {"max_cycles": sa.BigInteger, **_COPIED}

_jobs = sa.table("jobs", sa.column("id", sa.Text), sa.column("result", sa.JSON))
_points = sa.table("points", sa.column("id", sa.Text), *map(sa.column, _ADDED, _ADDED.values()))


def _filled(job: Any) -> dict[str, Any]:
    simulation = Simulation.model_validate(job.result["simulation"])
    most = simulation.cycles and simulation.cycles.max
    copied = simulation.model_dump(include=set(_COPIED) if simulation.cycles else {"bus"})
    return {"job": job.id, "max_cycles": most, **dict.fromkeys(_COPIED), **copied}


def upgrade() -> None:
    for name, kind in _ADDED.items():
        op.add_column("points", sa.Column(name, kind))

    # Through Python, since PostgreSQL's JSON operators refuse a whole document in which any text holds a NUL.
    connection = op.get_bind()
    ids = connection.scalars(sa.select(_points.c.id)).all()
    update = _points.update().where(_points.c.id == sa.bindparam("job"))
    for start in range(0, len(ids), _BATCH):
        batch = connection.execute(sa.select(_jobs).where(_jobs.c.id.in_(ids[start : start + _BATCH]))).all()
        if filled := [_filled(job) for job in batch if job.result.get("simulation")]:
            connection.execute(update, filled)
