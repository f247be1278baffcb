"""A page in Chromium."""

import contextlib
import json
import re
import shutil

from playwright.sync_api import expect, sync_playwright

from tests.support.paths import TESTS

expect.set_options(timeout=30_000)


@contextlib.contextmanager
def browsing(url, **options):
    """It fails the test on a script error, or on a request to another host, in any tab of the page's context."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(base_url=url, **options)
        faults = []
        context.on("weberror", lambda fault: faults.append(fault.error))
        own = (url, f"blob:{url}")
        context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        yield context.new_page()
        browser.close()
    assert faults == []


def sign_in(page, token):
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


AXE = TESTS.parent / "frontend/node_modules/axe-core/axe.min.js"


def check_access(page):
    """In light at desktop width, and in dark at phone width."""
    page.evaluate(AXE.read_text())
    for scheme, width in (("dark", 375), ("light", 1280)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        page.wait_for_function("document.documentElement.scrollWidth <= innerWidth", timeout=10_000)
        found = page.evaluate("axe.run({resultTypes: ['violations']}).then((result) => result.violations)")
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"][:200]) for each in serious] == []


def saved(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def show(page, job):
    """Opens the job's page, as if the server had stored this."""
    page.unroute_all()
    page.route(f"**/api/v1/jobs/{job['id']}", lambda route: route.fulfill(json=job))
    stream = f"event: job\ndata: {json.dumps(job)}\n\n"
    page.route("**/events", lambda route: route.fulfill(body=stream, content_type="text/event-stream"))
    page.goto(f"/jobs/{job['id']}")


def run(page, http):
    """Returns the spec of the job that it makes."""
    page.get_by_role("button", name="Run").click()
    expect(page).to_have_url(re.compile("/jobs/"))
    return http.get(f"/jobs/{page.url.rpartition('/')[2]}").json()["spec"]
