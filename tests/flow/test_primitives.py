"""A design may instantiate the cells of its own family."""

import pytest

from tests.support.instances import run_job
from tests.support.small_core import CORE


def pins(prefix, signal, bits):
    return ", ".join(f".{prefix}{bit}({signal}[{bit}])" for bit in range(bits))


LUT = "LUT4 #(.INIT(16'h6666)) u_lut (.A(x[0]), .B(x[1]), .C(1'b0), .D(1'b0), .Z(z));"
ECP5 = f"""
  wire z, early, q;
  wire [17:0] a = x[17:0], b = x[31:14], read;
  wire [13:0] at = {{x[9:0], 4'b0011}};
  wire [35:0] product;
  {LUT}
  FD1S3AX u_ff (.CK(clk_i), .D(z), .Q(early));
  TRELLIS_FF u_next (.CLK(clk_i), .LSR(1'b0), .DI(early), .Q(q));
  MULT18X18D u_mult ({pins("A", "a", 18)}, {pins("B", "b", 18)}, {pins("P", "product", 36)},
      .SIGNEDA(1'b0), .SIGNEDB(1'b0), .SOURCEA(1'b0), .SOURCEB(1'b0));
  DP16KD u_ram (.CLKA(clk_i), .CEA(1'b1), .OCEA(1'b1), .WEA(state == 1), .RSTA(1'b0), {pins("ADA", "at", 14)},
      {pins("DIA", "b", 18)}, .CSA0(1'b0), .CSA1(1'b0), .CSA2(1'b0), .CSB0(1'b0), .CSB1(1'b0), .CSB2(1'b0),
      .CLKB(clk_i), .CEB(state == 3), .OCEB(1'b1), .WEB(1'b0), .RSTB(1'b0), {pins("ADB", "at", 14)},
      {pins("DOB", "read", 18)});
  assign y = product[31:0] + read + q;"""
ICE40 = """
  wire z, q;
  wire [15:0] read;
  SB_LUT4 #(.LUT_INIT(16'h6666)) u_lut (.I0(x[0]), .I1(x[1]), .I2(1'b0), .I3(1'b0), .O(z));
  SB_DFF u_ff (.C(clk_i), .D(z), .Q(q));
  SB_RAM40_4K u_ram (.WCLK(clk_i), .WCLKE(state == 1), .WE(1'b1), .WADDR({3'b0, x[7:0]}), .MASK(16'b0),
      .WDATA(x[31:16]), .RCLK(clk_i), .RCLKE(state == 3), .RE(1'b1), .RADDR({3'b0, x[7:0]}), .RDATA(read));
  assign y = read + q;"""


def parity(x):
    return (x ^ x >> 1) % 2


@pytest.mark.parametrize(
    ("device", "body", "answer", "blocks"),
    [
        ("ecp5-85f", ECP5, lambda x: x % 2**18 * (x >> 14) + (x >> 14) + parity(x), (1, 1)),
        ("ice40-hx8k", ICE40, lambda x: (x >> 16) + parity(x), (1, 0)),
    ],
    ids=["ecp5", "ice40"],
)
@pytest.mark.slow
def test_a_familys_own_cells_are_simulated_and_measured(own_core, device, body, answer, blocks):
    job = run_job(own_core(body, answer), **CORE, device=device, until="synthesize")
    assert job.failure is None
    assert job.netlist_check.passed
    assert (job.utilization.bram.used, job.utilization.dsp.used) == blocks


@pytest.mark.parametrize(
    ("device", "body", "words"),
    [
        ("ice40-hx8k", f"wire z; {LUT}", "LUT4 is a primitive of the ECP5 and of"),
        ("ecp5-85f", "DSP48E1 u ();", "DSP48E1 is a primitive of AMD's (Xilinx) FPGAs, and ecp5-85f has none"),
        ("ecp5-85f", "EHXPLLL u ();", "There is no model of EHXPLLL"),
    ],
)
def test_another_cell_is_explained(own_core, device, body, words):
    job = run_job(own_core(body), **CORE, device=device, until="simulate")
    assert job.failure.kind == "tool_error"
    assert words in job.failure.message
