"""A stage whose files are damaged, pruned or out of reach while it runs."""

import shutil

import pytest

from pkbench_core.jobs.request import JobRequest
from pkbench_core.upkeep.prune import prune
from pkbench_worker import executor
from pkbench_worker.executor import execute
from pkbench_worker.flow.steps.cache import StepCache
from pkbench_worker.flow.steps.runner import Runner
from tests.support.instances import PROBE, open_instance, run_job
from tests.support.stored_files import FILE, damage, refusing_bucket

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("lost files")]

JOB = PROBE | {"until": "simulate"}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    instance = open_instance(tmp_path_factory.mktemp("first"))
    return instance, run_job(instance, **JOB)


@pytest.fixture
def warm(first, instance):
    """It has the first job's steps in its cache."""
    for name in ("artifacts", "cache"):
        shutil.copytree(first[0].settings.home / name, instance.settings.home / name)
    return instance


def test_a_damaged_vector_file_gives_no_verdict(warm):
    job = warm.submit(JobRequest(**JOB, vectors=FILE))
    damage(warm, job.spec.vectors, b'03"', b'04"')
    execute(warm, *warm.queue.ready(job.id))
    job = warm.jobs.refresh(job)
    assert (job.failure.kind, "vector file is damaged" in job.failure.message, job.simulation) == (
        "tool_error",
        True,
        None,
    )
    assert run_job(warm, **JOB, vectors=FILE).status == "succeeded"


def test_a_damaged_simulator_is_built_again(first, warm):
    [key] = (step.key for step in first[1].provenance.steps if step.name == "build")
    damage(warm, StepCache(warm.settings.home / "cache", warm.artifacts).get(key).products["obj/bench"].sha256)
    job = run_job(warm, **JOB, vector_seed=2)
    assert (job.status, job.simulation.cycles) == ("succeeded", first[1].simulation.cycles)


@pytest.mark.parametrize("moment", ["after the last step", "after the verdict"])
def test_a_prune_under_a_running_stage(first, warm, monkeypatch, moment):
    owner, name = (Runner, "run") if moment == "after the last step" else (executor, "run_stage")
    original, pruned = getattr(owner, name), []

    def then_prune(*arguments, **options):
        made = original(*arguments, **options)
        if not pruned and (made is None or made.record.name == "simulate"):
            pruned.append(prune(warm, 0).files)
        return made

    monkeypatch.setattr(owner, name, then_prune)
    job = run_job(warm, **JOB)
    assert (job.simulation, job.stages[0].attempts, pruned[0] > 0) == (first[1].simulation, 1, True)
    assert [step.name for step in job.provenance.steps] == ["build", "stimulus", "simulate"]
    assert all(map(warm.artifacts.is_intact, job.artifacts.values()))


def test_a_bucket_that_keeps_refusing_fails_the_job_with_the_reason(tmp_path, monkeypatch):
    monkeypatch.setattr(executor, "BUCKET_PATIENCE_S", 0.3)
    with refusing_bucket(monkeypatch, 403, "AccessDenied") as url:
        failure = run_job(open_instance(tmp_path, artifacts_url=url), **JOB).failure
    assert (failure.kind, failure.message.partition(":")[0]) == ("tool_error", "The artifact store cannot be used")
    assert "403" in failure.message
