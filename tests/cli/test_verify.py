"""`pkbench verify` on a shipped result."""

import json
import subprocess

import pytest

from tests.support.processes import PKBENCH, environment
from tests.support.stored_results import unit


def verify(home, job):
    done = subprocess.run([*PKBENCH, "verify", job, "--json"], env=environment(home), capture_output=True)
    return done.returncode, json.loads(done.stdout or "null")


@pytest.mark.slow
def test_verify_repeats_a_shipped_result_and_finds_an_altered_figure(tmp_path):
    status, answer = verify(tmp_path, unit().id)
    assert (status, answer["verdict"], answer["differences"]) == (0, "identical", [])
    assert not any(step["cached"] for step in answer["job"]["provenance"]["steps"])

    altered = answer["job"] | {"utilization": None, "netlist_check": None, "timing": None, "performance": None}
    altered["spec"]["until"] = "simulate"
    altered["simulation"]["cycles"]["max"] += 1
    (tmp_path / "job.json").write_text(json.dumps(altered))
    status, answer = verify(tmp_path, tmp_path / "job.json")
    assert (status, [each["field"] for each in answer["differences"]]) == (1, ["simulation.cycles.max"])
    assert verify(tmp_path, "0123") == (2, None)
