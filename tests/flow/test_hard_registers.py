"""A register moves into a block RAM or a multiplier only where nothing changes, and the clock keeps to their limits."""

import copy
import json
import re

import pytest

from pkbench_core.targets.ecp5_multipliers import lost_setting
from pkbench_core.targets.ecp5_registers import move_registers
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step
from tests.support.instances import run_job
from tests.support.netlists import PACKETS, cells, netlist_flow
from tests.support.small_core import CORE

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("hard_registers")]

EDGE = "always_ff @(posedge clk_i)"
READ = f"{EDGE} if (x[27]) word <= cells[at];"
CLEARED_READ = f"{EDGE} word <= clear ? '0 : cells[at];"
# What follows the read of `word`, and whether that register moves.
RAMS = {
    "plain": (f"{READ} {EDGE} q <= word;", True),
    "enabled": (f"{READ} {EDGE} if (on) q <= word;", True),
    "disabled": (f"{READ} {EDGE} if (!on) q <= word;", True),
    "reset": (f"{READ} {EDGE} if (clear) q <= '0; else if (on) q <= word;", True),
    "preset": (f"{READ} {EDGE} if (clear) q <= W'(5); else if (on) q <= word;", True),
    "at_once": (f"{READ} always_ff @(posedge clk_i or posedge clear) if (clear) q <= '0; else q <= word;", True),
    "both_reset": (f"{CLEARED_READ} {EDGE} q <= clear ? '0 : word;", True),
    "wide": (f"{READ} {EDGE} if (on) q <= word;", True),
    "read_reset": (f"{CLEARED_READ} {EDGE} q <= word;", False),
    "falling": (f"{READ} always_ff @(negedge clk_i) q <= word;", False),
    "two_enables": (f"{READ} {EDGE} if (on) q[3:0] <= word[3:0]; else q[W-1:4] <= word[W-1:4];", False),
    "read_twice": (f"{READ} logic [W-1:0] late; {EDGE} late <= word; assign q = late + word;", False),
    "kept": (f"{READ} (* keep *) logic [W-1:0] late; {EDGE} late <= word; assign q = late;", False),
}
RAM = """
module {name} #(parameter int W = {width}) (input logic clk_i, on, clear, input logic [31:0] x, output logic [31:0] y);
  (* no_rw_check, ram_style = "block" *) logic [W-1:0] cells[64];
  logic [W-1:0] word, q;
  wire [5:0] at = {{x[26:22], !x[0]}};
  always_ff @(posedge clk_i) if (x[28]) cells[x[5:0]] <= W'(x >> 3);
  {body}
  assign y = 32'(q);
endmodule
"""

FACTORS = f"{EDGE} {{a, b}} <= x[15:0];"
PRODUCT = f"{EDGE} p <= a * b;"
ASYNC = "always_ff @(posedge clk_i or posedge clear)"
# Whether the factors' registers move, and the product's.
PRODUCTS = {
    "plain": (FACTORS + PRODUCT, True, True),
    "enabled": (f"{EDGE} if (on) a <= x[7:0]; else b <= x[15:8]; {PRODUCT}", True, True),
    "reset": (
        f"{EDGE} if (clear) {{a, b, p}} <= '0; else if (on) {{a, b, p}} <= {{x[15:0], 16'(a) * b}};",
        True,
        False,
    ),
    "at_once": (f"{ASYNC} if (clear) {{a, b, p}} <= '0; else {{a, b, p}} <= {{x[15:0], 16'(a) * b}};", True, True),
    "two_resets": (f"{EDGE} {{a, b}} <= on ? '0 : x[15:0]; {ASYNC} if (clear) p <= '0; else p <= a * b;", True, True),
    "preset": (f"{EDGE} {{a, b, p}} <= clear ? 32'h01010101 : {{x[15:0], 16'(a) * b}};", False, True),
    "constant": (f"{EDGE} {{a, b}} <= x[15:0]; {EDGE} p <= a * 8'd201;", True, True),
    "two_constants": (f"{FACTORS} {EDGE} p <= {{a[6:0], 1'b1}} * {{b[6:0], 1'b1}};", False, True),
    "one_factor": (f"{EDGE} a <= x[7:0]; assign b = x[15:8] + 8'd1; {PRODUCT}", False, True),
    "shared": (f"{FACTORS} {EDGE} p <= a * b + {{a, b}};", True, False),
    "falling": ("always_ff @(negedge clk_i) {a, b, p} <= {x[15:0], 16'(a) * b};", False, False),
    "enabled_product": (f"{FACTORS} {EDGE} if (on) p <= a * b;", True, False),
    "cleared_product": (f"{FACTORS} {EDGE} p <= clear ? '0 : a * b;", True, True),
}
MULTIPLIER = """
module {name} (input logic clk_i, on, clear, input logic [31:0] x, output logic [31:0] y);
  logic [7:0] a, b;
  logic [15:0] p;
  {body}
  assign y = 32'(p);
endmodule
"""


