"""Lattice's Nexus."""

from collections.abc import Sequence
from dataclasses import dataclass

from pkbench_core.targets.devices import Device
from pkbench_core.targets.ecp5 import Ecp5
from pkbench_core.targets.family import CLOCK_NETWORK, Family, Script
from pkbench_core.targets.nextpnr import NETLIST, Nextpnr

_PINS = {"rst_i": "E17", "shift_i": "F13", "serial_i": "G13", "serial_o": "F14"}
"""nextpnr places none by itself."""
_PRODUCTS = "-D DSP_A_MAXWIDTH=18 -D DSP_B_MAXWIDTH=18 -D DSP_A_MINWIDTH=4 -D DSP_B_MINWIDTH=4"
_OPERANDS = [f"{pin}{half}" for half in "01" for pin in "ABCD"]
# ABC ties the unused carry of a chain's first cell to zero, which nextpnr refuses: Yosys's issue 5639.
_OPEN_CARRY = f"""\
write_file open_carry.v <<END
module CCU2 (input CIN, {", ".join(_OPERANDS)}, output S0, S1, COUT);
  parameter INIT0 = "", INIT1 = "", INJECT = "";
  CCU2 #(.INIT0(INIT0), .INIT1(INIT1), .INJECT(INJECT)) _TECHMAP_REPLACE_
      ({", ".join(f".{pin}({pin})" for pin in (*_OPERANDS, "S0", "S1", "COUT"))});
endmodule
END
techmap -max_iter 1 -map open_carry.v t:CCU2 r:INIT0=0xFFFF %i r:INIT1=0x00AA %i"""
# For some designs the router finds no way from any pin to a clock buffer. That way has no say in Fmax, so it is cut.
_CLOCK_BUFFER = """\
write_file clock_buffer.v <<END
module IB (input I, output O);
  (* BEL = "X87/Y28/DCC_R0" *) DCC _TECHMAP_REPLACE_ (.CLKO(O));
endmodule
END
techmap -map clock_buffer.v shell/w:clk_i %co1 t:IB %i"""
_MEMORIES = {"DP16K": ("CLKA", "CLKB"), "PDP16K": ("CLKW", "CLKR"), "PDPSC16K": ("CLK",), "SP16K": ("CLK",)}
_LARGE_MEMORIES = ("DPSC512K", "PDPSC512K", "SP512K")
_OTHER_PRODUCTS = ["MULT9X9", "MULT18X36", "MULT36X36", "MULTPREADD9X9", "MULTPREADD18X18", "MULTADDSUB9X9WIDE"]
_OTHER_PRODUCTS += ["MULTADDSUB18X18", "MULTADDSUB18X18WIDE", "MULTADDSUB18X36", "MULTADDSUB36X36"]


@dataclass(frozen=True)
class _NextpnrNexus(Nextpnr):
    """The speed grade is part of the device's name, and there is only one placer."""

    def command(self, device: Device, netlist: str = NETLIST, grade: int | None = None) -> list[str]:
        part = f"{device.name.upper()}-{grade or device.default_speed_grade}{device.package}C"
        return [self.program, "--device", part, "--json", netlist]

    def placing(self, device: Device, netlist: str, options: Sequence[str], grade: int | None) -> list[str]:
        usable = (each for each in options if each not in ("--placer", "static"))
        return [*self.command(device, netlist, grade), *usable]


class Nexus(Family):
    name = "nexus"
    title = "the Nexus"
    router = _NextpnrNexus("nextpnr-nexus", part_option=str, fetched="0.11.1.0.post826")
    resources = {"lut4": "OXIDE_COMB", "ff": "OXIDE_FF", "bram": "OXIDE_EBR", "dsp": "MULT18_CORE"}
    blocks = {**dict.fromkeys(_MEMORIES, "bram"), "MULT18X18": "dsp"}
    lut_ram = "DPR16X4"
    untimed = dict.fromkeys((*_LARGE_MEMORIES, *_OTHER_PRODUCTS), "nextpnr's timing of that cell has not been checked")
    stand_in = Ecp5()
    clock_pins = {**{f"FD1P3{kind}X": ("CK",) for kind in "BDIJ"}, "DPR16X4": ("WCK",), **_MEMORIES}
    primitives = ("nexus/cells_sim.v", "nexus/cells_xtra.v")
    clock_limits = {CLOCK_NETWORK: {9: 400, 8: 325, 7: 276}}

    def synth_command(self, device: Device, *, wide_luts: bool) -> str:
        return "synth_lattice -family lifcl -nodsp" + ("" if wide_luts else " -nowidelut")

    def script(self, synth: str) -> Script:
        """It maps the products, into which Yosys would move registers that nextpnr times as wires; and the memories,
        which Yosys might put into the two large RAMs that `bram` does not count."""
        products = f"techmap -map +/mul2dsp.v -map +/lattice/dsp_map_nexus.v {_PRODUCTS} -D DSP_NAME=$__NX_MUL18X18"
        return Script(
            first=[f"{synth} -run :coarse", "proc", "flatten", "opt -nodffe -nosdff", "wreduce", "opt_clean"],
            coarse=[
                *(f'setattr -set LOC "{site}" shell/w:{port}' for port, site in _PINS.items()),
                products,
                "chtype -set $mul t:$__soft_mul",
                f"{synth} -run coarse:map_ram",
            ],
            memories="memory_libmap -lib +/lattice/lutrams_nexus.txt -lib +/lattice/brams_nexus.txt",
            rest=[
                "techmap -map +/lattice/lutrams_map_nexus.v -map +/lattice/brams_map_nexus.v",
                f"{synth} -run map_ffram:check",
                _OPEN_CARRY,
                _CLOCK_BUFFER,
            ],
        )
