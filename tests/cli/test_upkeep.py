"""Pruning, exporting and importing."""

import shutil
import subprocess

import pytest

from tests.support.instances import PROBE, open_instance, run_job
from tests.support.processes import PKBENCH, environment
from tests.support.stored_files import FILE

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("upkeep")]


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    instance = open_instance(tmp_path_factory.mktemp("filled"))
    run_job(instance, **PROBE, until="simulate", labels={"branch": "main"})
    run_job(instance, **PROBE, until="simulate", vectors=FILE)
    instance.database.engine.dispose()
    return instance.settings.home


@pytest.fixture
def used(filled, tmp_path):
    return open_instance(shutil.copytree(filled, tmp_path / "used"))


def pkbench(instance, *words):
    return subprocess.run([*PKBENCH, *words], env=environment(instance.settings.home), capture_output=True, text=True)


def jobs(instance):
    return instance.jobs.page(status=None, scheme=None, limit=50, offset=0).jobs


def test_prune_keeps_every_figure_and_the_files_that_users_brought(used):
    before = jobs(used)
    size = sum(blob.size for blob in used.artifacts.blobs.all())
    pkbench(used, "prune", "--max-size", str(size // 2))
    assert 0 < sum(blob.size for blob in used.artifacts.blobs.all()) <= size // 2
    pkbench(used, "prune", "--max-size", "0")
    assert [blob.name for blob in used.artifacts.blobs.all()] == [before[0].spec.vectors]
    assert jobs(used) == before
    assert run_job(used, **before[0].spec.model_dump()).simulation == before[0].simulation


def test_export_and_import(used, instance, tmp_path):
    whole, part, cut = (tmp_path / f"{name}.zip" for name in ("whole", "part", "cut"))
    pkbench(used, "export", whole)
    pkbench(used, "export", part, "--label", "branch=main", "--no-artifacts")
    cut.write_bytes(whole.read_bytes()[:-100])

    refused = pkbench(instance, "import", cut)
    assert (refused.returncode, "not a whole pkbench export" in refused.stderr, jobs(instance)) == (2, True, [])
    assert "Added 1 job" in pkbench(instance, "import", part).stdout
    assert "Added 1 job" in pkbench(instance, "import", whole).stdout
    assert jobs(instance) == jobs(used)
    assert all(instance.artifacts.is_intact(each) for job in jobs(instance) for each in job.artifacts.values())
