"""Verilog as people write it is read alike by both tools: each core here also passes its netlist check."""

import pytest

from tests.support.instances import run_job
from tests.support.small_core import CORE, cited_line

# One design has them all, which spares a build for each.
OLD_VERILOG = {
    "a_user.v": """
        // Before the file that defines its macro, and with what has no hardware.
        `timescale 1ns / 10ps
        module uses_macro(a, b);
          input [31:0] a;
          output [31:0] b;
          wire [31:0] #2 sum = a + `STEP;
          assign #1 b = sum;
          initial begin $dumpfile("x.vcd"); if (`STEP == 0) $finish; end
          specify (a => b) = 1; endspecify
        endmodule""",
    "keywords.v": """
        `default_nettype none
        module keywords (input wire clk, input wire [31:0] bit, output reg [31:0] do);
          reg [31:0] logic;
          always @(bit) logic = bit + 1;
          always @(posedge clk) do <= #1 logic;
        endmodule""",
    "late.v": """
        module late (a, b);
          parameter N = 0;
          input [31:0] a;
          output [31:0] b;
          assign b = {declared_later[31:1], implicit};
          assign implicit = declared_later[0];
          wire [31:0] declared_later = a + N;
        endmodule""",
    "modern.v": """
        module modern (input logic [31:0] a, output logic [31:0] b);
          `include "consts.v"
          `include "from_the_manifest.vh"
          always_comb b = a + 32'(FROM_BESIDE + FROM_DIRS + `GIVEN);
        endmodule""",
    "habits.v": """
        module habits (input clk, input [31:0] a, output reg [31:0] b);
          reg [31:0] steps [0:3], pair [0:1];
          integer n;
          initial for (n = 0; n < 4; n = n + 1) steps[n] <= 10000 * n;
          always @(posedge clk) begin
            pair[a[0]] <= a;
            if (a == 7) $display("seven at %t", $time);
            if (a == 8) $fatal(1, "eight");
          end
          assert property (@(posedge clk) a == 9 |=> b != 0);
          always @(pair or steps or a) b = pair[a[0]] + steps[2];
        endmodule""",
    "z_macros.v": b"\xef\xbb\xbf// caf\xe9\r\n`define STEP 32'd100\r\n",
}
INCLUDED = {"rtl/consts.v": "localparam FROM_BESIDE = 20;\n", "inc/from_the_manifest.vh": "localparam FROM_DIRS = 300;"}
CHAIN = """
  wire [31:0] p, q, r, s;
  uses_macro u1 (x, p);
  keywords u2 (clk_i, p, q);
  late u3 (q, r);
  defparam u3.N = 5;
`ifdef TURNED_OFF
  not Verilog at all
`endif
  modern u4 (r, s);
  habits u5 (clk_i, s, y);"""


@pytest.mark.slow
def test_old_and_new_verilog_work_side_by_side(own_core):
    files = {f"rtl/{name}": text for name, text in OLD_VERILOG.items()} | INCLUDED
    keys = """include_dirs = ["inc"]
        parameters.k = { min = 1, max = 9, default = 2, help = "" }
        defines = { GIVEN = "${1000 * k}", TURNED_OFF = false }"""
    instance = own_core(CHAIN, lambda x: x + 100 + 1 + 5 + 20 + 300 + 4000 + 20000, files=files, keys=keys)
    job = run_job(instance, **CORE, parameters={"k": 4}, until="synthesize")
    assert job.failure is None
    assert (job.simulation.passed, job.netlist_check.passed) == (10, True)


@pytest.mark.parametrize(
    ("body", "words", "cited"),
    [
        ("wire unused;\nassign y = x + ;", "syntax error", "x + ;"),
        ("wire [3:0] narrow = x;\nassign y = nowhere + 1;", "nowhere", "nowhere"),
        ("absent u (x, y);", "absent", "absent u"),
        ('`include "gone.vh"', "gone.vh", "gone.vh"),
    ],
    ids=["syntax", "after-lint", "module", "include"],
)
def test_the_first_real_error_is_in_the_message(own_core, tmp_path, body, words, cited):
    message = run_job(own_core(body), **CORE, until="simulate").failure.message
    assert words in message
    assert cited in cited_line(tmp_path, f"core.v:{message.split('core.v:')[1].split(':')[0]}")


@pytest.mark.slow
def test_a_latch_is_named_with_its_line(own_core, tmp_path):
    body = "reg [31:0] held;\nalways @* if (state == 2) held = x + 7;\nassign y = held;"
    job = run_job(own_core(body), **CORE, until="synthesize")
    place, _, rest = job.failure.message.partition(": ")
    assert "held" in cited_line(tmp_path, place)
    assert " is a latch" in rest
    assert job.utilization is None
