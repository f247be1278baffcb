"""A team's own core, from outside the checkout: with the commands that docs/ci.md gives."""

import json
import os
import re
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
import yaml

from tests.support import TESTS, environment, open_instance, serving

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("own core")]

BLOCKS = re.findall(r"```\w+\n(.*?)```", (TESTS.parent / "docs/ci.md").read_text(), re.DOTALL)
FIRST_STEPS, _, GITHUB, GITLAB, CURL = BLOCKS
GITHUB_STEPS = [step["run"] for step in yaml.safe_load(GITHUB)["jobs"]["gate"]["steps"] if step.keys() == {"run"}]
GITLAB_SCRIPT = yaml.safe_load(GITLAB)["gate"]["script"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture
def shell(home, tmp_path):
    def run(status, *lines, **variables):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        env = environment(home, designs="") | {"PATH": path} | variables
        done = subprocess.run(["sh", "-ec", "\n".join(lines)], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr * bool(status)

    return run


def add_a_cycle(folder):
    source = folder / "rtl/my_core_core.sv"
    source.write_text(source.read_text().replace("Steps = Bits;", "Steps = Bits + 1;"))


def cycles_failure(junit):
    return ET.parse(junit).find("*/testcase[@name='cycles']/failure").get("message")


def test_the_gate_on_the_runner(shell, tmp_path):
    assert shell(0, FIRST_STEPS).count("Verdict: pass") == 2
    job = json.loads(shell(0, "pkbench run my-core multiply --designs my-core --json"))
    assert (job["simulation"]["cycles"]["mean"], len(job["timing"]["seeds"])) == (39, 3)
    shell(0, *GITHUB_STEPS, GITHUB_STEP_SUMMARY="summary.md")

    add_a_cycle(tmp_path / "my-core")
    shell(1, GITHUB_STEPS[-1], GITHUB_STEP_SUMMARY="summary.md")
    assert "baseline 39, value 40, delta +1 " in cycles_failure(tmp_path / "gate.xml")
    assert "| **cycles** | **39** | **40** | **+1 " in (tmp_path / "summary.md").read_text()


def test_the_gate_through_a_server_with_a_token(shell, home, tmp_path):
    shell(0, "pkbench new my-core", "cp -r my-core unchanged")
    _, token = open_instance(home).tokens.create("ci", "submit")
    with serving(home, designs=tmp_path / "my-core") as server:

        def pipeline(status, branch, commit, script=GITLAB_SCRIPT, token=token):
            names = {"CI_DEFAULT_BRANCH": "main", "CI_COMMIT_REF_NAME": branch, "CI_COMMIT_SHORT_SHA": commit}
            return shell(status, *script, PKBENCH_URL=server.url, PKBENCH_TOKEN=token, **names)

        assert "PKBENCH_TOKEN" in pipeline(2, "main", "a", token="")
        assert "no succeeded result" in pipeline(3, "main", "a")
        pipeline(0, "main", "b")
        pipeline(0, "topic", "c", [CURL])

        add_a_cycle(tmp_path / "my-core")
        pipeline(1, "topic", "d")
        assert "baseline 39, value 40, delta +1 " in cycles_failure(tmp_path / "gate.xml")
        assert re.search(r"cycles +39 +40 +\+1 ", pipeline(1, "topic", "d", [CURL]))

        server.http.headers["Authorization"] = f"Bearer {token}"
        points = server.http.get("/history", params={"scheme": "my-core"}).json()["points"]
        assert [(point["labels"]["commit"], point["cycles"]) for point in points] == [("a", 39), ("b", 39), ("d", 40)]

        elsewhere = ["mkdir other", "mv unchanged other/my-core", "cd other", *GITLAB_SCRIPT]
        assert "the server's copy of my-core differs" in pipeline(2, "topic", "e", elsewhere)


def test_a_folder_needs_only_a_manifest_rtl_and_a_vector_file(shell, tmp_path):
    shell(0, "pkbench new my-core", "pkbench vectors my-core multiply --designs . --cases 5 -o my-core/multiply.rsp")
    run = "pkbench run my-core multiply --designs . --until simulate --json"
    assert "has no model of multiply" in shell(2, "rm my-core/model.py", run)
    job = json.loads(shell(0, "sed -i 's/^# vectors/vectors/' my-core/manifest.toml", run))
    assert (job["simulation"]["workload"], job["simulation"]["passed"]) == ("file", job["simulation"]["cases"])
    assert job["simulation"]["cases"] > 5
