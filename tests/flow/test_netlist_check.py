"""The circuit that is measured is the one that was checked."""

import re

import pytest

from pkbench_cli.job_facts import job_facts
from pkbench_core.jobs.design_notes import DesignNotes
from pkbench_core.jobs.request import JobRequest
from pkbench_worker.executor import execute
from pkbench_worker.flow.synthesis.netlist_check import SILENT_CYCLES, Coverage, coverage
from tests.support.instances import PROBE, run_job
from tests.support.processes import wait_for
from tests.support.small_core import CORE, INPUTS

TWO_FACED = "`ifdef SYNTHESIS\n assign y = x;\n`else\n assign y = x * x;\n`endif"
# Only the last case tells them apart.
RARELY = f"""
  reg [31:0] sum;
  always @* begin
    sum = x + 32'd7;
    if (x == 32'h{INPUTS[-1]:x}) sum = 0;
    // synthesis translate_off
    sum = x + 32'd7;
    // synthesis translate_on
  end
  assign y = sum;"""


@pytest.mark.parametrize(
    ("body", "answer", "device", "index"),
    [
        (TWO_FACED, lambda x: x * x, "ecp5-85f", 0),
        pytest.param(RARELY, lambda x: x + 7, "ice40-hx8k", 9, marks=pytest.mark.slow),
    ],
    ids=["ifdef", "translate_off"],
)
def test_a_netlist_that_differs_is_a_wrong_result_with_no_figures(own_core, body, answer, device, index):
    job = run_job(own_core(body, answer), **CORE, device=device, seeds=1)
    assert job.failure.kind == "wrong_result"
    assert re.match(
        rf'The netlist differs from the RTL. Case "count {index}" .* in cycle \d+, out_data_o', job.failure.message
    )
    assert (job.netlist_check.passed, job.netlist_check.cases) == (False, index)
    assert job.utilization is job.timing is job.performance is None
    assert job.simulation.passed == 10


def test_it_runs_beside_the_routes_and_its_failure_ends_them(own_core):
    instance = own_core(TWO_FACED, lambda x: x * x)
    job = instance.submit(JobRequest(**CORE, seeds=2))
    for _ in range(2):  # A stage is put back while another test's process makes one of its steps.
        wait_for(lambda: execute(instance, *instance.queue.ready(job.id)))
    check, first_route, _ = instance.queue.ready(job.id)
    claim = instance.queue.claim(first_route)
    wait_for(lambda: execute(instance, check))
    assert not instance.queue.renew(claim, "")
    stages = [(stage.name, stage.status) for stage in instance.jobs.refresh(job).stages[2:]]
    assert stages == [("netlist", "failed"), ("route-1", "skipped"), ("route-2", "skipped")]


def test_turning_it_off_is_recorded(own_core):
    job = run_job(own_core(TWO_FACED, lambda x: x * x), **CORE, until="synthesize", netlist_cycles=0)
    assert (job.status, job.spec.netlist_cycles, job.netlist_check) == ("succeeded", 0, None)
    assert [stage.name for stage in job.stages] == ["simulate", "synthesize"]


def test_a_small_core_is_checked_through_its_whole_run(lasting_instance):
    job = run_job(lasting_instance, **PROBE, until="synthesize")
    last_reply = lasting_instance.artifacts.read(job.artifacts["replies.txt"].sha256).splitlines()[-1]
    assert (job.netlist_check.passed, job.netlist_check.cases, job.netlist_check.total) == (True, 24, 24)
    assert job.netlist_check.cycles > int(last_reply.split()[2], 16)


@pytest.mark.parametrize(("budget", "passed", "cases"), [(3, None, 0), (12, None, 0), (20, True, 1)])
def test_a_prefix_passes_only_with_an_operations_result(lasting_instance, budget, passed, cases):
    job = run_job(lasting_instance, **PROBE, until="synthesize", netlist_cycles=budget)
    assert (job.status, job.netlist_check.passed, job.netlist_check.cases) == ("succeeded", passed, cases)
    if not passed:
        assert job.netlist_check.cycles == budget
        assert f"The netlist is not checked. Only the first {budget} cycles" in job.warnings[0]


def test_every_packet_within_the_budget_is_covered_or_else_a_short_prefix():
    ends = [500, 2_000_000, 4_000_000, 6_000_000]
    assert coverage(ends, 2, 5_000_000) == Coverage(3)
    assert coverage(ends, 2, 1_000_000) == Coverage(2, stop=500 + SILENT_CYCLES)


@pytest.mark.slow
def test_a_fault_is_found_in_a_late_case_of_a_slow_core(own_core, tmp_path):
    instance = own_core(RARELY, keys="overlaps = false\nwatchdog_cycles = 200_000")
    core = tmp_path / "core.v"
    waiting = "    waited <= state == 3 ? waited + 1 : 0;\n    if (rst_i) state <= 0;\n"
    waiting += "    else if (state == 3) state <= waited == 110_000 ? 4 : 3;\n"
    text = core.read_text().replace("    if (rst_i) state <= 0;\n", waiting)
    core.write_text(text.replace("  reg [2:0] state;", "  reg [2:0] state;\n  reg [16:0] waited;"))
    whole, part = (run_job(instance, **CORE, until="synthesize", netlist_cycles=each) for each in (None, 400_000))
    assert (whole.failure.kind, whole.netlist_check.cases) == ("wrong_result", 9)
    assert (part.netlist_check.passed, part.netlist_check.cases, part.netlist_check.total) == (True, 3, 10)
    assert dict(job_facts(part, DesignNotes(published=[])))["Netlist check"].startswith("passed: 3 of 10 cases")


@pytest.mark.slow
@pytest.mark.parametrize("device", ["ecp5-25f", "ice40-hx8k"])
@pytest.mark.parametrize(("writing", "passed"), [("state == 2", True), ("state == 2 || state == 3", False)])
def test_a_word_that_is_read_while_it_is_written_is_noise(own_core, device, writing, passed):
    """Even where the old word and the new are the same."""
    body = f"""
      (* no_rw_check, ram_style = "block" *) reg [15:0] cells[0:255];
      reg [15:0] word;
      reg [7:0] at;
      always @(posedge clk_i) begin
        at <= x[23:16];
        if ({writing}) cells[x[23:16]] <= x[15:0];
        if (state == 3) word <= cells[at];
      end
      assign y = word;"""
    job = run_job(own_core(body, lambda x: x & 0xFFFF), **CORE, device=device, until="synthesize")
    assert (job.simulation.passed, job.netlist_check.passed) == (10, passed)


@pytest.mark.slow
def test_a_netlist_that_cannot_be_replayed_gets_no_figures(own_core):
    unmodelled = """
      SB_MAC16 #(.TOPOUTPUT_SELECT(3), .BOTOUTPUT_SELECT(3)) u_product (.A(x[15:0]), .B(x[31:16]), .O(y));"""
    instance = own_core(unmodelled, lambda x: (x & 0xFFFF) * (x >> 16))
    job = run_job(instance, **CORE, device="ice40-up5k", until="synthesize")
    assert (job.failure.kind, job.netlist_check, job.utilization) == ("tool_error", None, None)
    assert re.search(r"could not be checked: .*SB_MAC16.*--netlist-cycles 0", job.failure.message)
