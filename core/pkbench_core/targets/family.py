"""What the flow needs to know of a family of FPGAs. A new one is a subclass, listed in ``families``."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from pkbench_core.netlist.cell import CellModel
from pkbench_core.records.figures import Figure, FigureName
from pkbench_core.records.hardware import Usage, Utilization
from pkbench_core.targets.devices import Device
from pkbench_core.targets.nextpnr import Nextpnr

CLOCK_NETWORK = "the device's clock network"
BLOCK_RAM = "a block RAM"


@dataclass(frozen=True)
class Script:
    """Yosys's lines for a family that has a stand-in, in their order."""

    first: Sequence[str]
    """They leave the netlist that is checked."""
    coarse: Sequence[str]
    memories: str
    rest: Sequence[str]


class Family(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    router: ClassVar[Nextpnr | None]
    """Without one, a job ends at synthesis."""
    luts: ClassVar[FigureName] = "lut4"
    """The figure that counts its LUTs."""
    resources: ClassVar[Mapping[str, str]]
    """The router's cell for each field of ``Utilization``."""
    blocks: ClassVar[Mapping[str, str]]
    """Yosys's cells that are hard blocks, each with its resource."""
    lut_ram: ClassVar[str | None] = None
    """Part of the name by which Yosys maps a memory to LUT RAM."""
    untimed: ClassVar[Mapping[str, str]] = {}
    """Yosys's cells through which the router times no path, each with the reason. A netlist with one gets no Fmax."""
    cell_models: ClassVar[Mapping[str, CellModel]]
    """For the netlist check."""
    stand_in: ClassVar["Family | None"] = None
    """If its cells have no models, the netlist is checked before it is mapped, in the cells of this family."""
    clock_pins: ClassVar[Mapping[str, Sequence[str]]]
    primitives: ClassVar[Sequence[str]] = ()
    """The files, among Yosys's, that declare the cells which a design may instantiate."""
    register_pass: ClassVar[Path | None] = None
    """A script that moves registers into the hard blocks of the netlist that it is given."""
    site_pass: ClassVar[Path | None] = None
    """A script that pins the hard blocks to sites. Its arguments: device, seed, netlist, and the netlist to write."""
    clock_limits: ClassVar[Mapping[str, Mapping[int | str, float]]]
    """What the router does not time: ``CLOCK_NETWORK``, and the inside of a block in each mode. Each has a highest
    clock, in MHz by speed grade or, without grades, by device. docs/devices.md has the sources."""

    @abstractmethod
    def synth_command(self, device: Device, *, wide_luts: bool) -> str:
        """Yosys's. It must have the labels map_ram, map_ffram and check, unless the family has a ``script``."""

    def gives(self, figure: Figure) -> bool:
        return figure.name == self.luts if figure.luts else figure.stage != "route" or self.router is not None

    def script(self, synth: str) -> Script | None:
        return None

    def mode_of(self, cell: Mapping[str, Any]) -> str | None:
        """Which of ``clock_limits`` holds for one of Yosys's cells."""
        return None

    def highest_clock(self, device: Device, grade: int | None, modes: Iterable[str]) -> tuple[float, str]:
        """For a netlist whose blocks have these modes; and what sets it."""
        limits = ((self.clock_limits[name].get(grade or device.name), name) for name in (CLOCK_NETWORK, *modes))
        return min((limit, name) for limit, name in limits if limit)

    def lost_setting(self, cells: Mapping[str, Any]) -> str | None:
        """In words, a setting of a netlist's multipliers that the bitstream would not carry."""
        return None

    def utilization(self, cells: Mapping[str, int], packed: Mapping[str, Usage]) -> Utilization:
        """From Yosys's counts of cells, and the router's after packing, if there is a router."""
        none = Usage(used=0, available=0)
        return Utilization.model_validate({name: packed.get(cell, none) for name, cell in self.resources.items()})

    def exceeded(self, packed: Mapping[str, Usage]) -> dict[str, Usage]:
        names = {cell: name for name, cell in self.resources.items()}
        return {names.get(cell, cell): usage for cell, usage in packed.items() if usage.used > usage.available}

    def resources_of(self, cell: Mapping[str, Any]) -> list[str]:
        """What one of the router's cells takes up."""
        return [name for name, kind in self.resources.items() if kind == cell["type"]]
