import pytest
from playwright.sync_api import expect

from tests.support.browsers import check_access
from tests.support.instances import open_instance
from tests.support.servers import serving


@pytest.fixture
def tokens(tmp_path):
    return open_instance(tmp_path).tokens


@pytest.fixture
def server(tmp_path):
    with serving(tmp_path) as running:
        yield running


def test_signing_in_and_being_signed_out_by_revocation(tokens, page):
    _, secret = tokens.create("reviewer", "read")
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

    tokens.revoke("reviewer")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
