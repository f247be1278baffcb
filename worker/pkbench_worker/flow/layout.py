"""Keeps released imports working. The code is in ``placement``, which knows the design's instances."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from pkbench_core.targets.families import FAMILIES
from pkbench_worker.flow import placement
from pkbench_worker.flow.hierarchy import Hierarchy, signal_of, without_bit
from pkbench_worker.flow.netlist import source_lines


def module_of(cell: str) -> str:
    """It takes the names that begin with ``u_`` for instances."""
    return Hierarchy(re.findall(r"\bu_\w+", cell), []).module_of(cell)


def _uses(family: str, design: Path) -> Iterator[placement.Use]:
    return placement.uses(design.read_bytes(), FAMILIES[family], module_of)


def write_modules(family: str, folder: Path) -> None:
    (folder / "modules.json").write_text(json.dumps(placement.by_module(_uses(family, folder / "packed.json"))))


def write_floorplan(family: str, folder: Path) -> None:
    (folder / "floorplan.json").write_text(json.dumps(placement.by_tile(_uses(family, folder / "placed.json"))))
    lines = source_lines(json.loads((folder / "netlist.json").read_bytes())["modules"]["shell"]["cells"], {})
    paths = json.loads((folder / "report.json").read_bytes())["critical_paths"]
    names = (step.get("net") or step["to"]["cell"] for path in paths for step in path["path"])
    signals = {signal_of(cell): place for cell, place in reversed(lines.items())}
    found = {name: signals[signal] for name in names if (signal := without_bit(signal_of(name))) in signals}
    (folder / "lines.json").write_text(json.dumps(found))
