"""Labels that can be searched, tokens, idempotency keys, gates, strategies, shipped results, and workers' tools."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("copy_hash", sa.String(64)))
    op.add_column("jobs", sa.Column("tools", sa.JSON))
    op.add_column("stages", sa.Column("worker", sa.Text))
    op.add_column("workers", sa.Column("tools", sa.JSON))
    op.add_column("workers", sa.Column("concurrency", sa.Integer))
    op.add_column("points", sa.Column("strategy", sa.Text, nullable=False, server_default="plain"))
    for name in ("shipped", "stale"):
        op.add_column("points", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.drop_index("ix_points_created_at", "points")
    op.create_index("ix_points_listing", "points", ["created_at", "id", "status", "scheme", "shipped"])
    op.create_table(
        "tokens",
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("sha256", sa.String(64), nullable=False),
        sa.Column("scope", sa.String(16), nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("revoked_at", sa.Double),
        sa.PrimaryKeyConstraint("id", name="pk_tokens"),
        sa.UniqueConstraint("sha256", name="uq_tokens_sha256"),
    )
    op.create_table(
        "receipts",
        sa.Column("key", sa.String(64), nullable=False),
        sa.Column("fingerprint", sa.String(64), nullable=False),
        sa.Column("made", sa.String(32), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_receipts"),
    )
    op.create_table(
        "gates",
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("plan", sa.JSON, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_gates"),
    )
    labels = op.create_table(
        "labels",
        sa.Column("job_id", sa.String(32), nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("job_id", "name", name="pk_labels"),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name="fk_labels_job_id"),
    )
    op.create_index("ix_labels_pair", "labels", ["name", "value", "job_id"])

    connection = op.get_bind()
    jobs = connection.execute(sa.select(sa.table("jobs", sa.column("id", sa.Text), sa.column("spec", sa.JSON))))
    rows = [
        {"job_id": job.id, "name": name, "value": value} for job in jobs for name, value in job.spec["labels"].items()
    ]
    if rows:
        connection.execute(labels.insert(), rows)
