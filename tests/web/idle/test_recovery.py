"""A page says when something fails, and catches up when it works again."""

import pytest
from playwright.sync_api import expect

from tests.support.browsers import check_access, show, sign_in
from tests.support.stored_results import ENCRYPT

pytestmark = pytest.mark.xdist_group("idle")

SOONER_THAN_A_POLL_MS = 8000


def state(page):
    return page.get_by_role("status").first


def shipped(idle):
    point, *_ = idle.get("/results", params=ENCRYPT | {"shipped": "only", "device": "ecp5-85f"}).json()["points"]
    return idle.get(f"/jobs/{point['id']}").json()


def test_source_lines_a_pruned_file_and_a_page_that_throws(page, idle):
    job = shipped(idle)
    step = {"kind": "routing", "delay_ns": 1, "block": None, "tile": None}
    job["timing"]["critical_path"] = [step | {"name": f"net{line}", "source": f"a.sv:{line}"} for line in (1, 2)]
    job["artifacts"] = {"sources.json": {"sha256": "0" * 64, "size": 1}}
    show(page, job)
    page.route("**/sources.json", lambda route: route.fulfill(json={"a.sv": "one\ntwo"}))
    page.reload()
    page.locator("details").evaluate_all("(all) => all.forEach((each) => { each.open = true; })")
    for line, text in enumerate(("one", "two"), 1):
        page.get_by_role("link", name=f"a.sv:{line}").first.click()
        expect(page.get_by_role("group", name="a.sv").locator("mark")).to_have_text(text)
    page.get_by_role("link", name="A bundle").click()
    expect(page.get_by_role("alert")).to_contain_text("has not kept its sources")
    page.route("**/bundle", lambda route: route.fulfill(body="zip", content_type="application/zip"))
    with page.expect_download():
        page.get_by_role("link", name="A bundle").click()

    show(page, job | {"warnings": None})
    expect(page.get_by_role("alert")).to_contain_text("cannot show this page")
    page.get_by_role("link", name="Workers").click()
    expect(page.get_by_role("heading", name="Workers")).to_be_visible()


def test_a_stream_that_was_refused_is_opened_again(page, idle, queued):
    job = queued()
    page.route("**/events", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"), times=1)
    with page.expect_response(lambda response: response.url.endswith("/events") and response.ok):
        page.goto(f"/jobs/{job}")
    idle.post(f"/jobs/{job}/cancel")
    expect(state(page)).to_contain_text("cancelled", timeout=SOONER_THAN_A_POLL_MS)


@pytest.mark.slow
def test_more_tabs_than_connections_all_follow_their_jobs(page, idle, queued):
    tabs = {queued(): page.context.new_page() for _ in range(7)}
    for job, tab in tabs.items():
        tab.goto(f"/jobs/{job}")
        expect(state(tab)).to_contain_text("queued")
    for job in tabs:
        idle.post(f"/jobs/{job}/cancel")
    for tab in tabs.values():
        expect(state(tab)).to_contain_text("cancelled")


@pytest.mark.slow
def test_a_comparison_follows_its_unfinished_jobs(page, idle, queued):
    first, done = queued(), shipped(idle)
    page.goto(f"/compare?jobs={first},{queued()}")
    area = page.get_by_role("row", name="LUT4").first
    expect(area).to_be_visible()
    page.route(f"**/jobs/{first}", lambda route: route.fulfill(json=done | {"id": first}))
    expect(area).to_contain_text(f"{done['utilization']['lut4']['used']:,}")


@pytest.mark.slow
def test_failures_get_a_notice_that_goes_when_they_do(page):
    alert = page.get_by_role("alert")
    page.goto("/explore?scheme=pmi-plus&operation=encrypt&set=n84")
    expect(page.get_by_role("group", name="Results")).to_be_visible()
    page.route("**/results?*", lambda route: route.fulfill(status=500, json={"detail": "It broke.", "problems": []}))
    expect(alert).to_contain_text("It broke. What is shown may be")
    page.unroute_all()

    page.goto("/workers")
    expect(page.get_by_role("group", name="Queue")).to_be_visible()
    page.context.set_offline(True)
    expect(alert).to_contain_text("You are offline. What is shown may be")
    check_access(page)
    page.get_by_role("button", name="Sign out").click()
    expect(alert.last).to_contain_text("You are still signed in.")
    page.context.set_offline(False)
    expect(alert).to_have_count(1)
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    expect(alert).to_have_count(0)


@pytest.mark.slow
def test_revocation_brings_the_sign_in_form_to_a_page_that_needs_no_token(page, idle_instance):
    token, secret = idle_instance.tokens.create("watcher", "read")
    page.goto("/workers")
    page.get_by_role("button", name="Sign out").click()
    sign_in(page, secret)
    expect(page.get_by_role("heading", name="Workers")).to_be_visible()
    idle_instance.tokens.revoke(token.id)
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
