"""`pkbench verify` on a shipped result, and on a module that was only measured."""

import json
import subprocess

import pytest

from pkbench_core.designs.any_module import AnyModule
from tests.support.instances import open_instance, run_job
from tests.support.processes import PKBENCH, environment
from tests.support.stored_results import unit

NOT_FOR_SIMULATION = """module m (input clk, input [7:0] a, output reg [7:0] q);
  always @(posedge clk) q <= q + a;
`ifndef SYNTHESIS
  initial $no_such_task;
`endif
endmodule"""


def verify(home, job, *options):
    done = subprocess.run([*PKBENCH, "verify", job, "--json", *options], env=environment(home), capture_output=True)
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


@pytest.mark.slow
def test_a_check_on_random_inputs_that_gets_no_verdict_again_shows_no_difference(tmp_path):
    (tmp_path / "m.v").write_text(NOT_FOR_SIMULATION)
    (tmp_path / "made").mkdir()
    AnyModule("m", [tmp_path / "m.v"]).write(tmp_path / "made")
    instance = open_instance(tmp_path / "home", designs=tmp_path / "made")
    job = run_job(instance, scheme="module-m", operation="measure", device="ice40-hx8k", until="synthesize")
    assert (job.status, job.figures.netlist) == ("succeeded", "undecided")
    job.netlist_check.passed = True
    (tmp_path / "job.json").write_text(job.model_dump_json())
    status, answer = verify(tmp_path, tmp_path / "job.json", "--designs", tmp_path / "made")
    assert (status, answer["verdict"], answer["differences"]) == (3, "inconclusive", [])
