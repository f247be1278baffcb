import pytest
from playwright.sync_api import expect

from tests.support.browsers import browsing, check_access
from tests.support.servers import origin_of

pytestmark = pytest.mark.xdist_group("idle")


@pytest.fixture
def page(idle):
    """Not signed in."""
    with browsing(origin_of(idle)) as opened:
        yield opened


def test_signing_in_and_being_signed_out_by_revocation(idle_instance, page):
    _, secret = idle_instance.tokens.create("reviewer", "read")
    page.goto("/jobs?status=failed")
    page.get_by_label("Token").fill("pkb_wrong")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text("unknown here")).to_be_visible()
    check_access(page)

    page.get_by_label("Token").fill(f" {secret} ")
    page.get_by_label("Token").press("Enter")
    expect(page.get_by_role("heading", name="Jobs")).to_be_visible()
    page.reload()
    expect(page.get_by_text("reviewer (read only)")).to_be_visible()
    assert page.evaluate("document.cookie") == ""

    idle_instance.tokens.revoke("reviewer")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
