"""Lattice's ECP5."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pkbench_core.netlist import ecp5
from pkbench_core.targets import ecp5_multipliers
from pkbench_core.targets.devices import Device
from pkbench_core.targets.family import BLOCK_RAM, CLOCK_NETWORK, Family
from pkbench_core.targets.nextpnr import Nextpnr

_READ_FIRST_RAM = "a block RAM that reads before it writes"
_MULTIPLIER = "a multiplier with registers"


class Ecp5(Family):
    name = "ecp5"
    title = "the ECP5"
    router = Nextpnr("nextpnr-ecp5", part_option=lambda part: f"--{part.removesuffix('f')}k")
    resources = {"lut4": "TRELLIS_COMB", "ff": "TRELLIS_FF", "bram": "DP16KD", "dsp": "MULT18X18D"}
    blocks = {"DP16KD": "bram", "MULT18X18D": "dsp"}
    lut_ram = "DPR16X4"
    cell_models = ecp5.MODELS
    clock_pins = ecp5.CLOCK_PINS
    primitives = ("ecp5/cells_sim.v", "ecp5/cells_bb.v")
    register_pass = Path(__file__).with_name("ecp5_registers.py")
    site_pass = Path(__file__).with_name("ecp5_sites.py")
    clock_limits = {
        CLOCK_NETWORK: {8: 370, 7: 303, 6: 257},
        BLOCK_RAM: {8: 271, 7: 254, 6: 211},
        _READ_FIRST_RAM: {8: 214, 7: 193, 6: 154},
        _MULTIPLIER: {8: 225, 7: 197, 6: 175},
    }

    def synth_command(self, device: Device, *, wide_luts: bool) -> str:
        return "synth_ecp5" if wide_luts else "synth_ecp5 -nowidelut"

    def mode_of(self, cell: Mapping[str, Any]) -> str | None:
        parameters = cell["parameters"]
        if cell["type"] in ("DP16KD", "PDPW16KD"):
            writing = (side for side in "AB" if cell["connections"].get(f"WE{side}", ["0"]) != ["0"])
            modes = {parameters.get(f"WRITEMODE_{side}") for side in writing}
            return _READ_FIRST_RAM if "READBEFOREWRITE" in modes else BLOCK_RAM
        clocks = (value for name, value in parameters.items() if name.startswith("REG_") and name.endswith("_CLK"))
        return _MULTIPLIER if cell["type"] == "MULT18X18D" and set(clocks) - {"NONE"} else None

    def lost_setting(self, cells: Mapping[str, Any]) -> str | None:
        return ecp5_multipliers.lost_setting(cells)
