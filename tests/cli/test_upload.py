"""What the commands send of a design, to a server that has a copy of its own."""

import json
import subprocess

import pytest

from tests.support.archives import FILES, MINE, written
from tests.support.processes import PKBENCH, environment
from tests.support.servers import origin_of

pytestmark = pytest.mark.xdist_group("idle")


def pkbench(folder, upload_token, *words):
    env = environment(folder / ".home", designs="", token=upload_token)
    return subprocess.run([*PKBENCH, *words], cwd=folder, env=env, capture_output=True, text=True)


@pytest.mark.parametrize("words", [["run", *MINE.values(), "--designs", "."], ["gate"]], ids=["run", "gate"])
def test_a_changed_model_is_refused_and_leaves_no_job(idle, upload_token, tmp_path, words):
    suite = b'[[jobs]]\nscheme = "mine"\noperation = "apply"\n'
    written(tmp_path, FILES | {"model.py": b"MODELS = {}\n", "gate.toml": suite})
    ran = pkbench(tmp_path, upload_token, *words, "--server", origin_of(idle), "--label", "branch=main")
    assert (ran.returncode, "differs from yours in its Python" in ran.stderr) == (2, True), ran.stderr
    assert idle.get("/jobs?label=branch=main").json()["total"] == 0


def test_a_sweep_sends_the_folder_that_it_is_run_in(idle, upload_token, tmp_path):
    written(tmp_path, FILES | {"manifest.toml": FILES["manifest.toml"].replace(b"min = 8", b"min = 8, choices = [32]")})
    words = ["sweep", *MINE.values(), "--param", "bits=all", "--dry-run", "--json", "--upload"]
    assert json.loads(pkbench(tmp_path, upload_token, *words, "--server", origin_of(idle)).stdout)["jobs"] == 1
    assert idle.post("/sweeps/preview", json=MINE | {"parameters": {"bits": "all"}}).json()["jobs"] == 25
