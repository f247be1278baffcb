"""Bounds the size of the artifacts. The figures are in the database, and stay."""

import json
import math
import time
from collections.abc import Set
from dataclasses import dataclass

from sqlalchemy import select

from pkbench_core.files.blobs import open_blobs
from pkbench_core.instance import Instance
from pkbench_core.jobs.record import FINISHED
from pkbench_core.store.tables import JobRow
from pkbench_core.uploads.store import FRESH_S


@dataclass(frozen=True)
class Pruned:
    files: int
    freed_bytes: int
    kept_bytes: int


def prune(instance: Instance, max_bytes: int, *, dry_run: bool = False) -> Pruned:
    """Deletes the files that jobs used longest ago.

    It spares the vector files and uploads that jobs brought, which nothing could make again; uploads whose jobs may
    be on their way; and whatever unfinished jobs may need.
    """
    used_at: dict[str, float] = {}
    spared: set[str | None] = set()
    busy_since = time.time()
    with instance.database.read() as session:
        query = select(JobRow.status, JobRow.created_at, JobRow.spec, JobRow.result).order_by(JobRow.created_at)
        for status, created_at, spec, result in session.execute(query.execution_options(yield_per=200)):
            own = [artifact["sha256"] for artifact in result["artifacts"].values()]
            used_at |= dict.fromkeys(own, created_at)
            spared |= {spec["vectors"], spec.get("upload"), *(() if status in FINISHED else own)}
            busy_since = min(busy_since, math.inf if status in FINISHED else created_at)

    blobs = instance.artifacts.blobs
    files = sorted(blobs.all(), key=lambda blob: max(blob.written_at, used_at.get(blob.name, 0)))
    kept = total = sum(blob.size for blob in files)
    doomed = set()
    for blob in files:
        if kept > max_bytes and blob.name not in spared and blob.written_at < busy_since:
            if time.time() - blob.written_at < FRESH_S and instance.uploads.is_upload(blob.name):
                continue
            doomed.add(blob.name)
            kept -= blob.size
    if not dry_run:
        instance.uploads.drop_idle_copies()
    if doomed and not dry_run:
        _forget_steps(instance, doomed)
        for name in doomed:
            blobs.delete(name)
    return Pruned(len(doomed), total - kept, kept)


def _forget_steps(instance: Instance, doomed: Set[str]) -> None:
    """The cache entries go first, so that no worker finds one whose files are about to go."""
    cache = open_blobs(instance.settings, "cache")
    for blob in list(cache.all()):
        try:
            entry = json.loads(b"".join(cache.chunks(blob.name)))
            sound = doomed.isdisjoint(file["sha256"] for file in (entry["log"], *entry["products"].values()))
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            sound = False
        if not sound:
            cache.delete(blob.name)