def forms():
    """Each has other bits of x, so that synthesis shares nothing among them."""
    modules = {f"ram_{name}": (RAM, body) for name, (body, _) in RAMS.items()}
    modules |= {f"product_{name}": (MULTIPLIER, body) for name, (body, *_) in PRODUCTS.items()}
    texts = [
        form.format(name=name, body=body, width=28 if name == "ram_wide" else 8)
        for name, (form, body) in modules.items()
    ]
    uses = [
        f"wire [31:0] y{i}; {name} u_{name} (clk_i, x[31], clear, x ^ 32'({{x, x}} >> {i + 1}), y{i});"
        for i, name in enumerate(modules)
    ]
    return f"""{"".join(texts)}
module core (input logic clk_i, rst_i, input logic [31:0] x, output logic [31:0] y);
  logic clear;
  {EDGE} clear <= rst_i || x[30] && x[29];
  {" ".join(uses)}
  assign y = {" ^ ".join(f"y{i}" for i in range(len(modules)))};
endmodule
"""


@pytest.fixture(scope="module")
def moved(lasting_instance, tmp_path_factory):
    flow = netlist_flow(lasting_instance, tmp_path_factory.mktemp("registers"), {"forms": forms()})
    netlist, replay = flow("forms", "ecp5")
    assert replay(netlist)["difference"] is None
    move_registers(netlist)
    return netlist, replay


def test_the_netlist_still_does_what_the_rtl_does(moved):
    netlist, replay = moved
    result = replay(netlist)
    assert result["difference"] is None
    assert result["cycles"] > 50 * PACKETS


def test_which_registers_move_into_rams(moved):
    found = {name: cells(moved[0], "DP16KD", f"u_ram_{name}.")[0]["parameters"].values() for name in RAMS}
    assert {name: "OUTREG" in found[name] for name in RAMS} == {name: moves for name, (_, moves) in RAMS.items()}


def test_which_registers_move_into_multipliers(moved):
    def moves(name):
        (cell,) = cells(moved[0], "MULT18X18D", f"u_product_{name}.")
        return ["REG_INPUTA_CLK" in cell["parameters"], "REG_OUTPUT_CLK" in cell["parameters"]]

    assert {name: moves(name) for name in PRODUCTS} == {name: rest for name, (_, *rest) in PRODUCTS.items()}


def placed(instance, netlist, seed):
    """The hard blocks as nextpnr leaves them, each with the settings that it writes into the bitstream for it."""
    command = f"nextpnr-ecp5 --25k --package CABGA381 --json in.json --seed {seed} --write out.json --textcfg out.txt"
    step = Step(
        name="route",
        time_limit="route",
        tools=("nextpnr-ecp5",),
        files={"in.json": json.dumps({"modules": {"shell": netlist}}).encode()},
        commands=([*command.split(), "--timing-allow-fail"],),
        products={"out.json": None, "out.txt": None},
    )
    runner = Runner(instance.settings, instance.artifacts)
    made = runner.run(step).products
    [top] = json.loads(runner.read(made["out.json"]))["modules"].values()
    groups = [part for part in runner.read(made["out.txt"]).decode().split("\n.") if part.startswith("tile_group")]
    for name, cell in top["cells"].items():
        if cell["type"] in ("MULT18X18D", "DP16KD"):
            x, y, bel = re.fullmatch(r"X(\d+)/Y(\d+)/(\w+)", cell["attributes"]["NEXTPNR_BEL"]).groups()
            [group] = (each for each in groups if f"R{y}C{x}:" in each and f"enum: {bel}.MODE " in each)
            yield name, cell, dict(re.findall(rf"enum: {bel}\.(?:\w+\.)?(\w+) (\w+)", group))


