"""The models of the FPGAs' cells, judged by Verilator: what Yosys makes of a core must behave as the core does."""

import subprocess

import pytest

from pkbench_core.netlist import ecp5
from pkbench_core.netlist.clocks import other_clocks
from pkbench_core.netlist.errors import NotModelledError
from pkbench_worker.flow.synthesis.replay import Difference
from tests.support.netlists import FAMILIES, PACKETS, cells, netlist_flow

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cell_models")]

RAM = """
module simple #(parameter int W = 1, A = 1, Lane = W) (input logic clk_i, input logic [31:0] x, output logic [31:0] y);
  (* no_rw_check, ram_style = "block" *) logic [W-1:0] cells[2**A];
  logic [W-1:0] word;
  wire  [W-1:0] data = W'({x[7:0], x} >> 3);
  always_ff @(posedge clk_i) begin
    for (int i = 0; i < W / Lane; i++) if (x[28+i]) cells[x[A-1:0]][i*Lane+:Lane] <= data[i*Lane+:Lane];
    if (x[27]) word <= cells[{x[26-:A-1], !x[0]}];
  end
  assign y = 32'(word) ^ 32'(word >> 32);
endmodule
"""

BLOCKS = """
module core (input logic clk_i, rst_i, input logic [31:0] x, output logic [31:0] y);
  logic [31:0] part[9];
  simple #(2, 11) u_2 (clk_i, x, part[0]);
  simple #(4, 10) u_4 (clk_i, x, part[1]);
  simple #(8, 9) u_8 (clk_i, x, part[2]);
  simple #(16, 8, 4) u_16 (clk_i, x, part[8]);

  (* rom_style = "block" *) logic [15:0] rom[256];
  logic [15:0] entry, late_entry;
  initial for (int i = 0; i < 256; i++) rom[i] = 16'(i * i * 40503 + 7);
  always_ff @(posedge clk_i) entry <= rom[x[7:0]];

  logic [3:0] small_ram[16];
  always_ff @(posedge clk_i) if (x[8]) small_ram[x[3:0]] <= x[7:4];
  assign part[3] = {late_entry, 12'b0, small_ram[x[12:9]]};

  logic [11:0] product, late_product;
  assign product = x[5:0] * x[11:6];
`ifdef ABSORBED  // The test turns on the blocks' own registers in their place.
  assign {late_entry, late_product} = {entry, product};
`else
  logic [11:0] products[2];
  always_ff @(posedge clk_i) begin
    late_entry <= entry;
    {late_product, products[1], products[0]} <= {products[1], products[0], product};
  end
`endif
  wire signed [11:0] signed_product = $signed(x[17:12]) * $signed(x[23:18]);
  assign part[4] = {8'b0, late_product, signed_product};
  assign part[5] = {31'(x[15:0] - x[31:16]), x[15:4] < x[27:16]};
  assign part[6] = 32'(x[x[31:27]]);

  logic [3:0] started = 4'b1010, set, cleared;
  always_ff @(posedge clk_i) begin
    if (!rst_i && x[0]) started <= started + 1;
    if (x[1] || rst_i) set <= '1; else if (!x[2]) set <= x[7:4];
    if (x[3]) cleared <= x[4] ? '0 : x[11:8];
  end
  assign part[7] = {20'b0, started, set, cleared};

  always_comb begin
    y = 0;
    for (int i = 0; i < 9; i++) y ^= part[i];
  end
endmodule
"""

CLOCKS = """
module core (input logic clk_i, rst_i, input logic [31:0] x, output logic [31:0] y);
  logic [1:0] count;
  logic [3:0] cleared, set, falling, derived, gated, word;
  logic pulse, open;
  always_ff @(posedge clk_i) {count, pulse} <= {rst_i ? 2'd0 : count + 2'd1, rst_i || x[31:30] == 0};
  always_ff @(posedge clk_i or posedge pulse) if (pulse) cleared <= '0; else if (x[0]) cleared <= cleared + x[4:1];
  always_ff @(posedge clk_i or posedge pulse) if (pulse) set <= '1; else set <= set ^ x[8:5];
  always_ff @(negedge clk_i) {open, falling} <= {x[9], x[13:10] ^ set};
  always_ff @(posedge count[1]) derived <= x[17:14];
  wire gated_clock = clk_i & open;
  always_ff @(posedge gated_clock) gated <= x[21:18];

  (* ram_style = "block" *) logic [3:0] cells[256];
  always_ff @(posedge clk_i) cells[x[7:0]] <= x[25:22];
  always_ff @(negedge clk_i) word <= cells[x[15:8]];
  assign y = {8'b0, cleared, set, falling, derived, gated, word};
endmodule
"""

