import pytest

from tests.support.browsers import browsing


@pytest.fixture
def page(server):
    with browsing(server.url) as opened:
        yield opened
