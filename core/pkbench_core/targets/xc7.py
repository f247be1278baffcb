"""AMD's 7 series, by synthesis alone: no router for it can be installed."""

from collections.abc import Mapping

from pkbench_core.records.hardware import Usage, Utilization
from pkbench_core.targets.devices import Device
from pkbench_core.targets.ecp5 import Ecp5
from pkbench_core.targets.family import Family, Script

_AVAILABLE = {"lut6": 63_400, "ff": 126_800, "bram": 270, "dsp": 240}
"""Of the XC7A100T, from the data sheet DS180. A block RAM is counted in halves, of 18 kbit."""
_TAKES: Mapping[str, Mapping[str, int]] = {
    "lut6": {
        **dict.fromkeys(("LUT1", "LUT2", "LUT3", "LUT4", "LUT5", "LUT6", "LUT6_2", "INV", "CFGLUT5"), 1),
        **dict.fromkeys(("SRL16", "SRL16E", "SRLC16", "SRLC16E", "SRLC32E", "RAM32X1S", "RAM64X1S"), 1),
        **dict.fromkeys(("RAM32X1D", "RAM64X1D", "RAM128X1S"), 2),
        **dict.fromkeys(("RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"), 4),
    },
    "ff": {f"FD{kind}E{edge}": 1 for kind in "RSCP" for edge in ("", "_1")},
    "bram": {"RAMB18E1": 1, "RAMB36E1": 2},
    "dsp": {"DSP48E1": 1},
}


class Xc7(Family):
    name = "xc7"
    title = "AMD's (Xilinx) FPGAs"
    router = None
    luts = "lut6"
    resources = {}
    blocks = {cell: resource for resource in ("bram", "dsp") for cell in _TAKES[resource]}
    lut_ram = "LUTRAM"
    stand_in = Ecp5()
    clock_pins = {}
    primitives = ("xilinx/cells_sim.v", "xilinx/cells_xtra.v")

    def synth_command(self, device: Device, *, wide_luts: bool) -> str:
        return "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf" + ("" if wide_luts else " -nowidelut")

    def script(self, synth: str) -> Script:
        return Script(
            first=[f"{synth} -run :map_dsp"],
            coarse=[f"{synth} -run map_dsp:map_memory"],
            memories=f"{synth} -run map_memory:map_ffram",
            rest=["check -latchonly -assert", f"{synth} -run map_ffram:check"],
        )

    def utilization(self, cells: Mapping[str, int], packed: Mapping[str, Usage]) -> Utilization:
        """Each LUT counts as one, though the maker's tools may put two small ones in one place."""
        used = {name: sum(share * cells.get(cell, 0) for cell, share in of.items()) for name, of in _TAKES.items()}
        return Utilization.model_validate({name: Usage(used=used[name], available=_AVAILABLE[name]) for name in used})
