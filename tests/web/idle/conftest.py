"""The web app on an API that has no worker."""

import pytest

from tests.support.browsers import browsing
from tests.support.servers import origin_of, token_of


@pytest.fixture
def page(idle):
    """Signed in."""
    with browsing(origin_of(idle)) as opened:
        assert opened.request.post("/api/v1/session", data={"token": token_of(idle)}).ok
        yield opened
