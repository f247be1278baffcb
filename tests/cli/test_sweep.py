"""`pkbench sweep`, here and through a server."""

import json
import subprocess

import pytest

from tests.support.paths import DESIGNS
from tests.support.processes import PKBENCH, environment

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("server")]


@pytest.mark.parametrize("remote", [False, True])
def test_the_command(server, tmp_path, remote):
    def sweep(*options):
        command = [*PKBENCH, "sweep", "probe", "add", "--until", "simulate", "--cases", "2,3,0", *options]
        command += ["--server", server.url] if remote else []
        return subprocess.run(command, env=environment(tmp_path), capture_output=True, text=True)

    ran = sweep("--json")
    assert ran.returncode == 0, ran.stderr
    assert [(point["cases"], point["status"]) for point in json.loads(ran.stdout)["points"]] == [
        (2, "succeeded"),
        (3, "succeeded"),
    ]
    assert "2 jobs, of which 2 are cached; 1 skipped\nskipped cases=0: " in sweep("--dry-run").stdout
    assert sweep().stdout.split()[:4] == ["Job", "cases", "Status", "Cycles"]
    assert sweep("--seeds", "many").returncode == 2


def test_the_front_of_an_upload_on_the_artix_is_by_lut6_and_cycles(server, tmp_path):
    command = [*PKBENCH, "sweep", "probe", "add", "--device", "xc7a100t", "--param", "wait=3,9", "--json"]
    command += ["--server", server.url, "--designs", DESIGNS / "probe", "--upload"]
    ran = subprocess.run(command, env=environment(tmp_path), capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    found = json.loads(ran.stdout)
    quickest = min(found["points"], key=lambda point: point["cycles"])
    assert (found["front"], quickest["parameters"]["wait"]) == (["lut6", "cycles"], 3)
    assert quickest["id"] in found["contests"][0]["front"]
