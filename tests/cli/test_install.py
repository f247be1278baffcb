"""An installed pkbench works away from the checkout."""

import re
import shutil
import subprocess
import sys

import httpx
import pytest

from tests.support.paths import TESTS
from tests.support.servers import serving

pytestmark = pytest.mark.slow

ROOT = TESTS.parent


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_an_installed_copy_runs_a_job_and_serves_the_front_end(tmp_path):
    """From a git URL, which builds the wheel and installs it; without git, from a folder."""
    # A copy, since building replaces the front end that other tests are using.
    built = shutil.ignore_patterns(".git", ".venv", ".*_cache", ".hypothesis", "__pycache__", "node_modules", "static")
    copy = shutil.copytree(ROOT, tmp_path / "copy", ignore=built)
    requirement = copy
    if shutil.which("git"):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Copy"]):
            run("git", *command, cwd=copy)
        requirement = f"git+{copy.as_uri()}"
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "-q", "--no-compile", "-c", ROOT / "constraints.txt", requirement)
    shutil.rmtree(copy)

    installed = {path.name for path in tmp_path.glob("venv/lib/*/site-packages/*")}
    assert not installed & {"api", "cli", "core", "hdl", "worker", "tests"}
    with serving(tmp_path, command=[tmp_path / "venv/bin/pkbench"]) as server:
        job = server.submit(scheme="pmi-plus", operation="encrypt", set="n20", seeds=1, device="ice40-hx8k")
        assert server.finished(job)["performance"]["latency_us"] > 0
        assert server.http.get("/results?shipped=only&scheme=rainbow").json()["total"] > 0
        page = httpx.get(f"{server.url}/jobs/{job['id']}", headers={"Accept": "text/html"})
        [script] = re.findall(r'<script[^>]* src="([^"]+)"', page.text)
        assert "javascript" in httpx.get(server.url + script).headers["content-type"]
