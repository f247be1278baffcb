"""Collects a core's RTL: its own files, and those of the library that they need."""

import codecs
import graphlib
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath

import pythondata_cpu_vexriscv

from pkbench_core.designs.catalogue import HDL
from pkbench_core.designs.files import SourceFile, own_files, read_sources, type_of
from pkbench_core.designs.verilog import outline
from pkbench_core.fingerprints.digest import digest_of

LIBRARY = HDL / "lib/rtl"
CPU = "vendor/VexRiscv.v"


def compiled(sources: Iterable[str]) -> list[str]:
    """As a tool's arguments: a header is not compiled, but its folder is searched."""
    headers = [name for name in sources if type_of(name) == "verilog-header"]
    folders = {f"-I{PurePath(name).parent}" for name in headers}
    return [*sorted(folders), *(name for name in sources if name not in headers)]


def _library() -> dict[str, tuple[str, Path]]:
    """By the name that a source uses for it: what the tools call each file, whichever folder has it, and its path."""
    units = {path.stem: (f"lib/{path.name}", path) for path in LIBRARY.rglob("*.sv")}
    headers = {path.name: (f"lib/{path.name}", path) for path in LIBRARY.rglob("*.svh")}
    return units | headers | {"VexRiscv": (CPU, Path(pythondata_cpu_vexriscv.data_file("VexRiscv_FullCfu.v")))}


def rtl_files(folder: Path, patterns: Sequence[str], dut: str) -> list[SourceFile]:
    """Packages in order of use, then modules."""
    paths = own_files(folder, patterns)
    read = read_sources(folder, list(paths.values()))
    files = [SourceFile(name, read[path].removeprefix(codecs.BOM_UTF8), folder / path) for name, path in paths.items()]
    files.append(SourceFile("dut.sv", dut.encode()))
    library = _library()
    for file in files:
        for name in (*outline(file.content).modules, *outline(file.content).packages, PurePath(file.name).name):
            library.pop(name, None)
    for file in files:  # It grows on the way.
        for needed in library.keys() & {*outline(file.content).needs, *outline(file.content).includes}:
            name, path = library.pop(needed)
            files.append(SourceFile(name, path.read_bytes(), path))
    return _ordered({file.name: file for file in files})


def _ordered(files: dict[str, SourceFile]) -> list[SourceFile]:
    outlines = {name: outline(files[name].content) for name in sorted(files)}
    packages = [name for name in outlines if outlines[name].packages]
    needs = {
        name: [other for other in packages if other != name and outlines[other].packages & outlines[name].needs]
        for name in packages
    }
    order = [*graphlib.TopologicalSorter(needs).static_order(), *(name for name in outlines if name not in needs)]
    return [files[name] for name in order]


def rtl_fingerprint(files: Sequence[SourceFile]) -> str:
    """A file's name counts only if another includes it, and its place among the others only if it has macros."""
    outlines = [outline(file.content) for file in files]
    included = {PurePath(name).name for each in outlines for name in each.includes}
    marks = [
        f"{file.name if PurePath(file.name).name in included else ''} {file.type} {each.fingerprint}"
        for file, each in zip(files, outlines, strict=True)
    ]
    ordered = any(each.has_macros for file, each in zip(files, outlines, strict=True) if file.name != CPU)
    return digest_of(marks if ordered else sorted(marks))
