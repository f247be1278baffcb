"""`measure` compares a module's netlist with its RTL on random inputs, and parts its area from the shell's."""

import pytest

from pkbench_core.designs.any_module import AnyModule
from pkbench_core.instance import Instance
from tests.support.instances import run_job
from tests.support.small_core import write_files


@pytest.fixture
def measure(lasting_instance, tmp_path):
    def run(text, device="ecp5-25f", **request):
        write_files(tmp_path, {"given/m.sv": text})
        (tmp_path / "made").mkdir(exist_ok=True)
        AnyModule("m", [tmp_path / "given/m.sv"]).write(tmp_path / "made")
        instance = Instance(lasting_instance.settings.model_copy(update={"designs": tmp_path / "made"}))
        return run_job(instance, scheme="module-m", operation="measure", device=device, until="synthesize", **request)

    return run


TWO_FACED = """module m (input clk, rst_n, input [7:0] a, output reg [7:0] total, output [7:0] loose);
  assign loose = a[0] ? a : 'x;
  always @(posedge clk)
    if (!rst_n) total <= 0;
`ifdef SYNTHESIS
    else total <= total + a + (total == 8'd77);
`else
    else total <= total + a;
`endif
endmodule"""


@pytest.mark.slow
def test_a_netlist_that_differs_gets_no_figures(measure):
    job = measure(TWO_FACED)
    assert (job.failure.kind, job.utilization) == ("wrong_result", None)
    assert "On random inputs: in cycle" in job.failure.message
    assert ", total is" in job.failure.message
    assert measure(TWO_FACED, netlist_cycles=0).utilization.core["ff"] == 8


@pytest.mark.slow
def test_an_output_that_depends_on_an_x_is_left_out(measure):
    check = measure(TWO_FACED.replace("SYNTHESIS", "NEVER")).netlist_check
    assert (check.passed, check.cycles, check.stirred) == (True, 20_000, pytest.approx(1, abs=0.2))
    assert check.note.endswith("Left out, since they depend on an x: loose.")


@pytest.mark.slow
def test_it_says_how_little_it_stirred(measure):
    locked = """module m (input clk, input [63:0] word, output reg [63:0] secret);
      always @(posedge clk) if (word == 64'h0123456789abcdef) secret <= {secret[62:0], ~^secret};
    endmodule"""
    check = measure(locked).netlist_check
    assert (check.passed, check.stirred < 0.3) == (True, True)


@pytest.mark.slow
@pytest.mark.parametrize(("device", "luts"), [("ecp5-25f", 0), ("ice40-hx8k", 1025), ("xc7a100t", 0)])
def test_the_core_has_its_own_area_beside_the_shells(measure, device, luts):
    wide = "module m (input clk, input [511:0] d, output reg [511:0] q); always @(posedge clk) q <= d; endmodule"
    use = measure(wide, device, netlist_cycles=0).utilization
    assert (use.ff.used, use.core["ff"], use.shell["ff"]) == (1537, 512, 1025)
    assert use.shell.get("lut4", 0) == luts


@pytest.mark.slow
def test_ports_of_any_type_and_a_memory_that_is_read_without_a_clock(measure):
    job = measure(
        """package p; typedef enum logic [1:0] {A, B, C, D} e; typedef struct {logic [3:0] x; e how;} s; endpackage
        interface link (input logic go); logic [3:0] at, data; modport near(input go, at, output data); endinterface
        module m (input clk, input p::e mode, input p::s given[2], input logic signed [3:0] rows[1:2][2],
                  link.near bus, output p::s taken, output logic [3:0] sums[2]);
          logic [3:0] cells[16];
          always @(posedge clk) if (bus.go) cells[given[1].x] <= given[0].x + mode;
          assign bus.data = cells[bus.at];
          assign taken = given[mode[0]];
          assign sums = '{rows[1][0] + rows[2][1], rows[1][1] - rows[2][0]};
        endmodule"""
    )
    assert job.failure is None, job.failure.message
    assert (job.netlist_check.passed, job.netlist_check.stirred > 0.9) == (True, True), job.netlist_check.note


@pytest.mark.slow
def test_where_there_can_be_no_verdict_it_keeps_its_figures_and_says_so(measure):
    ram = """module m (input clk, we, input [7:0] a, b, input [15:0] d, output reg [15:0] q);
      (* no_rw_check, ram_style = "block" *) reg [15:0] cells[0:255];
      always @(posedge clk) begin if (we) cells[a] <= d; q <= cells[b]; end
    endmodule"""
    job = measure(ram)
    assert (job.status, job.utilization.bram.used, job.netlist_check.passed) == ("succeeded", 1, None)
    assert any("had met on one word" in warning for warning in job.warnings)


@pytest.mark.slow
def test_a_clock_that_reaches_only_primitives_is_found(measure):
    text = """module m (input tick, step, output q);
      wire buffered;
      BUFG u_buffer (.I(tick), .O(buffered));
      FDRE u_bit (.C(buffered), .CE(step), .R(1'b0), .D(!q), .Q(q));
    endmodule"""
    job = measure(text, "xc7a100t")
    assert (job.netlist_check.passed, job.utilization.core["ff"]) == (True, 1)


@pytest.mark.slow
def test_a_stand_in_has_every_kind_of_memory(measure):
    text = """module m (input clk, put, on, clear, input [2:0] a, b, input [69:0] d,
        output reg [69:0] wide, output reg [7:0] cleared, fresh, fixed, output [7:0] direct, output reg [15:0] pair);
      reg [69:0] long_words[0:7];
      reg [7:0] few[0:5], bytes[0:7], rom[0:7];
      reg [2:0] held = 0;
      initial for (int i = 0; i < 8; i++) {long_words[i], bytes[i], rom[i]} = {70'(i) << 63, 8'(i), 8'(37 * i)};
      initial for (int i = 0; i < 6; i++) few[i] = 0;
      always @(posedge clk) begin
        if (put) long_words[a][69:60] <= d[69:60];
        if (on) long_words[b] <= ~d;
        if (on) wide <= long_words[a];
        if (put) bytes[a] <= d[7:0];
        if (put && a < 6) few[a] <= d[15:8];
        fresh <= put && a == b ? d[7:0] : bytes[b];
        pair <= {bytes[{b[2:1], 1'b1}], bytes[{b[2:1], 1'b0}]};
        fixed <= clear ? 8'h5a : on ? rom[a] : fixed;
        held <= b % 6;
      end
      always @(posedge clk, posedge clear) if (clear) cleared <= 8'hc3; else cleared <= bytes[a];
      assign direct = few[held];
    endmodule"""
    check = measure(text, "xc7a100t").netlist_check
    assert (check.passed, "Left out" in check.note) == (True, False)