ECP5_RAMS = """
// Each port reads in its own way while it writes.
module dual #(parameter bit Through = 0) (input logic clk_i, input logic [31:0] x, output logic [31:0] y);
  (* no_rw_check, ram_style = "block" *) logic [8:0] cells[2048];
  logic [8:0] a_word, b_word;
  wire [10:0] a = x[10:0], b = {x[20:11], !x[0]};
  always_ff @(posedge clk_i) begin
    if (x[31]) cells[a] <= x[28:20];
    if (!Through) a_word <= x[21] && x[22] && !x[31] ? 0 : cells[a];
    else a_word <= x[31] ? x[28:20] : cells[a];
  end
  always_ff @(posedge clk_i) begin
    if (x[30]) cells[b] <= x[12:4];
    else b_word <= cells[b];
  end
  assign y = {14'b0, a_word, b_word};
endmodule

module core (input logic clk_i, rst_i, input logic [31:0] x, output logic [31:0] y);
  logic [31:0] old, through, narrow, masked, wide;
  dual #(0) u_old (clk_i, x, old);
  dual #(1) u_through (clk_i, x, through);
  simple #(1, 14) u_narrow (clk_i, x, narrow);
  simple #(18, 10, 9) u_masked (clk_i, x, masked);
  simple #(36, 8, 9) u_wide (clk_i, x, wide);
  assign y = old ^ through << 14 ^ narrow ^ masked ^ wide;
endmodule
"""

CORES = {"blocks": RAM + BLOCKS, "clocks": CLOCKS, "ecp5_rams": RAM + ECP5_RAMS}


@pytest.fixture(scope="module")
def flow(lasting_instance, tmp_path_factory):
    plain = netlist_flow(lasting_instance, tmp_path_factory.mktemp("cells"), CORES)

    def build(core, family):
        netlist, replay = plain(core, family)
        if (core, family) == ("blocks", "ecp5"):
            absorb_registers(netlist)
        return netlist, replay

    return build


def values(netlist, kind, *parameters):
    return {cell["parameters"].get(name) for cell in cells(netlist, kind) for name in parameters}


def absorb_registers(netlist):
    (rom,) = cells(netlist, "DP16KD", "rom")
    rom["parameters"] |= {"REGMODE_A": "OUTREG", "REGMODE_B": "OUTREG"}
    (unsigned,) = (cell for cell in cells(netlist, "MULT18X18D") if cell["connections"]["SIGNEDA"] == ["0"])
    unsigned["parameters"] |= {f"REG_{name}_CLK": "CLK0" for name in ("INPUTA", "INPUTB", "PIPELINE", "OUTPUT")}
    unsigned["connections"] |= {"CLK0": netlist["ports"]["clk_i"]["bits"], "CE0": ["1"], "RST0": ["0"]}


@pytest.mark.parametrize(
    ("core", "family", "kinds"),
    [
        ("blocks", "ecp5", set(ecp5.MODELS)),
        ("blocks", "ice40", {"SB_LUT4", "SB_CARRY", "SB_DFF", "SB_DFFE", "SB_DFFESR", "SB_DFFESS", "SB_RAM40_4K"}),
        ("clocks", "ecp5", {"TRELLIS_FF", "DP16KD"}),
        ("clocks", "ice40", {"SB_DFFN", "SB_DFFER", "SB_DFFS", "SB_RAM40_4KNR"}),
        ("ecp5_rams", "ecp5", {"DP16KD"}),
    ],
)
def test_a_netlist_agrees_with_its_rtl(flow, core, family, kinds):
    netlist, replay = flow(core, family)
    assert kinds <= {cell["type"] for cell in netlist["cells"].values()}
    result = replay(netlist)
    assert result["difference"] is None
    assert result["stirred"] > result["signals"] // 2
    assert result["cycles"] > 50 * PACKETS


def test_the_cores_use_every_mode_of_the_rams(flow):
    blocks, ecp5_rams = flow("blocks", "ecp5")[0], flow("ecp5_rams", "ecp5")[0]
    widths = values(blocks, "DP16KD", "DATA_WIDTH_A") | values(ecp5_rams, "DP16KD", "DATA_WIDTH_A")
    assert {int(width, 2) for width in widths} == {1, 2, 4, 9, 18, 36}
    assert values(ecp5_rams, "DP16KD", "WRITEMODE_A", "WRITEMODE_B") >= {"NORMAL", "WRITETHROUGH", "READBEFOREWRITE"}
    assert values(flow("blocks", "ice40")[0], "SB_RAM40_4K", "READ_MODE") == {"00", "01", "10", "11"}


@pytest.mark.parametrize("family", FAMILIES)
def test_other_clocks_are_named(flow, family):
    pins = FAMILIES[family].CLOCK_PINS
    assert other_clocks(flow("clocks", family)[0], pins) == ["count[1]", "gated_clock"]
    assert other_clocks(flow("blocks", family)[0], pins) == []


