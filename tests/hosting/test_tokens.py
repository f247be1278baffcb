"""Tokens on PostgreSQL, and what only a token may do there."""

import signal
import subprocess

import pytest

from pkbench_core.uploads.contents import read_folder
from tests.support.archives import zipped
from tests.support.cluster_jobs import assert_right
from tests.support.instances import PROBE
from tests.support.paths import DESIGNS
from tests.support.processes import PKBENCH
from tests.support.servers import bearer

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]


def token(composed, *words):
    command = [*PKBENCH, "token", *words]
    return subprocess.run(command, env=composed.environment("api"), capture_output=True, text=True, check=True).stdout


def test_a_token_from_its_first_upload_to_its_revocation(composed):
    http, own = composed.http, bearer(token(composed, "create", "pipeline", "--scope", "upload"))
    files = dict(read_folder(DESIGNS / "probe"))
    assert http.post("/designs", content=zipped(files)).status_code == 403
    upload, other = (
        http.post("/designs", content=zipped(each), headers=own).raise_for_status().json()["upload"]
        for each in (files, files | {"README.md": b"Another upload of the same core."})
    )

    def submit(digest):
        request = PROBE | {"until": "simulate", "upload": digest}
        return http.post("/jobs", json=request, headers=own).raise_for_status().json()

    first = assert_right(composed, submit(upload))
    again = submit(upload)
    assert (again["status"], again["simulation"]) == ("succeeded", first["simulation"])

    composed.processes["worker"].send_signal(signal.SIGSTOP)
    try:
        waiting = submit(other)
        assert waiting["status"] == "queued"
        with http.stream("GET", f"/jobs/{waiting['id']}/events", headers=own, timeout=14) as stream:
            lines = stream.iter_lines()
            assert next(lines) == "event: job"
            token(composed, "revoke", "pipeline")
            assert "event: job" not in list(lines)
        assert http.post(f"/jobs/{waiting['id']}/cancel").json()["status"] == "cancelled"
    finally:
        composed.processes["worker"].send_signal(signal.SIGCONT)
        composed.await_api("worker")
    assert http.get("/jobs", headers=own).status_code == 401
