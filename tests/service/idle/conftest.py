"""The web app on an API that has no worker, so that a job costs nothing and stays queued until it is cancelled."""

import pytest

from tests.archives import written
from tests.browsers import browsing
from tests.service.test_access import api, origin_of, token_of
from tests.support import DESIGNS, PROBE, open_instance


@pytest.fixture(scope="package")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="package")
def http(home, tmp_path_factory):
    own = written(tmp_path_factory.mktemp("designs"), {"torn/manifest.toml": b"name = "})
    with api(home, designs=f"{DESIGNS}:{own}") as client:
        yield client


@pytest.fixture
def tokens(home):
    return open_instance(home).tokens


@pytest.fixture
def queued(http):
    """Makes a job, and returns its id."""
    return lambda: http.post("/jobs", json=PROBE).raise_for_status().json()["id"]


@pytest.fixture
def page(http):
    """Signed in."""
    with browsing(origin_of(http)) as opened:
        assert opened.request.post("/api/v1/session", data={"token": token_of(http)}).ok
        yield opened
