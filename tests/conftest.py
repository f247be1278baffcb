import functools
from collections import Counter

import pytest
from hypothesis import settings

from tests.small_core import small_core
from tests.support import open_instance, serving

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Of the tests that share an id, xdist runs one and says nothing of the others."""
    if shared := [name for name, count in Counter(item.nodeid for item in items).items() if count > 1]:
        raise pytest.UsageError(f"Several tests have the same id: {', '.join(shared)}")


@pytest.fixture
def instance(tmp_path):
    """With an empty cache."""
    return open_instance(tmp_path / "home")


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
