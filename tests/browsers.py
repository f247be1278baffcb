"""A page in Chromium."""

import contextlib
import shutil

from playwright.sync_api import expect, sync_playwright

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
