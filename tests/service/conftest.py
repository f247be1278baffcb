import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture
def page(server):
    """It fails the test on a script error, or on a request to another host."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=server.url)
        faults = []
        page.on("pageerror", faults.append)
        own = (server.url, f"blob:{server.url}")
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        yield page
        browser.close()
    assert faults == []
