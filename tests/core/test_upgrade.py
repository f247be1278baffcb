"""A database that an earlier release wrote opens whole."""

import contextlib
import json
import sqlite3

from pkbench_core.points import Figures, PointQuery
from pkbench_core.store.points import spec_key
from pkbench_core.store.tables import PointRow
from tests.support import TESTS, open_instance


def holds(new, old):
    """A later release may add fields, and nothing else."""
    if isinstance(old, dict):
        return all(holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_revision_0001(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "pkbench.db")) as connection:
        connection.executescript((TESTS / "databases/0001.sql").read_text())
        stored = {row[0]: row[1:] for row in connection.execute("SELECT id, spec, result FROM jobs")}
    instance = open_instance(tmp_path)

    jobs = instance.jobs.page(status=None, scheme=None, limit=50, offset=0).jobs
    assert {job.id for job in jobs} == stored.keys()
    for job in jobs:
        spec, result = map(json.loads, stored[job.id])
        assert holds(job.model_dump(mode="json"), {"spec": spec, **result})
        with instance.database.read() as session:
            point = session.get_one(PointRow, job.id)
        assert Figures.model_validate(point, from_attributes=True) == Figures.of(job)
        assert (point.status, point.spec_key) == (job.status, spec_key(spec))

    explored = instance.points.page(PointQuery()).points
    verdicts = {spec_key(job.spec.model_dump(mode="json")) for job in jobs if job.status in ("succeeded", "failed")}
    assert 1 < len(explored) == len(verdicts) < len(jobs)
    assert any(point.fmax_mhz for point in explored)
