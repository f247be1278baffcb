"""nextpnr: its commands, and how its reports and designs are read."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pkbench_core.records.hardware import Usage
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.targets.devices import Device

NETLIST = "netlist.json"
REPORT = "report.json"
SITE_PASS = "sites.py"

_BEL = re.compile(r"X(\d+)/Y(\d+)/")
# How the placer gives up on a design that fits by the counts, but not by the rules for sharing a slice.
_NO_ROOM = re.compile(r"Unable to find legal placement|Unable to place cell|Failed to expand region")
_PINS = "<async>"


@dataclass(frozen=True)
class Nextpnr:
    program: str
    part_option: Callable[[str], str]
    """Given what follows the family in a device's name."""
    fetched: str | None = None
    """The version of YoWASP's build that is fetched on first use, if that is no dependency of pkbench."""

    def command(self, device: Device, netlist: str = NETLIST) -> list[str]:
        part = self.part_option(device.name.removeprefix(f"{device.family}-"))
        return [self.program, part, "--package", device.package, "--json", netlist]

    def pack_command(self, device: Device, design: str) -> list[str]:
        return [*self.command(device), "--pack-only", "--report", REPORT, "--write", design]

    def placing(self, device: Device, netlist: str, options: Sequence[str], grade: int | None) -> list[str]:
        return [*self.command(device, netlist), *options, *([] if grade is None else ["--speed", str(grade)])]

    def route_command(
        self,
        device: Device,
        netlist: str,
        design: str,
        *,
        options: Sequence[str],
        grade: int | None,
        target_mhz: float,
        seed: int,
    ) -> list[str]:
        command = self.placing(device, netlist, options, grade)
        command += ["--freq", f"{target_mhz:g}", "--timing-allow-fail", "--seed", str(seed)]
        return [*command, "--report", REPORT, "--write", design]


def found_no_room(message: str) -> bool:
    return _NO_ROOM.search(message) is not None


def usages(report: bytes) -> dict[str, Usage]:
    """By cell."""
    return {cell: Usage.model_validate(usage) for cell, usage in json.loads(report)["utilization"].items()}


def timing(report: bytes) -> tuple[float, list[dict[str, Any]]]:
    """Fmax and its path. nextpnr leaves paths between two clocks out of every Fmax, so there must be one clock."""
    content = json.loads(report)
    paths = [path for path in content["critical_paths"] if _PINS not in (path["from"], path["to"])]
    clocks = {*content["fmax"], *(path[end].partition(" ")[2] for path in paths for end in ("from", "to"))}
    if len(clocks) != 1 or not content["fmax"]:
        listed = f" ({', '.join(sorted(clocks))})" if clocks else ""
        message = f"nextpnr timed {len(clocks)} clocks{listed}. A core must use clk_i and no other clock."
        raise StageFailedError("tool_error", message)
    [rate] = content["fmax"].values()
    return round(rate["achieved"], 2), max(paths, key=_period, default={"path": []})["path"]


def _period(path: Mapping[str, Any]) -> float:
    """A path from one edge of the clock to the other has half a cycle."""
    return float(sum(segment["delay"] for segment in path["path"])) * (1 if path["from"] == path["to"] else 2)


def tile_of(cell: Mapping[str, Any]) -> tuple[int, int] | None:
    place = _BEL.match(cell["attributes"].get("NEXTPNR_BEL", ""))
    return place and (int(place[1]), int(place[2]))
