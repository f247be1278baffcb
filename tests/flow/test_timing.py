"""An Fmax covers every path, and its critical path leads to the source."""

import pytest

from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.designs.design import Design
from pkbench_core.records.hardware import PathSegment
from pkbench_worker.flow.synthesis.hierarchy import Hierarchy
from tests.support.instances import run_job
from tests.support.small_core import CORE, cited_line

pytestmark = pytest.mark.slow

SMALL = CORE | {"device": "ecp5-25f", "seeds": 1}


@pytest.mark.parametrize(("clock", "named"), [("state[1]", "state[1]"), ("gated", "gated")], ids=["derived", "gated"])
def test_a_second_clock_is_named_and_leaves_no_fmax(own_core, clock, named):
    body = f"""
      reg [31:0] r;
      reg enable;
      always @(negedge clk_i) enable <= state == 2;
      wire gated = clk_i & enable;
      always @(posedge {clock}) r <= x + 32'd7;
      assign y = r;"""
    job = run_job(own_core(body), **SMALL)
    assert (job.failure.kind, job.timing, job.performance) == ("tool_error", None, None)
    assert f"clocked by {named}." in job.failure.message
    assert job.netlist_check.passed


def test_a_path_from_a_falling_edge_has_half_a_cycle(own_core):
    body = "reg [31:0] r;\n always @(negedge clk_i) r <= x + 32'd7;\n assign y = r;"
    timing = run_job(own_core(body), **SMALL).timing
    assert 500 / sum(step.delay_ns for step in timing.critical_path) == pytest.approx(timing.fmax_mhz.median, rel=0.01)


def test_a_chain_of_multipliers_on_the_up5k_is_timed(own_core):
    def answer(x):
        value = x & 0xFFFF
        for _ in range(3):
            value = value * (x >> 16) >> 8 & 0xFFFF
        return value

    body = """
      wire [31:0] p1 = x[15:0] * x[31:16], p2 = p1[23:8] * x[31:16], p3 = p2[23:8] * x[31:16];
      assign y = {16'd0, p3[23:8]};"""
    job = run_job(own_core(body, answer), **SMALL | {"device": "ice40-up5k"})
    # The data sheet gives one hard multiplier 9 ns.
    assert job.timing.fmax_mhz.median < 1000 / 27
    assert (job.utilization.dsp.used, job.timing.lower_bound) == (0, False)


RAM = """
  reg [31:0] words[0:255];
  reg [31:0] r;
  always @(posedge clk_i) if (state == 1) words[x[7:0]] <= x;
  always @(posedge clk_i) if (state != 1) r <= words[x[7:0]];
  assign y = r + 32'd7;"""
PRODUCT = """
  wire [31:0] product = x[15:0] * x[31:16];
  assign y = product;"""


@pytest.mark.parametrize(
    ("options", "body", "answer", "block", "words"),
    [
        ({}, RAM, lambda x: x + 7, "bram", "reg [31:0] words"),
        ({"device": "ice40-hx8k"}, RAM, lambda x: x + 7, "bram", "reg [31:0] words"),
        # The default strategy gives the multiplier its own registers, which take it off the path.
        ({"strategy": "narrow"}, PRODUCT, lambda x: (x & 0xFFFF) * (x >> 16), "dsp", "x[15:0] * x[31:16]"),
    ],
    ids=["ecp5 ram", "ice40 ram", "ecp5 multiplier"],
)
def test_a_hard_block_on_the_path_has_its_line(own_core, tmp_path, options, body, answer, block, words):
    timing = run_job(own_core(body, answer), **SMALL | options).timing
    slowest = max(timing.critical_path, key=lambda step: step.delay_ns * (step.kind != "routing"))
    assert (slowest.block, timing.lower_bound) == (block, False)
    assert words in cited_line(tmp_path, slowest.source)


def test_a_path_within_the_port_is_a_lower_bound(lasting_instance):
    job = run_job(lasting_instance, scheme="rainbow", operation="multiply", set="n8", device="ice40-hx8k", seeds=1)
    assert job.timing.critical_path[-1].name.startswith("u_port.")
    assert job.timing.lower_bound


@pytest.mark.parametrize(
    ("names", "outside"),
    [
        (["inputs_q[3]", "u_dut.in_last_i", "$nextpnr_ICESTORM_LC_0", "u_port.u_port.u_port.state_q"], True),
        (["u_port.u_port.u_port.state_q", "u_multiplier.product_o", "u_port.u_port.u_port.state_q"], False),
        (["u_port.u_port.u_port.request_q", "u_port.result_q"], False),
        (["inputs_q", "outputs_q"], False),
        (["$abc$123"], False),
    ],
)
def test_the_cores_logic_counts_whatever_its_cells_are_named_after(names, outside):
    scheme = Catalogue().get("rainbow")
    hierarchy = Hierarchy.of(Design(scheme, "multiply", "paper", scheme.manifest.sets["n8"]))
    path = [PathSegment(kind="logic", delay_ns=1, name=name) for name in names]
    assert hierarchy.is_outside_the_datapath(path) == outside
