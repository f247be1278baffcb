"""Cycles without input and output are given only for a core that does not work while words move."""

import pytest

from pkbench_cli.job_facts import job_facts
from pkbench_core.instance import Instance
from pkbench_core.jobs.design_notes import DesignNotes
from tests.support.instances import run_job
from tests.support.small_core import write_files

WORDS, WORK = 8, 40
MANIFEST = """\
name = "summing"

[operations.sum]
number = 1
input.x = { size = 256 }
output.y = { size = 32 }
vectors = "sum.rsp"

[operations.sum.architectures.only]
top = "core"
sources = ["core.v"]
overlaps = false
watchdog_cycles = 50
activities = ["working"]
"""
# It sums the words as they come, and is ready once it has also worked for WORK cycles from `start`.
CORE = """\
module core (
    input wire clk_i, rst_i, in_valid_i, in_last_i, out_ready_i,
    input wire [31:0] in_data_i,
    output wire in_ready_o, out_valid_o, out_last_o, activity_o, activity_start_o,
    output wire [31:0] out_data_o
);
  reg [2:0] state;
  reg [7:0] left;
  reg [31:0] sum;
  wire header = state == 0 && in_valid_i, last = state == 1 && in_valid_i && in_last_i;
  wire answered = state == 2 && out_valid_o && out_ready_i;
  assign {{in_ready_o, out_last_o}} = {{state < 2, state == 3}};
  assign out_valid_o = state >= 2 && (left == 0 || state == 2 && {answers_early});
  assign out_data_o = state == 2 ? sum : 0;
  assign {{activity_o, activity_start_o}} = {{{flag}, 1'b0}};
  always @(posedge clk_i) begin
    if (state < 2 && in_valid_i) sum <= header ? 0 : sum + in_data_i;
    left <= rst_i ? 0 : {start} ? {work} : left - (left != 0);
    if (rst_i || state == 3 && out_valid_o && out_ready_i) state <= 0;
    else if (header || last || answered) state <= state + 1;
  end
endmodule
"""


@pytest.mark.parametrize(
    ("start", "answers_early", "flag", "compute"),
    [
        ("last", 0, "left != 0", WORK),
        ("header", 0, "1'b0", None),
        ("last", 1, "1'b0", None),
        ("last", 0, "state == 1", None),
    ],
    ids=["between the words", "during the input", "during the output", "in step with the words"],
)
def test_a_core_that_works(lasting_instance, tmp_path, start, answers_early, flag, compute):
    core = CORE.format(start=start, answers_early=answers_early, flag=flag, work=WORK)
    cases = "".join(f"x = {f'{word:08x}' * WORDS}\ny = {word * WORDS:x}\n\n" for word in (1, 2, 3))
    write_files(tmp_path, {"manifest.toml": MANIFEST, "core.v": core, "sum.rsp": cases})
    instance = Instance(lasting_instance.settings.model_copy(update={"designs": tmp_path}))
    job = run_job(instance, scheme="summing", operation="sum", until="simulate")
    assert job.failure is None
    assert job.simulation.cycles.min > WORK
    assert (job.simulation.compute_cycles and job.simulation.compute_cycles.mean) == compute
    assert {"Cycles", "Compute cycles", "Interval"} <= dict(job_facts(job, DesignNotes(published=[]))).keys()
