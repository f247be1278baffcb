"""A job that the release left in its queue."""

import contextlib
import sqlite3

import pytest

from pkbench_core.bench.version import BENCH_VERSION
from pkbench_core.jobs.record import FINISHED
from pkbench_worker.executor import execute
from tests.support.instances import PROBE, design_of, open_instance, restore


def finish_queued(home, change):
    [job_id] = [name for name, job in restore(home, "0003").items() if job["status"] == "queued"]
    with contextlib.closing(sqlite3.connect(home / "pkbench.db")) as connection, connection:
        for statement in change:
            connection.execute(statement, [job_id])
    instance = open_instance(home)
    for _ in range(6):
        if (job := instance.jobs.get(job_id)).status not in FINISHED:
            execute(instance, instance.queue.ready(job_id)[0])
    return instance, job


@pytest.mark.slow
def test_it_runs_on_todays_sources_with_todays_checks(tmp_path):
    further = [
        "UPDATE jobs SET spec = json_set(spec, '$.until', 'synthesize') WHERE id = ?",
        "INSERT INTO stages (job_id, kind, status, attempts, cached, log_tail)"
        " VALUES (?, 'synthesize', 'waiting', 0, 0, '')",
    ]
    instance, job = finish_queued(tmp_path, further)
    assert (job.status, job.netlist_check.passed) == ("succeeded", True)
    assert job.provenance.source_hash == design_of(instance, **PROBE, parameters=job.spec.parameters).source_hash


@pytest.mark.slow
def test_it_keeps_the_budget_that_it_asked_for(tmp_path):
    _, job = finish_queued(tmp_path, ["UPDATE jobs SET spec = json_set(spec, '$.netlist_cycles', 0) WHERE id = ?"])
    assert (job.status, job.spec.netlist_cycles, job.provenance.bench_version) == ("succeeded", 0, BENCH_VERSION)


def test_it_is_not_taken_for_a_commits_result(tmp_path):
    _, job = finish_queued(tmp_path, ["UPDATE jobs SET spec = json_set(spec, '$.labels.commit', 'abc') WHERE id = ?"])
    assert (job.status, job.simulation) == ("failed", None)
    assert "queued before pkbench was upgraded" in job.failure.message
