"""Sweeps, and a point for every job."""

import hashlib
import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_NAMES = ("scheme", "operation", "set", "architecture", "device")
_AREAS = ("lut4", "ff", "bram", "dsp")
_CYCLES = ("cycles", "compute_cycles")
_FMAX = {"fmax_mhz": "median", "fmax_min_mhz": "min", "fmax_max_mhz": "max"}
_PERFORMANCE = ("latency_us", "ops_per_s", "mbit_per_s", "lut_seconds")


def _point(job: sa.Row[Any]) -> dict[str, Any]:
    spec, result = job.spec, job.result
    simulation, use, timing, performance = (
        result.get(name) or {} for name in ("simulation", "utilization", "timing", "performance")
    )
    asked = json.dumps({name: value for name, value in spec.items() if name != "labels"}, sort_keys=True)
    return {
        "id": job.id,
        "status": job.status,
        "failure": (result.get("failure") or {}).get("kind"),
        **{name: spec[name] for name in (*_NAMES, "parameters", "speed_grade", "target_mhz")},
        **{name: spec[name] for name in ("seeds", "vector_seed", "cases")},
        "workload": "file" if spec["vectors"] else "model",
        "created_at": job.created_at,
        "spec_key": hashlib.sha256(asked.encode()).hexdigest()[:32],
        "source_hash": result["provenance"]["source_hash"][:32],
        **{name: (simulation.get(name) or {}).get("mean") for name in _CYCLES},
        "interval_cycles": simulation.get("interval_cycles"),
        **{name: use.get("chips", 1) * use[name]["used"] if use else None for name in _AREAS},
        **{name: timing["fmax_mhz"][part] if timing else None for name, part in _FMAX.items()},
        **{name: performance.get(name) for name in _PERFORMANCE},
    }


def upgrade() -> None:
    op.create_table(
        "sweeps",
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("request", sa.JSON, nullable=False),
        sa.Column("skipped", sa.JSON, nullable=False),
        sa.Column("cancelled", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False, index=True),
        sa.PrimaryKeyConstraint("id", name="pk_sweeps"),
    )
    points = op.create_table(
        "points",
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("sweep_id", sa.String(32), index=True),
        sa.Column("latest", sa.Boolean, nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("failure", sa.String(16)),
        *(sa.Column(name, sa.Text, nullable=False) for name in _NAMES),
        sa.Column("workload", sa.String(8), nullable=False),
        sa.Column("created_at", sa.Double, nullable=False, index=True),
        *(sa.Column(name, sa.Integer) for name in (*_AREAS, "speed_grade")),
        *(sa.Column(name, sa.Double) for name in (*_CYCLES, "interval_cycles", *_FMAX, *_PERFORMANCE)),
        sa.Column("target_mhz", sa.Double, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("seeds", "vector_seed", "cases")),
        sa.Column("parameters", sa.JSON, nullable=False),
        sa.Column("spec_key", sa.String(32), nullable=False, index=True),
        sa.Column("source_hash", sa.String(32), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_points"),
        sa.ForeignKeyConstraint(["id"], ["jobs.id"], name="fk_points_id"),
        sa.ForeignKeyConstraint(["sweep_id"], ["sweeps.id"], name="fk_points_sweep_id"),
    )

    plain = [sa.column("id", sa.Text), sa.column("status", sa.Text), sa.column("created_at", sa.Double)]
    jobs = sa.table(
        "jobs", *plain, sa.column("finished_at", sa.Double), sa.column("spec", sa.JSON), sa.column("result", sa.JSON)
    )
    connection = op.get_bind()
    judged: set[str] = set()
    rows = []
    for job in connection.execute(sa.select(jobs).order_by(jobs.c.finished_at.desc())):
        point = _point(job)
        point["latest"] = job.status in ("succeeded", "failed") and point["spec_key"] not in judged
        judged |= {point["spec_key"]} if point["latest"] else set()
        rows.append(point)
    if rows:
        connection.execute(points.insert(), rows)
