"""A design's files, each with its type."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal

from pkbench_core.errors import BadRequestError

FileType = Literal[
    "verilog", "systemverilog", "verilog-header", "vhdl", "data", "c", "c-header", "linker-script", "python"
]
MODULES: tuple[FileType, ...] = ("verilog", "systemverilog")
VERILOG: tuple[FileType, ...] = (*MODULES, "verilog-header")
NOT_COMPILED: tuple[FileType, ...] = ("verilog-header", "vhdl", "data")

_TYPES: dict[str, FileType] = {
    ".v": "verilog",
    ".vh": "verilog-header",
    ".svh": "verilog-header",
    ".vhd": "vhdl",
    ".vhdl": "vhdl",
    **dict.fromkeys((".hex", ".mem", ".vmem", ".dat", ".data", ".mif", ".bin", ".txt"), "data"),
    ".c": "c",
    ".h": "c-header",
    ".ld": "linker-script",
    ".py": "python",
}
# What the flow itself, or a package's bench, keeps in a tool's folder.
_TAKEN = re.compile(
    r"(dut|shell|manifest_defines)\.sv|(stimulus|replies|decided|clocks)[\w-]*\.txt|(ports|program)\.bin"
    r"|(requests|replies)\.hex|bench|replay|(obj|generated)/.*|[^/]*\.(json|ys|cpp|h|log|vlt|vcd|il)"
)


@dataclass(frozen=True)
class SourceFile:
    name: str
    """The relative path under which the tools read it."""
    content: bytes
    path: Path | None = None
    """Where it came from; None if it was generated."""
    used_as: FileType | None = None
    """Where its use says more than its ending: a .v file may be a header, and data may have any name."""

    @property
    def type(self) -> FileType:
        return self.used_as or type_of(self.name)


def type_of(name: str) -> FileType:
    """By its ending. RTL with an unusual one is read as SystemVerilog."""
    return _TYPES.get(PurePath(name).suffix.lower(), "systemverilog")


def contents(files: Iterable[SourceFile]) -> dict[str, bytes]:
    return {file.name: file.content for file in files}


def read_sources(folder: Path, names: Sequence[str]) -> dict[str, bytes]:
    try:
        return {name: (folder / name).read_bytes() for name in names}
    except OSError as error:
        raise BadRequestError("architecture", f"cannot read {error.filename}: {error.strerror}") from error


def tool_name(path: str) -> str:
    """A name for it that stays in a tool's folder and needs no quoting."""
    parts = (re.sub(r"^\.\.$|^[-+]|[^\w.-]", "_", part, flags=re.ASCII) for part in PurePath(path).parts)
    return f"own/{name}" if _TAKEN.fullmatch(name := "/".join(parts)) else name


def leaves_its_folder(path: str) -> bool:
    return PurePath(path).is_absolute() or ".." in PurePath(path).parts


def tool_names(paths: Iterable[str]) -> dict[str, str]:
    """Each path under its ``tool_name``."""
    files: dict[str, str] = {}
    for path in paths:
        name = tool_name(path)
        if PurePath(files.setdefault(name, path)) != PurePath(path):
            raise BadRequestError("architecture", f"rename {path}: the tools cannot tell it from {files[name]}")
    return files
