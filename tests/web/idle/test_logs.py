"""A message leads to the log that it names."""

import pytest
from playwright.sync_api import expect

from tests.support.browsers import check_access
from tests.support.stored_results import failed_with


@pytest.mark.slow
def test_a_failure_links_to_its_log(idle_instance, page):
    job = failed_with(idle_instance, {"read.log": idle_instance.artifacts.put_bytes(b"all that Yosys said")})
    page.goto(f"/jobs/{job}")
    notice = page.get_by_role("alert")
    notice.get_by_role("link", name="read.log").click()
    expect(page.get_by_text("all that Yosys said")).to_be_visible()
    page.go_back()
    page.reload()
    expect(notice).to_contain_text("a.v:1: one\na.v:2: two\nSee read.log.", use_inner_text=True)
    check_access(page)
