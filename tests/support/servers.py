"""Real servers on free ports, and clients of them."""

import contextlib
import re
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import httpx

from pkbench_api import parts
from tests.support.instances import open_instance
from tests.support.paths import FROZEN_RESULTS
from tests.support.processes import environment, wait_for

_WITH_FROZEN_RESULTS = f"""
import functools, pathlib, runpy
from pkbench_core.jobs import reference
reference.shipped = functools.partial(reference.shipped, path=pathlib.Path({str(FROZEN_RESULTS)!r}))
runpy.run_module("pkbench_cli", run_name="__main__")
"""
FROZEN_PKBENCH = [sys.executable, "-c", _WITH_FROZEN_RESULTS]
"""The command, as if it shipped the frozen results."""


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    http: httpx.Client
    home: Path

    def submit(self, **request):
        response = self.http.post("/jobs", json=request)
        assert response.status_code == 202, response.text
        return response.json()

    def job(self, job):
        return self.http.get(f"/jobs/{job['id']}").json()

    def finished(self, job):
        return wait_for(lambda: (now := self.job(job))["status"] not in ("queued", "running") and now, 300)


def _address(process, log):
    found = wait_for(lambda: re.search(r"http://\S+:\d+", log.read_text()) or process.poll() is not None, 600)
    assert process.poll() is None, log.read_text()
    return found[0]


@contextlib.contextmanager
def serving(home, command=FROZEN_PKBENCH, **settings):
    """A real `pkbench serve`, on a free port."""
    log = home / "serve.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "serve", "--port", "0"],
            env=environment(home, **settings),
            cwd=home,
            stderr=output,
            # A shell's background job inherits SIGINT as ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    try:
        url = _address(process, log)
        with httpx.Client(base_url=f"{url}/api/v1", timeout=60) as http:
            wait_for(lambda: http.get("/health").json()["status"] == "ok")
            yield Server(process, url, http, home)
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(30)


@contextlib.contextmanager
def api(home, command=FROZEN_PKBENCH, **settings):
    """A client of it, with a token that may submit."""
    _, token = open_instance(home).tokens.create("tests", "submit")
    log, env = home / "api.log", environment(home, broker_url=f"redis+socket://{home}/absent", **settings)
    with log.open("w") as output, subprocess.Popen([*command, "api", "--port", "0"], env=env, stderr=output) as process:
        try:
            url = _address(process, log)
            with httpx.Client(base_url=f"{url}/api/v1", headers=bearer(token), timeout=60) as http:
                yield http
        finally:
            process.kill()


def bearer(token):
    return {"Authorization": f"Bearer {token}".strip()}


def token_of(http):
    return http.headers["authorization"].split()[1]


def origin_of(http):
    return str(http.base_url).removesuffix("/api/v1/")


def refused(response):
    assert response.json().keys() == {"detail", "problems"}
    return response.status_code


def in_parts(http, data, size):
    pieces = (data[start : start + size] for start in range(0, len(data), size))
    return {parts.HEADER: ",".join(http.post("/parts", content=piece).json()["part"] for piece in pieces)}
