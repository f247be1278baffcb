"""The Artix-7, which is only synthesized, and the Nexus, whose router is fetched on first use."""

import pytest

from pkbench_core.errors import BadRequestError
from pkbench_core.records.figures import Figures
from tests.support.instances import PROBE, run_job
from tests.support.small_core import CORE

pytestmark = pytest.mark.slow

ARTIX, NEXUS = CORE | {"device": "xc7a100t"}, CORE | {"device": "lifcl-40", "seeds": 1}
FROM_A_RAM = """
  reg [15:0] words[0:1023];
  reg [15:0] r;
  always @(posedge clk_i) if (state == 1) words[x[9:0]] <= x[15:0];
  always @(posedge clk_i) if (state != 1) r <= words[x[9:0]];
  assign y = r * x[31:16];"""


def product(x):
    return (x & 0xFFFF) * (x >> 16)


def chain(length):
    def answer(x):
        value = x & 0xFFFF
        for _ in range(length):
            value = value * (x >> 16) >> 8 & 0xFFFF
        return value

    products = "".join(f"wire [31:0] p{i + 1} = p{i}[23:8] * x[31:16];\n" for i in range(length))
    return f"wire [31:0] p0 = x << 8;\n{products}assign y = {{16'd0, p{length}[23:8]}};", answer


def test_a_job_on_the_artix_ends_at_synthesis_with_its_own_area(own_core):
    instance = own_core(FROM_A_RAM, product)
    job = run_job(instance, **ARTIX)
    assert (job.failure, job.spec.until, job.timing, job.performance) == (None, "synthesize", None, None)
    use = job.utilization
    assert (use.lut4, use.lut6.available, use.bram.used, use.dsp.used) == (None, 63_400, 1, 1)
    assert 35 <= use.lut6.used == Figures.of(job).lut6 < 300
    assert (job.netlist_check.passed, job.netlist_check.mapped) == (True, False)
    assert "before its RAMs, multipliers and LUTs were mapped" in job.netlist_check.note
    with pytest.raises(BadRequestError, match="until: xc7a100t has no router"):
        run_job(instance, **ARTIX, until="route")


@pytest.mark.parametrize("request_", [ARTIX, NEXUS], ids=["artix", "nexus"])
def test_what_synthesis_reads_otherwise_is_caught(own_core, request_):
    body = "`ifdef SYNTHESIS\n assign y = x + 32'd8;\n`else\n assign y = x + 32'd7;\n`endif"
    job = run_job(own_core(body), **request_, until="synthesize")
    assert (job.failure.kind, job.netlist_check.passed, job.utilization) == ("wrong_result", False, None)


def test_a_latch_is_named_on_the_artix(own_core):
    job = run_job(own_core("reg [31:0] r;\n always @* if (state == 2) r = x + 32'd7;\n assign y = r;"), **ARTIX)
    assert (job.failure.kind, job.utilization) == ("tool_error", None)
    assert "r is a latch" in job.failure.message


def test_too_many_multipliers_do_not_fit_the_artix(own_core):
    body, answer = chain(241)
    job = run_job(own_core(body, answer), **ARTIX, netlist_cycles=0)
    assert (job.failure.kind, job.failure.exceeded["dsp"].used) == ("does_not_fit", 241)


def test_on_the_nexus_each_multiplier_of_a_chain_is_timed(own_core):
    jobs = [run_job(own_core(*chain(length)), **NEXUS) for length in (1, 4)]
    assert [job.utilization.dsp.used for job in jobs] == [1, 4]
    one, four = (sum(step.delay_ns for step in job.timing.critical_path if step.block == "dsp") for job in jobs)
    assert one > 1.5
    assert four > 3.5 * one
    assert jobs[1].timing.fmax_mhz.median < 1000 / four


def test_on_the_nexus_a_path_from_a_ram_through_a_multiplier_is_timed(own_core):
    job = run_job(own_core(FROM_A_RAM, product), **NEXUS, strategy="registered-static")
    assert (job.netlist_check.passed, job.utilization.bram.used) == (True, 1)
    first, *others = (step for step in job.timing.critical_path if step.kind != "skew")
    assert (first.kind, first.block, first.delay_ns > 1) == ("clock_to_out", "bram", True)
    assert "dsp" in {step.block for step in others}


def test_on_the_nexus_a_slower_grade_is_slower_and_a_second_clock_is_named(own_core, lasting_instance):
    slow, fast = (run_job(lasting_instance, **PROBE, device="lifcl-40", seeds=1, speed_grade=grade) for grade in (7, 9))
    assert slow.timing.fmax_mhz.median < fast.timing.fmax_mhz.median
    job = run_job(own_core("reg [31:0] r;\n always @(posedge state[1]) r <= x + 32'd7;\n assign y = r;"), **NEXUS)
    assert "clocked by state[1]." in job.failure.message
