"""Lattice's ECP5."""

from pkbench_core.netlist import ecp5
from pkbench_core.targets.devices import Device
from pkbench_core.targets.family import Family
from pkbench_core.targets.nextpnr import Nextpnr


class Ecp5(Family):
    name = "ecp5"
    router = Nextpnr("nextpnr-ecp5", part_option=lambda part: f"--{part.removesuffix('f')}k")
    resources = {"lut4": "TRELLIS_COMB", "ff": "TRELLIS_FF", "bram": "DP16KD", "dsp": "MULT18X18D"}
    blocks = {"DP16KD": "bram", "MULT18X18D": "dsp"}
    lut_ram = "DPR16X4"
    cell_models = ecp5.MODELS
    clock_pins = ecp5.CLOCK_PINS
    primitives = ("ecp5/cells_sim.v", "ecp5/cells_bb.v")

    def synth_command(self, device: Device, *, wide_luts: bool) -> str:
        return "synth_ecp5" if wide_luts else "synth_ecp5 -nowidelut"