def misled_registers(blocks, netlist):
    """Those that obey, in the bitstream, another signal than the netlist gives them. An unwritten pin is pin 0."""
    multipliers = [each for each in blocks if each[1]["type"] == "MULT18X18D"]
    pins = {}
    for _, cell, _ in multipliers:
        x, y, z = map(int, re.fullmatch(r"X(\d+)/Y(\d+)/MULT18_(\d)", cell["attributes"]["NEXTPNR_BEL"]).groups())
        cell["block"] = pins.setdefault((x - z, y), {})
        cell["block"] |= {pin: bits for pin, bits in cell["connections"].items() if bits}
    return [
        f"{name} {setting}"
        for name, cell, written in multipliers
        for setting in netlist["cells"][name]["parameters"]
        if setting.startswith("REG_")
        if cell["block"].get(written.get(setting, f"{setting.rpartition('_')[2]}0"))
        != cell["connections"][cell["parameters"][setting]]
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_the_bitstream_carries_every_setting(lasting_instance, moved, seed):
    netlist = moved[0]
    blocks = list(placed(lasting_instance, netlist, seed))
    assert len(blocks) == len(RAMS) + len(PRODUCTS)
    assert (misled_registers(blocks, netlist), lost_setting(netlist["cells"])) == ([], None)
    for name, cell, written in blocks:
        asked = netlist["cells"][name]["parameters"]
        for setting in asked.keys() & {"REGMODE_A", "REGMODE_B", "RESETMODE", "CLKAMUX", "CLKBMUX"}:
            assert written[setting] == asked[setting], name
        for side in "AB" if cell["type"] == "DP16KD" else ():
            [enable] = netlist["cells"][name]["connections"].get(f"OCE{side}", ["1"])
            if asked[f"REGMODE_{side}"] == "OUTREG" and isinstance(enable, int):
                assert cell["connections"][f"OCE{side}"], name
                assert written.get(f"OCE{side}MUX", f"OCE{side}") == f"OCE{side}", name


def test_an_enable_on_an_output_register_would_be_lost(lasting_instance, moved):
    netlist = copy.deepcopy(moved[0])
    (cell,) = cells(netlist, "MULT18X18D", "u_product_enabled.")
    cell["parameters"]["REG_OUTPUT_CE"] = "CE1"
    [misled] = misled_registers(list(placed(lasting_instance, netlist, 1)), netlist)
    assert misled.endswith("REG_OUTPUT_CE")
    assert "would obey its block's CE0, and not its own CE1" in lost_setting(netlist["cells"])


def test_an_enable_on_pin_0_would_reach_the_neighbours_outputs(moved):
    netlist = copy.deepcopy(moved[0])
    (cell,) = cells(netlist, "MULT18X18D", "u_product_enabled_product.")
    cell["connections"]["CE0"] = netlist["netnames"]["rst_q"]["bits"]
    assert "the output register of the multiplier" in lost_setting(netlist["cells"])


def test_a_design_whose_own_multiplier_needs_a_lost_setting_gets_no_figures(own_core):
    factors = {"A": "{10'd0, x[7:0]}", "B": "{10'd0, x[15:8]}"}
    wires = " ".join(f"wire [17:0] {side} = {value};" for side, value in factors.items())
    pins = [f".{side}{bit}({side}[{bit}])" for side in factors for bit in range(18)]
    pins += [f".P{bit}(y[{bit}])" for bit in range(32)] + [f".SIGNED{side}(1'b0)" for side in factors]
    body = f"""{wires}
  MULT18X18D #(.REG_OUTPUT_CLK("CLK0"), .REG_OUTPUT_CE("CE1")) u_own (
      .CLK0(clk_i), .CE0(1'b0), .CE1(state == 2), .RST0(1'b0), {", ".join(pins)});"""
    job = run_job(own_core(body, lambda x: (x & 255) * (x >> 8 & 255)), **CORE, until="synthesize")
    assert (job.simulation.passed, job.failure.kind, job.utilization) == (10, "tool_error", None)
    assert job.failure.message.startswith("The bitstream would not be this design: the output register")


def test_a_job_gains_by_it_and_keeps_to_the_multipliers_limit(own_core):
    body = """
  reg [7:0] a, b;
  reg [15:0] p;
  always @(posedge clk_i) {a, b, p} <= {x[15:0], {8'd0, a} * b};
  assign y = {16'd0, p};"""
    instance = own_core(body, lambda x: (x & 255) * (x >> 8 & 255))
    usual, narrow = (run_job(instance, **CORE, device="ecp5-25f", seeds=1, strategy=name) for name in (None, "narrow"))
    assert (usual.spec.strategy, usual.netlist_check.passed) == ("registered", True)
    assert usual.utilization.ff.used == narrow.utilization.ff.used - 32
    assert (usual.timing.fmax_mhz.median, usual.timing.capped, narrow.timing.capped) == (225, True, False)
    assert usual.performance.latency_us == usual.simulation.cycles.mean / 225
    assert [warning.partition(",")[0] for warning in usual.warnings] == ["Seed 1 is capped at 225 MHz"]


def test_the_shells_registers_stay_for_the_netlist_check(own_core):
    body = """
  reg [15:0] p;
  always @(posedge clk_i) if (in_ready_o && in_valid_i) p <= in_data_i[7:0] * in_data_i[15:8];
  assign y = {16'd0, p};"""
    job = run_job(own_core(body, lambda x: (x & 255) * (x >> 8 & 255)), **CORE, until="synthesize")
    assert job.netlist_check.passed
