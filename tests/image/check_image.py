"""`make test-image`. Pytest collects this file only when it is named, and its tests build on each other in order."""

import json
import os
import re
import subprocess

import httpx
import pytest

from benchmarks.cluster import free_ports
from pkbench_core.targets.devices import DEVICES
from pkbench_core.uploads.contents import read_folder
from tests.support.archives import zipped
from tests.support.cluster_jobs import finished
from tests.support.compose import ROOT, find_engine, project
from tests.support.instances import run_job
from tests.support.processes import wait_for
from tests.support.small_core import CORE, INPUTS, small_core
from tests.support.vhdl import ALL, entity

IMAGE = "localhost/pkbench-test"
MAX_BYTES = 2 * 10**9
PMI = {"scheme": "pmi-plus", "operation": "encrypt", "set": "n20", "seeds": 1}
FIRMWARE = {"scheme": "ceilidh", "operation": "multiply", "set": "p32", "architecture": "type-a", "until": "simulate"}
# Outside the sandbox, a worker may read this file.
CONFINED = """
try:
    open("/secrets/postgres")
except PermissionError:
    MODELS = {}
"""


@pytest.fixture(scope="module")
def engine():
    """It has built the image."""
    found, base = find_engine(), os.environ.get("PYTHON_IMAGE")
    arguments = ["--build-arg", f"PYTHON_IMAGE={base}"] if base else []
    subprocess.run([found, "build", *arguments, "--tag", IMAGE, ROOT], check=True)
    return found


@pytest.fixture(scope="module")
def port():
    return free_ports(1)[0]


@pytest.fixture(scope="module")
def compose(engine, port, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / ".env").write_text(f"PKBENCH_PUBLISH=127.0.0.1:{port}\nPKBENCH_WORKERS=2\n")
    (folder / "pkbench.env").write_text("PKBENCH_CONCURRENCY=1\n")
    servers = {name: image for name in ("postgres", "redis") if (image := os.environ.get(f"{name.upper()}_IMAGE"))}
    with project(engine, folder, dict.fromkeys(("init", "api", "worker"), IMAGE) | servers) as made:
        made.run("up --detach --wait --wait-timeout 600 api worker")
        yield made


@pytest.fixture(scope="module")
def server(compose, port):
    token = compose.output("exec -T api pkbench token create test --scope upload")
    headers = {"Authorization": f"Bearer {token}"}
    with httpx.Client(base_url=f"http://127.0.0.1:{port}/api/v1", headers=headers, timeout=300) as http:
        yield Api(http)


class Api:
    def __init__(self, http):
        self.http = http

    def get(self, path):
        return self.http.get(path).raise_for_status().json()

    def post(self, path, **body):
        response = self.http.post(path, **body)
        assert response.is_success, response.text
        return response.json()

    def succeeded(self, job):
        job = wait_for(lambda: (now := finished(self, job))["finished_at"] and now, 1800)
        assert job["status"] == "succeeded", job["failure"]
        return job

    def everything(self):
        found = {path: self.get(path) for path in ("/jobs?limit=200", "/sweeps", "/gates", "/results")}
        paths = {f"/gates/{gate['id']}" for gate in found["/gates"]["gates"]}
        for job in found["/jobs?limit=200"]["jobs"]:
            paths |= {f"/jobs/{job['id']}/artifacts/{name}" for name in job["artifacts"]}
            paths |= {f"/designs/{job['spec']['upload']}/archive"} if job["spec"]["upload"] else set()
        return found | {path: self.http.get(path).raise_for_status().content for path in paths}


def documented(words):
    """The one command of docs/backup.md that has these words."""
    [line] = re.findall(rf"^.*docker compose.* {words}.*$", (ROOT / "docs/backup.md").read_text(), re.MULTILINE)
    return line


