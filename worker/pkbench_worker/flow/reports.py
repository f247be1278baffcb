"""Reads what Yosys and nextpnr report."""

import json
import re
from collections.abc import Mapping
from typing import Any

from pkbench_core.jobs.record import PathSegment, Route, Usage, Utilization
from pkbench_core.jobs.stage_errors import StageFailedError
from pkbench_core.targets.devices import Family

CELLS: dict[Family, dict[str, str]] = {
    "ecp5": {"lut4": "TRELLIS_COMB", "ff": "TRELLIS_FF", "bram": "DP16KD", "dsp": "MULT18X18D"},
    "ice40": {"lut4": "ICESTORM_LC", "bram": "ICESTORM_RAM", "dsp": "ICESTORM_DSP"},
}
_SEGMENTS = {
    "clk-to-q": "clock_to_out",
    "logic": "logic",
    "routing": "routing",
    "setup": "setup",
    "clk-skew": "skew",
}
# Yosys names mapped cells after the nearest signal of the RTL, then the cells and ports on the way to them.
_MAPPED_SUFFIX = re.compile(r"(_(LUT4|PFUMX|L6MUX21|CCU2C|TRELLIS_|SB_|DP16KD|MULT18X18D|DO[AB]\d)|\$).*")
_MAPPED_MEMORY = re.compile(r"^mapping memory \w+\.(\S+) via (\S+)$", re.MULTILINE)

# The bits from which a memory belongs in block RAM.
_LARGE_FOR_FLIP_FLOPS = 2048
_LARGE_FOR_LUT_RAM = 16384


def _usages(report: bytes) -> dict[str, Usage]:
    return {cell: Usage.model_validate(usage) for cell, usage in json.loads(report)["utilization"].items()}


def cell_counts(statistics: bytes) -> dict[str, int]:
    """From Yosys's ``stat -json``."""
    return dict(json.loads(statistics)["design"]["num_cells_by_type"])


def utilization(report: bytes, family: Family, cells: dict[str, int]) -> Utilization:
    usages = _usages(report)
    found = {name: usages.get(cell, Usage(used=0, available=0)) for name, cell in CELLS[family].items()}
    if family == "ice40":  # Each logic cell has one flip-flop, and nextpnr does not count them apart.
        used = sum(count for cell, count in cells.items() if cell.startswith("SB_DFF"))
        found["ff"] = Usage(used=used, available=found["lut4"].available)
    return Utilization.model_validate(found)


def exceeded(report: bytes, family: Family) -> dict[str, Usage]:
    names = {cell: name for name, cell in CELLS[family].items()}
    return {names.get(cell, cell): usage for cell, usage in _usages(report).items() if usage.used > usage.available}


def route(report: bytes, lines: Mapping[str, str] | None = None) -> Route:
    """``lines`` has the places in the source of the report's cells and nets."""
    content = json.loads(report)
    if len(content["fmax"]) != 1:
        raise StageFailedError(
            "tool_error", f"nextpnr timed {len(content['fmax'])} clocks. A core must use clk_i and no other clock."
        )
    [(clock, timing)] = content["fmax"].items()
    paths = [
        path["path"]
        for path in content["critical_paths"]
        if path["from"].endswith(clock) and path["to"].endswith(clock)
    ]
    segments = [_segment(segment, lines or {}) for segment in paths[0]] if paths else []
    return Route(fmax_mhz=round(timing["achieved"], 2), critical_path=segments)


def signal_of(name: str) -> str:
    """The signal of the RTL, within the core, that a cell or a net is named after."""
    return (_MAPPED_SUFFIX.sub("", name) or name).removeprefix("u_dut.u_core.")


def _segment(segment: dict[str, Any], lines: Mapping[str, str]) -> PathSegment:
    name = segment.get("net") or segment["to"]["cell"]
    return PathSegment.model_validate(
        {
            "kind": _SEGMENTS.get(segment["type"], "logic"),
            "delay_ns": round(segment["delay"], 3),
            "name": signal_of(name),
            "source": lines.get(name),
            "tile": segment["to"].get("loc"),
        }
    )


def memory_warnings(memories: bytes, log: str) -> list[str]:
    """``memories`` is the JSON of the design's memory cells before they are mapped."""
    mapped = dict(_MAPPED_MEMORY.findall(log))
    warnings = []
    for module in json.loads(memories)["modules"].values():
        for name, cell in module["cells"].items():
            width, depth, writers = (int(cell["parameters"][key], 2) for key in ("WIDTH", "SIZE", "WR_PORTS"))
            if name not in mapped:
                became, large = "flip-flops", _LARGE_FOR_FLIP_FLOPS
            elif "DPR16X4" in mapped[name]:
                became, large = "LUT RAM", _LARGE_FOR_LUT_RAM
            else:
                continue
            if writers and width * depth >= large:
                short = name.removeprefix("u_dut.u_core.")
                warnings.append(f"The memory {short} ({depth} x {width} bits) became {became}, not block RAM.")
    return warnings
