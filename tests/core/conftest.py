import shutil

import pytest

from pkbench_core.records.hardware import NetlistCheck
from tests.support.instances import released_instance
from tests.support.teams import Team


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """Results of the real tools. Tests only read it."""
    return released_instance(tmp_path_factory.mktemp("home"), "0002")


@pytest.fixture
def routed(stored):
    jobs = stored.jobs.page(status="succeeded", scheme="probe", limit=50, offset=0).jobs
    job = next(job for job in jobs if job.timing)
    job.netlist_check = NetlistCheck(passed=True, cases=job.simulation.cases, total=job.simulation.cases, cycles=100)
    return job


@pytest.fixture
def team(tmp_path_factory, stored, routed):
    """Always in the same folder, so that the inspector has to ask about its model only once."""
    folder = tmp_path_factory.getbasetemp() / "team"
    shutil.rmtree(folder, ignore_errors=True)
    return Team(folder, routed, stored.inspector)
