"""Points get the key load, the times that follow from it and from the compute cycles, and their marks."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_BATCH = 500
_FIGURES = ("cycles", "compute_cycles", "fmax_mhz", "latency_us", "lut4")
_ADDED = ("key_load_cycles", "compute_us", "key_and_op_us", "netlist")

_jobs = sa.table("jobs", sa.column("id", sa.Text), sa.column("result", sa.JSON))
_points = sa.table("points", sa.column("id", sa.Text), *map(sa.column, (*_FIGURES, *_ADDED)))


def _copy_key_loads(connection: sa.Connection) -> None:
    """Through Python, since PostgreSQL's JSON operators refuse a whole document in which any text holds a NUL."""
    ids = connection.scalars(sa.select(_points.c.id).where(_points.c.cycles.is_not(None))).all()
    update = _points.update().where(_points.c.id == sa.bindparam("job")).values(key_load_cycles=sa.bindparam("load"))
    for start in range(0, len(ids), _BATCH):
        jobs = connection.execute(sa.select(_jobs).where(_jobs.c.id.in_(ids[start : start + _BATCH])))
        loads = [{"job": job.id, "load": job.result["simulation"].get("key_load_cycles")} for job in jobs]
        connection.execute(update, loads)


def upgrade() -> None:
    op.add_column("points", sa.Column("key_load_cycles", sa.BigInteger))
    op.add_column("points", sa.Column("compute_us", sa.Double))
    op.add_column("points", sa.Column("key_and_op_us", sa.Double))
    op.add_column("points", sa.Column("lower_bound", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("points", sa.Column("netlist", sa.String(16)))
    op.add_column("points", sa.Column("checked", sa.Boolean, nullable=False, server_default=sa.true()))
    op.add_column("points", sa.Column("implements", sa.Text))

    connection, point = op.get_bind(), _points.c
    _copy_key_loads(connection)
    times = {
        "compute_us": point.compute_cycles / point.fmax_mhz,
        "key_and_op_us": (sa.func.coalesce(point.key_load_cycles, 0) + point.cycles) / point.fmax_mhz,
    }
    connection.execute(_points.update().where(point.latency_us.is_not(None), point.fmax_mhz > 0).values(times))
    # No earlier release checked a netlist.
    connection.execute(_points.update().where(point.lut4.is_not(None)).values(netlist="unchecked"))
