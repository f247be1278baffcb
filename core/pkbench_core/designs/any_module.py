"""Makes a design's folder of loose source files, for a module of which only area and Fmax are wanted."""

import glob
import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pkbench_core.designs.catalogue import MANIFEST, Scheme, parse_manifest
from pkbench_core.designs.design import Design
from pkbench_core.errors import BadRequestError, quote
from pkbench_core.rtl import vhdl
from pkbench_core.rtl.files import VERILOG, SourceFile
from pkbench_core.rtl.references import with_references
from pkbench_core.rtl.verilog import outline

OPERATION = "measure"
_ARCHITECTURE = "registered"
_IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]*"
_SHOWN = 12


@dataclass(frozen=True)
class AnyModule:
    top: str
    files: Sequence[Path]
    clocks: Sequence[str] = ()
    parameters: Mapping[str, int] = field(default_factory=dict)
    defines: Mapping[str, str] = field(default_factory=dict)
    include_dirs: Sequence[Path] = ()

    @property
    def scheme(self) -> str:
        return f"module-{self.top.lower()}"

    @property
    def common_folder(self) -> Path:
        """The deepest that holds them all."""
        folders = [os.path.abspath(each) for each in (*(f.parent for f in self.files), *self.include_dirs)]  # noqa: PTH100
        return Path(os.path.commonpath(folders))

    def write(self, folder: Path) -> None:
        """Copies only what the sources name, so that nothing else is uploaded."""
        root = self._root()
        for file in self._checked_files(root):
            if file.path:
                copy = folder / os.path.relpath(file.path, root)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.path, copy)
        (folder / MANIFEST).write_text(self._manifest(root), encoding="utf-8")

    def design_in(self, root: Path) -> Design:
        """With its files where they are, as if its manifest were in this folder."""
        self._checked_files(root)
        manifest = parse_manifest(root / MANIFEST, self._manifest(root).encode())
        return Design(Scheme(root, manifest), OPERATION, _ARCHITECTURE, self.parameters)

    def reading_keys(self, root: Path) -> dict[str, object]:
        """Those of an architecture that say which files to read, and how, for a manifest in this folder."""
        patterns, include_dirs = self._paths(root)
        keys = {"top": self.top, "sources": patterns, "include_dirs": include_dirs}
        return {**keys, **{f"defines.{name}": text for name, text in self.defines.items()}}

    def _root(self) -> Path:
        """The current folder if it holds them all, since sources often name their data from there."""
        common = self.common_folder
        return Path.cwd() if common.is_relative_to(Path.cwd()) and Path.cwd().name else common

    def _paths(self, root: Path) -> tuple[list[str], list[str]]:
        patterns = list(dict.fromkeys(glob.escape(os.path.relpath(path, root)) for path in self.files))
        return patterns, [os.path.relpath(path, root) for path in self.include_dirs]

    def _checked_files(self, root: Path) -> list[SourceFile]:
        macros = SourceFile("macros.sv", "".join(f"`define {n} {text}\n" for n, text in self.defines.items()).encode())
        found = with_references(root, *self._paths(root), [macros], trusted=True)
        self._check_names(found)
        return found

    def _check_names(self, files: Sequence[SourceFile]) -> None:
        """A quick answer to a slip of the pen. The tools have the last word."""
        modules = {name for file in files if file.type in VERILOG for name in outline(file.content).modules}
        entities = {name for file in files if file.type == "vhdl" for name in vhdl.outline(file.content).entities}
        if not re.fullmatch(_IDENTIFIER, self.top) or (self.top not in modules and self.top.lower() not in entities):
            known = ", ".join(sorted(modules | entities)[:_SHOWN]) or "no module"
            raise BadRequestError("top", f"the files have no module {quote(self.top)}; they have {known}")
        text = b" ".join(file.content for file in files if file.type != "data").decode("latin-1").lower()
        words = set(re.findall(_IDENTIFIER, text))
        for option, names in (("clock", self.clocks), ("parameters", self.parameters)):
            for name in names:
                if name.lower() not in words:
                    raise BadRequestError(option, f"{self.top} has no {quote(name)}")
        for name, value in self.defines.items():
            if not re.fullmatch(_IDENTIFIER, name) or not value.isprintable():
                raise BadRequestError("define", f"{quote(name)} is not a macro's name with one line of text")

    def _manifest(self, root: Path) -> str:
        keys = self.reading_keys(root) | {"clocks": self.clocks}
        # As knobs, so that the job shows them, and jobs that differ in them stand side by side.
        for name, value in self.parameters.items():
            knob = {"help": "As given.", "choices": [value], "default": value}
            keys |= {f"generics.{name}": name} | {f"parameters.{name}.{key}": each for key, each in knob.items()}
        lines = [f'name = "{self.scheme}"', f'title = "{self.top}"', f"operations.{OPERATION}.checked = false", ""]
        lines.append(f"[operations.{OPERATION}.architectures.{_ARCHITECTURE}]")
        lines += [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items()]
        return "\n".join(lines) + "\n"
