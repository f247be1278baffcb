"""Warns of large memories that miss block RAM, from what Yosys writes as it decides."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from pkbench_core.rtl.wrapper import CORE
from pkbench_core.targets.family import Family
from pkbench_worker.flow.synthesis import relaxing

ARRAYS = "arrays.il"
"""The registers and the indexed reads, as the front end made them."""
CELLS = "memories.json"
"""The arrays that it took for memories, before they are mapped."""
MAPPING = "mapping.log"
DECIDED = "decided.txt"
"""Once it is there, the others are whole."""
FILES = (ARRAYS, CELLS, MAPPING, DECIDED)

# The bits from which a memory belongs in block RAM.
_LARGE_FOR_FLIP_FLOPS = 2048
_LARGE_FOR_LUT_RAM = 16384
_LEAST_WORDS = 16
_MAPPED = re.compile(r"^mapping memory \w+\.(\S+) via (\S+)$", re.MULTILINE)
_CELL = re.compile(r"^ *cell (\S+) \S+\n(.*?)^ *end$", re.MULTILINE | re.DOTALL)
_WORD = re.compile(r"parameter \\WIDTH (\d+).*connect \\Q \\(\S+)", re.DOTALL)
_READ = re.compile(r"connect \\A (.*)")


def warnings(family: Family, folder: Path) -> list[str] | None:
    """None until Yosys has decided."""
    if not (folder / DECIDED).exists():
        return None
    paths = (folder / name for name in (ARRAYS, CELLS, MAPPING, relaxing.MAPPING))
    arrays, cells, *logs = (path.read_text(errors="replace") for path in paths if path.exists())
    return [*_never_inferred(arrays), *not_in_block_ram(cells, "".join(logs), family.lut_ram)]


def mapped(log: str) -> dict[str, str]:
    """What each memory became, unless that is flip-flops."""
    return dict(_MAPPED.findall(log))


def _warning(name: str, words: int, width: int, became: str, reason: str) -> str:
    return f"The memory {name.removeprefix(CORE)} ({words} x {width} bits) became {became}, not block RAM. {reason}"


def _never_inferred(arrays: str) -> Iterator[str]:
    """Such an array has a register for each word, and is read at an index."""
    words: Counter[tuple[str, int, bool]] = Counter()
    indexed: set[str] = set()
    for kind, body in _CELL.findall(arrays):
        if word := _WORD.search(body):
            words[word[2], int(word[1]), kind not in ("$dff", "$dffe")] += 1
        elif read := _READ.search(body):
            indexed.update(name.removeprefix("\\") for name in read[1].split())
    for (name, width, asynchronous), count in words.items():
        if name in indexed and count >= _LEAST_WORDS and count * width >= _LARGE_FOR_FLIP_FLOPS:
            other = "is packed, or is reset, read or written as a whole, or is written with `=` in place of `<=`"
            cause = "has an asynchronous reset" if asynchronous else other
            yield _warning(name, count, width, "flip-flops", f"Yosys infers no memory from an array that {cause}.")


def not_in_block_ram(cells: str | bytes, log: str, lut_ram: str | None) -> Iterator[str]:
    rams = mapped(log)
    for module in json.loads(cells)["modules"].values():
        for name, cell in module["cells"].items():
            width, depth, writers = (int(cell["parameters"][key], 2) for key in ("WIDTH", "SIZE", "WR_PORTS"))
            if name not in rams:
                became, large = "flip-flops", _LARGE_FOR_FLIP_FLOPS
            elif lut_ram and lut_ram in rams[name]:
                became, large = "LUT RAM", _LARGE_FOR_LUT_RAM
            else:
                continue
            if writers and width * depth >= large:
                yield _warning(name, depth, width, became, _reason(cell["parameters"]))


def _reason(parameters: Mapping[str, str]) -> str:
    writers, readers = (int(parameters[key], 2) for key in ("WR_PORTS", "RD_PORTS"))
    if writers > 2:
        return f"It has {writers} write ports: a reset that clears every word at once takes at least one for each."
    if "0" in parameters["RD_CLK_ENABLE"]:
        return "It is read with no register at the output, or with one that Yosys could not merge into the read."
    ports = f"{writers} write and {readers} read ports"
    return f"Yosys found no mode of a block RAM that suits its {ports}, or none that is cheaper."
