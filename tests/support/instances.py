"""Instances in a test's own process, and jobs on them."""

import contextlib
import dataclasses
import functools
import json
import sqlite3
import tempfile
from pathlib import Path

from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.instance import Instance
from pkbench_core.jobs.request import JobRequest
from pkbench_core.jobs.resolve import resolve
from pkbench_core.settings import Settings
from pkbench_core.store.database import SQLITE_FILE
from pkbench_worker.local import run_locally
from tests.support.paths import DESIGNS, TESTS

PROBE = {"scheme": "probe", "operation": "add"}


def open_instance(home, **settings):
    return Instance(Settings(**{"home": home, "designs": DESIGNS, **settings}))


@functools.cache
def _empty_database():
    with tempfile.TemporaryDirectory() as home:
        open_instance(home).database.engine.dispose()
        return (Path(home) / SQLITE_FILE).read_bytes()


def new_instance(home, **settings):
    """With a copy of an empty database, since the migrations take longer than most tests."""
    home.mkdir(parents=True, exist_ok=True)
    (home / SQLITE_FILE).write_bytes(_empty_database())
    return open_instance(home, **settings)


def restore(home, revision):
    """The database that a release wrote. Returns its jobs' specs and results, by their ids."""
    with contextlib.closing(sqlite3.connect(home / "pkbench.db")) as connection:
        connection.executescript((TESTS / f"databases/{revision}.sql").read_text())
        rows = connection.execute("SELECT id, status, spec, result FROM jobs").fetchall()
    return {row[0]: {"status": row[1], "spec": json.loads(row[2]), **json.loads(row[3])} for row in rows}


def released_instance(home, revision):
    restore(home, revision)
    return open_instance(home)


def run_job(instance, **request):
    *_, job = run_locally(instance, JobRequest(**request), print)
    return job


def design_of(instance, **request):
    return resolve(JobRequest(**request), instance.catalogue, instance.artifacts)[1]


MIX = {"scheme": "secretive", "operation": "mix", "until": "simulate"}


def example(instance, folder, upload):
    request = JobRequest(scheme="example", operation="multiply", device="ice40-hx8k")
    spec, design = resolve(request, Catalogue(folder), instance.artifacts)
    return dataclasses.replace(design, scheme=dataclasses.replace(design.scheme, upload=upload)), spec
