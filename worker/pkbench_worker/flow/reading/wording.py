"""Puts a message in the user's terms. The tools know the files by other names, and read some that pkbench wrote."""

import os
import re
from functools import cached_property
from pathlib import Path, PurePath

from pkbench_core.designs.design import Design
from pkbench_core.rtl.gathering import CPU, DEFINES, LIBRARY
from pkbench_core.rtl.wrapper import PROBE, WRAPPER
from pkbench_worker.flow.reading.places import declaration

_FILE = re.compile(r"(?<![\w./-])(?:\./)?(?P<file>[\w./-]*\w\.\w+)(?P<place>:(?P<line>\d+)(?:[:.-]\d+)*)?(?P<opens>:)?")
_QUOTED = re.compile(r"'\\?(\w+) ?'")
_CORE = re.compile(rf"\b(?:TOP\.)?(?:shell\.)?(?:dut|u_dut|{PROBE})\.u_core\b")
_MADE_UP = re.compile(r"(?:\bshell\.)?\$(?:auto|abc|flatten|techmap|proc\w+|driver)\$[^\s,']*[^\s,.']")
_SUPPLIED = {
    r"vendor/pkbench_numeric\.vhd": "ieee.numeric_std",
    r"vendor/.*": "the device's primitives",
    r"pkbench_\w+\.vhd": "the test bench",
}


def without_log(message: str) -> str:
    """For a command that makes no job, and so keeps no log."""
    return re.sub(r"\.?\s?See \S+\.log\.", "", message)


class Wording:
    def __init__(self, design: Design, seen_from: Path | None = None) -> None:
        """Paths are as the manifest has them, unless they are to be ``seen_from`` another folder."""
        self._design, self._seen_from = design, seen_from

    def __call__(self, message: str) -> str:
        return self.with_own_paths(self.in_own_files(message))

    @cached_property
    def _paths(self) -> dict[str, str]:
        """By the tools' names."""
        folder, paths = self._design.scheme.folder.absolute(), {}
        for file in self._design.rtl:
            if file.path and (file.name == CPU or file.path.is_relative_to(LIBRARY)):
                paths[file.name] = file.name
            elif file.path and self._seen_from:
                paths[file.name] = os.path.relpath(file.path, self._seen_from)
            elif file.path and file.path.is_relative_to(folder):
                paths[file.name] = str(file.path.relative_to(folder))
            elif file.path:
                paths[file.name] = os.path.relpath(file.path, folder) if file.used_as else str(file.path)
        return paths

    def with_own_paths(self, message: str) -> str:
        def spelt(found: re.Match[str]) -> str:
            path = self._paths.get(found["file"])
            return path + found.string[found.end("file") : found.end()] if path else found[0]

        return _FILE.sub(spelt, message)

    def in_own_files(self, message: str) -> str:
        """A place in a generated file becomes that of the user's line behind it, still under the tools' name."""
        message = _CORE.sub(self._design.architecture.top, _MADE_UP.sub("(unnamed)", message))
        return _FILE.sub(self._behind, message)

    def _behind(self, found: re.Match[str]) -> str:
        name, top, opens = found["file"], self._design.architecture.top, found["opens"] or ""
        if not found["place"] or name in self._paths:
            return found[0]
        if name in (WRAPPER, "shell.sv"):
            module, context = top, f"in joining {top} to the test bench"
        elif name.startswith("generated/"):
            module = PurePath(name).stem
            context = f"in the Verilog made of {module}"
        elif name == DEFINES:
            macros = next(file for file in self._design.rtl if file.name == DEFINES).content.split(b"\n")
            words = b"".join(macros[int(found["line"]) - 1 :][:1]).decode().split()
            return " ".join(["the macro", *words[1:2]]) + opens
        else:
            return next((what + opens for files, what in _SUPPLIED.items() if re.fullmatch(files, name)), found[0])
        # The error's text may name the port or the parameter.
        words = _QUOTED.findall(found.string[found.end() :].partition("\n")[0])
        place = declaration(self._design, module, next((word for word in words if word != module), None))
        return ": ".join(filter(None, (place, context if opens or not place else None))) + opens
