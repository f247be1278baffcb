"""Reads the designs that nextpnr writes: which module each cell belongs to, and where it was placed.

Synthesis flattens the design and merges logic across modules. A cell counts for the module whose signal it is
named after.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pkbench_core.targets.devices import Family
from pkbench_worker.flow.reports import CELLS, signal_of

_DEPTH = 2
_INSTANCE = re.compile(r"((?:gen_\w+(?:\[\d+\])?\.)*u_\w+)\.")
_BEL = re.compile(r"X(\d+)/Y(\d+)/")
_PLACE = re.compile(r"[^|:/][^|:]*:\d+")


def module_of(cell: str) -> str:
    """The first levels of instances within the core. The copies that a loop makes count as one."""
    if not cell.startswith("u_dut.u_core."):
        return "(shell and unnamed)"
    instances = _INSTANCE.findall(signal_of(cell))[:_DEPTH]
    return re.sub(r"\[\d+\]", "[*]", ".".join(instances)) or "(top)"


def _top(path: Path) -> Any:
    modules = json.loads(path.read_bytes())["modules"].values()
    return max(modules, key=lambda module: len(module["cells"]))


def _resources(design: Path, family: Family) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """The module, the resource and the attributes of each cell."""
    resources = {cell: name for name, cell in CELLS[family].items()}
    for name, cell in _top(design)["cells"].items():
        if resource := resources.get(cell["type"]):
            yield module_of(name), resource, cell["attributes"]
        if cell["type"] == "ICESTORM_LC" and int(cell["parameters"].get("DFF_ENABLE", "0"), 2):
            yield module_of(name), "ff", cell["attributes"]


def write_modules(family: Family, folder: Path) -> None:
    counts: dict[str, Counter[str]] = {}
    for module, resource, _ in _resources(folder / "packed.json", family):
        counts.setdefault(module, Counter())[resource] += 1
    rows = sorted(counts.items(), key=lambda row: (-row[1]["lut4"], row[0]))
    (folder / "modules.json").write_text(json.dumps([{"name": name, **used} for name, used in rows]))


def write_floorplan(family: Family, folder: Path) -> None:
    """Each tile in use, with the module that has most of it; and the tiles and source lines on the critical paths."""
    tiles: dict[tuple[int, int], Counter[tuple[str, str]]] = {}
    for module, resource, attributes in _resources(folder / "placed.json", family):
        if place := _BEL.match(attributes.get("NEXTPNR_BEL", "")):
            kind = resource if resource in ("bram", "dsp") else "logic"
            tiles.setdefault((int(place[1]), int(place[2])), Counter())[module, kind] += 1
    rows = [[*place, *cells.most_common(1)[0][0]] for place, cells in sorted(tiles.items())]
    (folder / "floorplan.json").write_text(json.dumps({"tiles": rows}))
    (folder / "lines.json").write_text(json.dumps(_source_lines(folder)))


def _source_lines(folder: Path) -> dict[str, str]:
    """By the names of the critical paths' cells and nets.

    LUTs lose their lines in mapping, but registers, adders and memories keep that of the block which drives them.
    """
    places: dict[str, str] = {}
    # The shortest name is that of the signal's own cell.
    for name, cell in sorted(_top(folder / "netlist.json")["cells"].items(), key=lambda item: len(item[0])):
        if place := _PLACE.match(cell["attributes"].get("src", "")):
            places.setdefault(signal_of(name), place[0])
    paths = json.loads((folder / "report.json").read_bytes())["critical_paths"]
    names = (segment.get("net") or segment["to"]["cell"] for path in paths for segment in path["path"])
    return {name: places[signal] for name in names if (signal := re.sub(r"\[\d+\]$", "", signal_of(name))) in places}
