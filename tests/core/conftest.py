import pytest

from tests.core.pipelines import Team
from tests.support import released_instance


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """Results of the real tools. Tests only read it."""
    return released_instance(tmp_path_factory.mktemp("home"), "0002")


@pytest.fixture
def routed(stored):
    jobs = stored.jobs.page(status="succeeded", scheme="probe", limit=50, offset=0).jobs
    return next(job for job in jobs if job.timing)


@pytest.fixture
def team(tmp_path, stored, routed):
    return Team(tmp_path, routed, stored.inspector)
