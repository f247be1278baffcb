import functools
import gc
import gzip
import json
from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import settings

from tests.support.archives import under, written
from tests.support.instances import PROBE, new_instance, open_instance, released_instance
from tests.support.nist_files import ecdsa_key_gen, halves
from tests.support.paths import DESIGNS
from tests.support.servers import api, serving
from tests.support.small_core import small_core
from tests.support.teams import Team

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Of the tests that share an id, xdist runs one and says nothing of the others."""
    if shared := [name for name, count in Counter(item.nodeid for item in items).items() if count > 1]:
        raise pytest.UsageError(f"Several tests have the same id: {', '.join(shared)}")


@pytest.fixture(scope="session", autouse=True)
def _frozen_imports():
    """Else each full collection of garbage looks at all that has been imported."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture
def instance(tmp_path):
    """With an empty cache."""
    return new_instance(tmp_path / "home")


@pytest.fixture(scope="session")
def lasting_instance(pytestconfig):
    """Its cache outlives the run, so a core that has not changed is not simulated again."""
    return open_instance(pytestconfig.cache.mkdir("pkbench"))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def own_core(lasting_instance, tmp_path):
    """Makes an instance that has a small core of the test's own, in `tmp_path`."""
    return functools.partial(small_core, lasting_instance, tmp_path)


@pytest.fixture
def queued(idle):
    """Makes a job on the idle API, and returns its id."""
    return lambda: idle.post("/jobs", json=PROBE).raise_for_status().json()["id"]


@pytest.fixture(scope="session")
def idle_instance(tmp_path_factory):
    own = written(tmp_path_factory.mktemp("designs"), {"torn/manifest.toml": b"name = ", **under("mine")})
    return open_instance(tmp_path_factory.mktemp("idle"), designs=f"{DESIGNS}:{own}")


@pytest.fixture(scope="session")
def idle(idle_instance):
    """A client of an API that has no worker, so that a job costs nothing and stays queued until it is cancelled."""
    with api(idle_instance.settings.home, designs=idle_instance.settings.designs) as client:
        yield client


@pytest.fixture(scope="session")
def upload_token(idle_instance):
    return idle_instance.tokens.create("ci", "upload")[1]


@pytest.fixture
def acvp_folder(tmp_path):
    prompt, expected = (json.dumps(each).encode() for each in halves(ecdsa_key_gen(), "qx", "qy"))
    files = {"prompt.json.gz": gzip.compress(prompt), "expectedResults.json": expected, "registration.json": b"{}"}
    return written(tmp_path / "ECDSA-KeyGen", files)


@pytest.fixture(scope="session")
def history(tmp_path_factory):
    """A team's stored gates."""
    stored = released_instance(tmp_path_factory.mktemp("stored"), "0002")
    jobs = stored.jobs.page(status="succeeded", scheme="probe", limit=50, offset=0).jobs
    team = Team(tmp_path_factory.mktemp("team"), next(job for job in jobs if job.timing), stored.inspector)
    first = team.gate("release-1.0")
    team.gate("release-1.1", 900)
    team.edit_manifest("parameters.wait", 'parameters.new = { choices = [1], default = 1, help = "" }\nparameters.wait')
    topic = team.gate("<b>topic", 1200, branch="topic", jobs=[{"max": {"lut4": 1100}}])
    failed = team.gate("release-1.2", 990)
    wrong = team.gate("broken", 991, failure="wrong_result")
    deep = team.run("deep", 5000, parameters={"depth": 64})
    tokens = {scope: team.instance.tokens.create(scope, scope)[1] for scope in ("read", "submit")}
    return SimpleNamespace(team=team, first=first, topic=topic, failed=failed, wrong=wrong, deep=deep, tokens=tokens)


@pytest.fixture(scope="session")
def history_server(history):
    settings = history.team.instance.settings
    with serving(settings.home, designs=settings.designs) as running:
        running.http.headers["Authorization"] = f"Bearer {history.tokens['read']}"
        yield running
