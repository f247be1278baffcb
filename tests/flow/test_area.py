"""Where the area goes."""

import threading

import pytest

from pkbench_core.errors import BadRequestError
from pkbench_core.jobs.request import JobRequest
from pkbench_core.records.hardware import Usage, Utilization
from pkbench_core.targets.devices import DEVICES
from pkbench_core.targets.families import FAMILIES, family_of
from pkbench_core.targets.ice40 import Ice40
from pkbench_worker.executor import execute
from tests.support.instances import PROBE, run_job
from tests.support.processes import wait_for
from tests.support.small_core import CORE


@pytest.mark.slow
def test_instances_count_whatever_their_names(own_core):
    body = """
      wire [31:0] sums[0:2];
      assign sums[0] = x;
      for (genvar i = 0; i < 2; i++) begin : steps
        adder #(3 + i) Add (clk_i, sums[i], sums[i+1]);
      end
      assign y = sums[2];
    endmodule
    module adder #(parameter N = 0) (input wire clk, input wire [31:0] a, output wire [31:0] b);
      holder keep (clk, a + N, b);
    endmodule
    module holder (input wire clk, input wire [31:0] d, output wire [31:0] q);
      reg [31:0] r;
      always @(posedge clk) r <= d;
      assign q = r;"""
    modules = run_job(own_core(body), **CORE, until="synthesize").utilization.modules
    assert {module.name: module.ff for module in modules}["steps[*].Add.keep"] == 64


def memory(depth, clearing):
    return f"""
      reg [31:0] words[0:{depth - 1}];
      reg [31:0] r;
      wire [{depth.bit_length() - 2}:0] at = x[{depth.bit_length() - 2}:0];
      {clearing} else if (state == 1) words[at] <= x;
      always @(posedge clk_i) r <= words[at];
      assign y = r + 32'd7;"""


@pytest.mark.parametrize(
    ("clearing", "reason"),
    [
        (
            "always @(posedge clk_i) if (rst_i) for (int i = 0; i < 64; i++) words[i] <= 0;",
            "write ports: a reset that clears every word",
        ),
        ("always @(posedge clk_i) if (rst_i) words <= '{default: 0};", "is reset, read or written as a whole"),
        (
            "always @(posedge clk_i, posedge rst_i) if (rst_i) for (int i = 0; i < 64; i++) words[i] <= 0;",
            "an asynchronous reset",
        ),
    ],
    ids=["loop", "whole", "asynchronous"],
)
@pytest.mark.slow
def test_an_array_with_a_reset_is_a_warning_while_yosys_still_runs(own_core, clearing, reason):
    instance = own_core(memory(64, clearing))
    job = instance.submit(JobRequest(**CORE, until="synthesize"))
    wait_for(lambda: execute(instance, *instance.queue.ready(job.id)))
    synthesis = threading.Thread(target=execute, args=(instance, *instance.queue.ready(job.id)))
    synthesis.start()
    warned = wait_for(lambda: (now := instance.jobs.refresh(job)).warnings and now)
    instance.jobs.cancel(job.id)
    synthesis.join()
    [warning] = instance.jobs.refresh(job).warnings
    assert (warned.stages[1].status, warned.utilization) == ("running", None)
    assert warning.startswith("The memory words (64 x 32 bits) became flip-flops, not block RAM.")
    assert reason in warning


def test_an_unknown_family_is_refused():
    with pytest.raises(BadRequestError, match="unknown name 'gw1n'; allowed: ecp5, ice40, nexus, xc7"):
        family_of(DEVICES["ice40-hx8k"].model_copy(update={"family": "gw1n"}))


@pytest.mark.slow
def test_a_family_without_a_router_ends_at_synthesis(lasting_instance, monkeypatch):
    class Unrouted(Ice40):
        router = None

        def utilization(self, cells, packed):
            used = {"lut4": cells["SB_LUT4"], "ff": cells["SB_DFF"] + cells["SB_DFFE"], "bram": 0, "dsp": 0}
            return Utilization(**{name: Usage(used=count, available=10_000) for name, count in used.items()})

    monkeypatch.setitem(FAMILIES, "ice40", Unrouted())
    request = PROBE | {"device": "ice40-hx8k"}
    with pytest.raises(BadRequestError, match="until: ice40-hx8k has no router"):
        run_job(lasting_instance, **request)
    job = run_job(lasting_instance, **request, until="synthesize")
    assert (job.netlist_check.passed, job.utilization.lut4.available) == (True, 10_000)
    assert "pack" not in {step.name for step in job.provenance.steps}
