"""The web app behind a real nginx with TLS, set up as docs/self-hosting.md says."""

import contextlib
import re
import signal
import socket
import subprocess

import pytest
from playwright.sync_api import expect

from benchmarks.cluster import free_ports
from tests.browsers import browsing, sign_in
from tests.hosting.jobs import frozen, submit, thaw
from tests.install_programs import from_conda
from tests.service.test_access import token_of
from tests.support import TESTS, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]

CONFIGURATION = """
daemon off;
master_process off;
user root;  # Only root heeds this, and would otherwise need a group called nobody.
pid nginx.pid;
events {{}}
http {{
  access_log off;
  {folders}
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate cert.pem;
    ssl_certificate_key key.pem;
    {location}
  }}
}}
"""
CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out cert.pem"


def is_listening(port):
    with contextlib.suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.fixture(scope="module")
def proxy(composed, tmp_path_factory):
    """Its URL."""
    program = from_conda("nginx") or pytest.skip("nginx cannot be had from conda-forge")
    folder, [port] = tmp_path_factory.mktemp("nginx"), free_ports(1)
    subprocess.run(CERTIFY.split(), cwd=folder, env=composed.environment("api"), check=True, capture_output=True)
    documented = re.search(r"```nginx\n(.*?)```", (TESTS.parent / "docs/self-hosting.md").read_text(), re.DOTALL)[1]
    location = documented.replace("http://127.0.0.1:8000", composed.url)
    folders = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, location=location, folders=folders))
    with subprocess.Popen([program, "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for(lambda: is_listening(port), 20)
            yield f"https://127.0.0.1:{port}"
        finally:
            process.terminate()


@pytest.fixture
def page(proxy):
    with browsing(proxy, ignore_https_errors=True) as opened:
        yield opened


def test_signing_in_submitting_and_signing_out(composed, page):
    page.goto("/new?scheme=probe&parameters.wait=999")
    sign_in(page, token_of(composed.http))
    [cookie] = page.context.cookies()
    assert (cookie["secure"], cookie["httpOnly"], cookie["sameSite"]) == (True, True, "Strict")
    page.reload()
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("alert")).to_contain_text("out of range")  # So its token and its origin were accepted.
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert page.context.cookies() == []


def test_a_jobs_page_through_a_restart(composed, page):
    job = submit(composed, until="simulate")
    tools = frozen(composed, "simulate")
    try:
        page.goto(f"/jobs/{job['id']}")
        sign_in(page, token_of(composed.http))
        expect(page.get_by_role("status")).to_have_text("running")
        with page.expect_response(lambda response: response.url.endswith("/events") and response.status == 502):
            composed.stop("api", signal.SIGTERM)
        expect(page.get_by_role("alert")).to_contain_text("status 502")
        with page.expect_response(lambda response: response.url.endswith("/events") and response.ok, timeout=90_000):
            composed.start("api")
    finally:
        thaw(tools)
        if "api" not in composed.processes:
            composed.start("api")
        composed.await_api()
    expect(page.get_by_role("status")).to_have_text("succeeded", timeout=240_000)
    expect(page.get_by_role("alert")).to_have_count(0)
