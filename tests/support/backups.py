"""What the tests of backups compare."""

import io

from sqlalchemy import select

from pkbench_core.backup.saving import back_up
from pkbench_core.files.blobs import open_blobs
from pkbench_core.store.database import Database
from pkbench_core.store.tables import Base


def backup_of(settings):
    back_up(settings, target := io.BytesIO())
    return target.getvalue()


def everything(settings):
    """Every row but the workers', and every file."""
    database = Database(settings)
    with database.read() as session:
        found = {
            name: sorted(map(tuple, session.execute(select(table))), key=lambda row: row[: len(table.primary_key)])
            for name, table in Base.metadata.tables.items()
            if name != "workers"
        }
    database.engine.dispose()
    for kind in ("artifacts", "cache", "sent"):
        blobs = open_blobs(settings, kind)
        found[kind] = {blob.name: b"".join(blobs.chunks(blob.name)) for blob in blobs.all()}
    return found


def holds(new, old):
    """A later release may add fields, and nothing else."""
    if isinstance(old, dict):
        return all(holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old
