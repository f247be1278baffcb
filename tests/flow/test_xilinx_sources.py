"""Sources written for Xilinx's tools: its libraries, its primitives, and IP that has no source."""

import pytest

from tests.support.instances import run_job
from tests.support.small_core import CORE
from tests.support.vhdl import either_ghdl, entity

LIBRARIES = "library UNISIM; use UNISIM.VComponents.all;\nlibrary unimacro; use unimacro.vcomponents.all;\n"
INNER = "inner u (.clk(clk_i), .x(x), .y(y));"
CELLS = """
  buffered : bufg port map (i => clk, o => clock);
  parity : LUT2 generic map (INIT => X"6") port map (O => odd, I0 => x(0), I1 => x(1));
  held : FDSE generic map (INIT => '1') port map (Q => y(31), C => clock, CE => '1', S => '0', D => odd);
  a <= std_logic_vector(resize(unsigned(x(7 downto 0)), 30));
  b <= std_logic_vector(resize(unsigned(x(15 downto 8)), 18));
  d <= std_logic_vector(resize(unsigned(x(23 downto 16)), 25));
  product : DSP48E1
    generic map (USE_DPORT => true, USE_MULT => "MULTIPLY", AREG => 0, ACASCREG => 0, BREG => 0, BCASCREG => 0,
                 DREG => 0, ADREG => 0, INMODEREG => 0, MASK => X"3fffffffffff")
    port map (CLK => clock, A => a, B => b, D => d, P => p, OPMODE => "0000101", INMODE => "00100",
              CEM => '1', CEP => '1', CECTRL => '1', CEALUMODE => '1', CECARRYIN => '1');
  y(30 downto 0) <= p(30 downto 0);
"""
SIGNALS = """signal clock, odd : std_logic;
signal a : std_logic_vector(29 downto 0); signal b : std_logic_vector(17 downto 0);
signal d : std_logic_vector(24 downto 0); signal p : std_logic_vector(47 downto 0);"""
SEALED = (
    "`pragma protect begin_protected\n`pragma protect data_block\nbm90aGluZyBoZXJl\n`pragma protect end_protected\n"
)


def run(own_core, body, *answer, files, device="xc7a100t", until="synthesize", **settings):
    return run_job(
        own_core(body, *answer, files=files, sources=["core.v", *files], **settings), **CORE, device=device, until=until
    )


@either_ghdl()
def test_naming_the_libraries_costs_nothing(own_core, ghdl):
    files = {"inner.vhd": LIBRARIES + entity("inner", "y <= std_logic_vector(unsigned(x) + 7);")}
    job = run(own_core, INNER, files=files, device="ecp5-25f", until="simulate", ghdl=ghdl)
    assert job.failure is None
    assert job.conversion_check.passed


@either_ghdl()
def test_primitives_in_vhdl_give_checked_figures(own_core, ghdl):
    def answer(x):
        return (x ^ x >> 1) % 2 << 31 | (x % 256 + (x >> 16) % 256) * ((x >> 8) % 256)

    files = {"inner.vhd": LIBRARIES + entity("inner", CELLS, declarations=SIGNALS)}
    job = run(own_core, INNER, answer, files=files, ghdl=ghdl)
    assert job.failure is None
    assert (job.netlist_check.passed, job.utilization.dsp.used) == (True, 1)


@pytest.mark.slow
def test_a_primitive_that_synthesis_reads_otherwise_fails_the_check(own_core):
    body = """wire z;
`ifdef SYNTHESIS
  LUT2 #(.INIT(4'h8)) u (.I0(x[0]), .I1(x[1]), .O(z));
`else
  LUT2 #(.INIT(4'h6)) u (.I0(x[0]), .I1(x[1]), .O(z));
`endif
  assign y = {x[31:1], z};"""
    job = run(own_core, body, lambda x: x & ~1 | (x ^ x >> 1) % 2, files={})
    assert (job.failure.kind, job.netlist_check.passed) == ("wrong_result", False)


def in_vhdl(statement, libraries=LIBRARIES):
    return {"inner.vhd": libraries + entity("inner", statement)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "files", "words"),
    [
        ("RAMB18E1 u (.DOADO(y[15:0]));", {}, "There is no model of RAMB18E1"),
        ("xpm_memory_sdpram u (.doutb(y));", {}, "parameterized macros (XPM)"),
        ("blk_mem_gen_0 u (.douta(y));", {}, "holds an array that is written and read on a clock's edge"),
        ("twiddles u (.q(y));", {"ip/twiddles.xci": "<spirit:design/>"}, "twiddles has no source: twiddles.xci"),
        (INNER, {"inner.v": SEALED}, "inner is in no readable source, so it is taken to be encrypted"),
        (INNER, {"inner.vhd": SEALED.replace("pragma ", "")}, "encrypted, as the text at inner.vhd:1 is"),
        (
            INNER,
            {"inner.v": f"module inner (input clk, [31:0] x, output [31:0] y);\nassign y = x;\n{SEALED}endmodule"},
            "inner.v:3: this part of the design is encrypted",
        ),
        (INNER, in_vhdl("\n" + SEALED.replace("pragma ", "") + "y <= x;", ""), "this part of the design is encrypted"),
        (
            INNER,
            {"inner.vhd": entity("inner", "").partition("architecture")[0] + SEALED.replace("pragma ", "")},
            "inner is in no readable source",
        ),
        (INNER, in_vhdl("u : MULT_MACRO port map (P => y);"), "a macro of Xilinx's library unimacro"),
        (
            INNER,
            in_vhdl("u : xpm_fifo_sync port map (dout => y);", "library xpm; use xpm.vcomponents.all;\n"),
            "a FIFO",
        ),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_what_has_no_source_or_model_is_named(own_core, body, files, words):
    job = run(own_core, body, files=files, until="simulate")
    assert job.failure.kind == "tool_error"
    assert words in job.failure.message
