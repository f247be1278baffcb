"""A fault, and the ways to find its line."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pkbench_core.designs.catalogue import MANIFEST
from pkbench_core.designs.design import Design
from pkbench_core.designs.manifest_lines import line_of
from pkbench_core.records.base import Record
from pkbench_worker.flow.reading.wording import Wording, without_log

Kind = Literal["manifest", "python", "vectors", "lint", "handshake", "result"]
Place = tuple[Path, int]

_HEADING = re.compile(r"\S+ ended with status \d+:")
_CITED = re.compile(r"(?:\./)?(?P<file>[^\s:]+):(?P<line>\d+)(?::\d+)?: ?")


class Fault(Record, frozen=True):
    file: Path
    line: int
    kind: Kind
    message: str
    style: bool = False
    """Only a linter's warning, which fails a check with ``--strict`` alone."""

    @classmethod
    def at(cls, place: Place, kind: Kind, message: str, *, style: bool = False) -> "Fault":
        return cls(file=place[0], line=place[1], kind=kind, message=message, style=style)


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8-sig", errors="replace").split("\n")


def matching(path: Path, pattern: str) -> Place | None:
    """The first line that matches."""
    return next(((path, number) for number, line in enumerate(_lines(path), 1) if re.search(pattern, line)), None)


def key_place(manifest: Path, keys: Sequence[str | int]) -> Place:
    return manifest, line_of("\n".join(_lines(manifest)), keys)


def architecture_place(design: Design, *keys: str | int) -> Place:
    table = ("operations", design.operation_name, "architectures", design.architecture_name)
    return key_place(design.scheme.folder / MANIFEST, (*table, *keys))


def top_place(design: Design, signal: str | None = None) -> Place:
    """Where the top module assigns or connects this port; failing that, where it begins."""
    top = design.architecture.top
    for path in (file.path for file in design.rtl if file.path and file.type != "data"):
        if start := matching(path, rf"^\s*(module\s+{top}|(?i:entity\s+{top}))\b"):
            return (signal and matching(path, rf"^[^/]*(\b{signal}\s*(<=|=[^=])|\.{signal}\b)")) or start
    return architecture_place(design, "top")


def cited_faults(design: Design, kind: Kind, message: str, *, style: bool = False) -> list[Fault]:
    """One for each line of a tool's message, where it first cites the design; failing that, at the top module."""
    paths, wording, faults = {file.name: file.path for file in design.rtl if file.path}, Wording(design), []
    for text in filter(None, map(str.strip, wording.in_own_files(_HEADING.sub("", without_log(message))).split("\n"))):
        cited = next((each for each in _CITED.finditer(text) if each["file"] in paths), None)
        place = (paths[cited["file"]], int(cited["line"])) if cited else top_place(design)
        rest = text.replace(cited[0], "", 1) if cited else text
        faults.append(Fault.at(place, kind, wording.with_own_paths(rest.removeprefix("%")), style=style))
    return faults
