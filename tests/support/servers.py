"""Real servers on free ports, and clients of them."""

import contextlib
import re
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import httpx

from pkbench_api import parts
from tests.support.instances import open_instance
from tests.support.processes import PKBENCH, environment, wait_for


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


@contextlib.contextmanager
def serving(home, command=PKBENCH, **settings):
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
        found = wait_for(lambda: re.search(r"http://\S+:\d+", log.read_text()) or process.poll() is not None, 600)
        assert process.poll() is None, log.read_text()
        with httpx.Client(base_url=f"{found[0]}/api/v1", timeout=60) as http:
            wait_for(lambda: http.get("/health").json()["status"] == "ok")
            yield Server(process, found[0], http, home)
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(30)


@contextlib.contextmanager
def api(home, command=PKBENCH, **settings):
    """A client of it, with a token that may submit."""
    _, token = open_instance(home).tokens.create("tests", "submit")
    log, env = home / "api.log", environment(home, broker_url=f"redis+socket://{home}/absent", **settings)
    with log.open("w") as output, subprocess.Popen([*command, "api", "--port", "0"], env=env, stderr=output) as process:
        try:
            [url] = wait_for(lambda: re.findall(r"http://127.0.0.1:\d+", log.read_text()))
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