@pytest.mark.parametrize(
    ("core", "family", "kind", "parameters"),
    [
        ("blocks", "ecp5", "TRELLIS_DPR16X4", {"WREMUX": "INV"}),
        ("blocks", "ecp5", "DP16KD", {"REGMODE_A": "NOREG", "REGMODE_B": "NOREG"}),
        ("blocks", "ecp5", "MULT18X18D", {"REG_PIPELINE_CLK": "NONE"}),
        ("blocks", "ice40", "SB_RAM40_4K", {"READ_MODE": "00"}),
        ("clocks", "ecp5", "TRELLIS_FF", {"SRMODE": "LSR_OVER_CE"}),
        ("ecp5_rams", "ecp5", "DP16KD", {"WRITEMODE_A": "NORMAL", "WRITEMODE_B": "NORMAL"}),
    ],
)
def test_a_changed_mode_differs(flow, core, family, kind, parameters):
    netlist, replay = flow(core, family)
    for cell in cells(netlist, kind):
        cell["parameters"] |= parameters
    result = replay(netlist)
    assert Difference(**result["difference"]).describe(None).startswith(f"in cycle {result['cycles'] - 1}, out_data_o")


def test_a_changed_lut_differs(flow):
    netlist, replay = flow("clocks", "ice40")
    ready = netlist["netnames"]["outputs_d"]["bits"][32]
    (lut,) = (cell for cell in cells(netlist, "SB_LUT4") if cell["connections"]["O"] == [ready])
    lut["parameters"]["LUT_INIT"] = f"{int(lut['parameters']['LUT_INIT'], 2) ^ 1:016b}"
    assert (
        Difference(**replay(netlist)["difference"]).describe(None)
        == "in cycle 0, in_ready_o is 1 in the RTL and 0 in the netlist"
    )


@pytest.mark.parametrize(
    ("family", "kind", "part", "change", "words"),
    [
        ("ecp5", "LUT4", None, {"type": "ALU54B"}, "is a ALU54B, which is not"),
        ("ecp5", "LUT4", "parameters", {"SPEED": "HIGH"}, "LUT4 with SPEED = HIGH"),
        ("ecp5", "LUT4", "connections", {"E": [2]}, "LUT4 with E in use"),
        ("ecp5", "TRELLIS_FF", "parameters", {"LSRMODE": "PRLD"}, "LSRMODE = PRLD"),
        ("ecp5", "DP16KD", "parameters", {"DATA_WIDTH_A": "11"}, "DATA_WIDTH_A = 3"),
        ("ecp5", "DP16KD", "parameters", {"CSDECODE_B": "0b001"}, "CSDECODE_B = 0b001"),
        ("ecp5", "MULT18X18D", "parameters", {"MULT_BYPASS": "ENABLED"}, "MULT_BYPASS = ENABLED"),
        ("ecp5", "MULT18X18D", "connections", {"SOURCEA": ["1"]}, "SOURCEA in use"),
        ("ice40", "SB_RAM40_4K", "parameters", {"INIT_FILE": "table.hex"}, "INIT_FILE = table.hex"),
    ],
)
def test_what_has_no_model_is_refused(flow, family, kind, part, change, words):
    netlist, replay = flow("blocks", family)
    name, cell = next(item for item in netlist["cells"].items() if item[1]["type"] == kind)
    (cell[part] if part else cell).update(change)
    with pytest.raises(NotModelledError, match=words) as refusal:
        replay(netlist)
    assert name in str(refusal.value)


@pytest.mark.parametrize(
    ("source", "words"),
    [("u_dut.u_core.gated_clock", "loop, such as a latch, runs through gated_clock"), ("shift_q", "merged the shell")],
)
def test_what_cannot_be_replayed_is_refused(flow, source, words):
    netlist, replay = flow("clocks", "ice40")
    gated_clock = netlist["netnames"]["u_dut.u_core.gated_clock"]["bits"]
    (lut,) = (cell for cell in cells(netlist, "SB_LUT4") if cell["connections"]["O"] == gated_clock)
    lut["parameters"]["LUT_INIT"] = f"{0x6996:016b}"
    lut["connections"]["I0"] = netlist["netnames"][source]["bits"]
    with pytest.raises(NotModelledError, match=words):
        replay(netlist)


@pytest.mark.parametrize("file", ["program", "ports"])
@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:-9], lambda b: b + b"\0", lambda b: b[:100] + bytes([b[100] ^ 1]) + b[101:]],
    ids=["empty", "truncated", "extended", "flipped"],
)
def test_a_damaged_input_gets_no_verdict(flow, file, damage):
    netlist, replay = flow("clocks", "ice40")
    with pytest.raises(subprocess.CalledProcessError) as failure:
        replay(netlist, lambda name, content: damage(content) if name == file else content)
    assert failure.value.returncode == 1
