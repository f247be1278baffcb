"""Keeps released imports working. The code is in ``pkbench_core.targets``, ``hierarchy`` and ``memories``."""

import json
from collections.abc import Mapping

from pkbench_core.jobs.record import Route, Usage, Utilization
from pkbench_core.targets import nextpnr
from pkbench_core.targets.families import FAMILIES
from pkbench_worker.flow import memories as _memories
from pkbench_worker.flow.hierarchy import signal_of as signal_of
from pkbench_worker.flow.route import segment_of

CELLS = {name: dict(family.resources) for name, family in FAMILIES.items()}


def cell_counts(statistics: bytes) -> dict[str, int]:
    return dict(json.loads(statistics)["design"]["num_cells_by_type"])


def utilization(report: bytes, family: str, cells: dict[str, int]) -> Utilization:
    return FAMILIES[family].utilization(cells, nextpnr.usages(report))


def exceeded(report: bytes, family: str) -> dict[str, Usage]:
    return FAMILIES[family].exceeded(nextpnr.usages(report))


def route(report: bytes, lines: Mapping[str, str] | None = None) -> Route:
    fmax_mhz, steps = nextpnr.timing(report)
    path = [segment_of(step, {}) for step in steps]
    for segment, step in zip(path, steps, strict=True):
        segment.source = (lines or {}).get(step.get("net") or step["to"]["cell"])
    return Route(fmax_mhz=fmax_mhz, critical_path=path)


def memory_warnings(memories: bytes, log: str) -> list[str]:
    return list(_memories.not_in_block_ram(memories, log, FAMILIES["ecp5"].lut_ram))
