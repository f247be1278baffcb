"""Gates keep their verdicts, labels and acceptance, and jobs their gates. ``GateStore`` fills in the verdicts."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_gates = sa.table("gates", sa.column("id", sa.Text), sa.column("plan", sa.JSON), sa.column("labels", sa.JSON))
_jobs = sa.table("jobs", sa.column("id", sa.Text), sa.column("spec", sa.JSON))


def upgrade() -> None:
    op.add_column("gates", sa.Column("labels", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("gates", sa.Column("verdict", sa.String(16)))
    op.add_column("gates", sa.Column("accepted_at", sa.Double))
    op.create_index("ix_gates_verdict", "gates", ["verdict"])
    op.create_index("ix_gates_created_at", "gates", ["created_at"])
    gate_jobs = op.create_table(
        "gate_jobs",
        sa.Column("job_id", sa.String(32), nullable=False),
        sa.Column("gate_id", sa.String(32), nullable=False),
        sa.Column("verdict", sa.String(16)),
        sa.Column("job_verdict", sa.String(16)),
        sa.Column("standing", sa.String(16), nullable=False),
        sa.Column("decided_at", sa.Double),
        sa.Column("accepted_at", sa.Double),
        sa.PrimaryKeyConstraint("job_id", name="pk_gate_jobs"),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name="fk_gate_jobs_job_id"),
    )
    op.create_index("ix_gate_jobs_gate_id", "gate_jobs", ["gate_id"])

    connection = op.get_bind()
    for gate_id in connection.scalars(sa.select(_gates.c.id)).all():
        plan = connection.execute(sa.select(_gates.c.plan).where(_gates.c.id == gate_id)).scalar_one()
        job_ids = [job["job_id"] for job in plan["jobs"]]
        rows = [{"job_id": job_id, "gate_id": gate_id, "standing": "held"} for job_id in job_ids]
        connection.execute(gate_jobs.insert(), rows)
        labels = [spec["labels"] for spec in connection.scalars(sa.select(_jobs.c.spec).where(_jobs.c.id.in_(job_ids)))]
        shared = {name: value for name, value in labels[0].items() if all(each.get(name) == value for each in labels)}
        connection.execute(_gates.update().where(_gates.c.id == gate_id).values(labels=shared))
