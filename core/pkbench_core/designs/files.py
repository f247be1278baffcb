"""A design's files, each with its type."""

import glob
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal

from pkbench_core.errors import BadRequestError

FileType = Literal["verilog", "systemverilog", "verilog-header", "c", "c-header", "linker-script", "python"]

_TYPES: dict[str, FileType] = {
    ".v": "verilog",
    ".vh": "verilog-header",
    ".svh": "verilog-header",
    ".c": "c",
    ".h": "c-header",
    ".ld": "linker-script",
    ".py": "python",
}
_TAKEN = ("dut.sv", "shell.sv")


@dataclass(frozen=True)
class SourceFile:
    name: str
    """The relative path under which the tools read it."""
    content: bytes
    path: Path | None = None
    """Where it came from; None if it was generated."""

    @property
    def type(self) -> FileType:
        return type_of(self.name)


def type_of(name: str) -> FileType:
    """By its ending. RTL with an unusual one is read as SystemVerilog."""
    return _TYPES.get(PurePath(name).suffix, "systemverilog")


def contents(files: Iterable[SourceFile]) -> dict[str, bytes]:
    return {file.name: file.content for file in files}


def read_sources(folder: Path, names: Sequence[str]) -> dict[str, bytes]:
    try:
        return {name: (folder / name).read_bytes() for name in names}
    except OSError as error:
        raise BadRequestError("architecture", f"cannot read {error.filename}: {error.strerror}") from error


def own_files(folder: Path, patterns: Sequence[str]) -> dict[str, str]:
    """The paths that a manifest lists, each under a name that stays in a tool's folder and needs no quoting."""
    files: dict[str, str] = {}
    for pattern in patterns:
        # Path.glob takes neither ".." nor an absolute path.
        for path in sorted(glob.glob(pattern, root_dir=folder, recursive=True)) or [pattern]:  # noqa: PTH207
            parts = (re.sub(r"^\.\.$|^-|[^\w.-]", "_", part, flags=re.ASCII) for part in PurePath(path).parts)
            name = f"own/{path}" if path in _TAKEN else "/".join(parts)
            if files.setdefault(name, path) != path:
                raise BadRequestError("architecture", f"rename {path}: the tools cannot tell it from {files[name]}")
    return files