def test_the_size(engine):
    size = int(subprocess.check_output([engine, "image", "inspect", "--format", "{{.Size}}", IMAGE]))
    print(f"The image has {size / 1e9:.2f} GB.")
    assert size <= MAX_BYTES


def test_two_workers_serve_behind_the_first_token(compose, server):
    assert [state["concurrency"] for state in server.get("/health")["worker_states"]] == [1, 1]
    for service in ("api", "worker", "postgres", "redis"):
        assert int(compose.output(f"exec -T {service} id -u")) > 0
    [first] = re.findall(r"pkb_[0-9a-f]{64}", compose.output("logs init"))
    jobs = server.http.base_url.join("jobs")
    assert httpx.get(jobs).status_code == 401
    assert httpx.get(jobs, headers={"Authorization": f"Bearer {first}"}).json()["total"] == 0
    assert "<script" in httpx.get(jobs.join("/")).text


@pytest.mark.parametrize(
    "core", [PMI | {"device": "ice40-hx8k"}, PMI | {"device": "ecp5-25f"}, FIRMWARE], ids=["ice40", "ecp5", "firmware"]
)
def test_a_bundled_core_has_the_figures_that_the_whole_tools_give(server, lasting_instance, core):
    def figures(job):
        found = {name: job[name] for name in ("simulation", "utilization", "netlist_check", "timing", "performance")}
        return found, job["provenance"]["netlist_hash"], job["artifacts"].get("firmware.bin")

    job = server.post("/jobs", json=core)
    expected = json.loads(run_job(lasting_instance, **core).model_dump_json())
    assert figures(server.succeeded(job)) == figures(expected)
    assert "firmware.bin" in expected["artifacts"] if core is FIRMWARE else expected["timing"]


def test_uploaded_vhdl_is_measured_in_the_sandbox_for_every_device(server, lasting_instance, tmp_path):
    files = {"adder.vhd": entity("adder", "y <= std_logic_vector(unsigned(x) + 7);"), "model.py": CONFINED}
    small_core(lasting_instance, tmp_path, "adder u (y, clk_i, x);", files=files, sources=ALL)
    core = CORE | {"upload": server.post("/designs", content=zipped(dict(read_folder(tmp_path))))["upload"]}
    job = server.succeeded(server.post("/jobs", json=core | {"device": "ice40-up5k", "seeds": 1}))
    assert (job["simulation"]["passed"], job["netlist_check"]["passed"]) == (len(INPUTS), True)
    assert job["timing"]["fmax_mhz"]["median"] > 0
    assert job["provenance"]["tools"]["ghdl"].startswith("5.")
    assert job["conversion_check"]["passed"], job["conversion_check"]["note"]

    sweep = server.post("/sweeps", json=core | {"device": list(DEVICES), "until": "synthesize"})
    wait_for(lambda: server.get(f"/sweeps/{sweep['id']}")["status"] != "running", 1800)
    assert server.get(f"/sweeps/{sweep['id']}")["counts"] == {"succeeded": len(DEVICES)}


def test_a_backup_outlives_the_volumes(compose, server):
    gate = server.post("/gates?wait=240", json={"jobs": [PMI | {"until": "simulate"}]})
    server.succeeded(gate["jobs"][0])
    tokens = "exec -T api pkbench token list --json"
    before = server.everything(), compose.output(tokens)
    compose.shell(documented("pkbench backup -"))
    [backup] = compose.folder.glob("*.backup")
    assert backup.stat().st_mode & 0o777 == 0o600

    compose.run("down --volumes --timeout 1")
    assert "Restored" in compose.shell(documented("pkbench restore -"))
    compose.run("up --detach --wait --wait-timeout 600 api worker")
    assert (server.everything(), compose.output(tokens)) == before
    assert server.get("/health")["workers"] == 2
    again = server.succeeded(server.post("/jobs", json=PMI | {"until": "simulate", "cases": 3}))
    assert {step["name"]: step["cached"] for step in again["provenance"]["steps"]}["build"]
