"""Collects a core's SystemVerilog, and wraps it in the module that the test bench and the shell expect."""

import codecs
import glob
import graphlib
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePath

import pythondata_cpu_vexriscv

from pkbench_core.designs.catalogue import HDL
from pkbench_core.errors import BadRequestError

LIBRARY = HDL / "lib/rtl"
CPU = "vendor/VexRiscv.v"

_COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DEFINITION = re.compile(rb"\b(?:module|package)\s+(\w+)")
_PACKAGE = re.compile(rb"\bpackage\s+(\w+)")
_HEADERS = (".vh", ".svh")
_TAKEN = ("dut.sv", "shell.sv")

# The streams and clocking that every core has, as (direction, width, name).
_PORTS = (
    ("input", 1, "clk_i"),
    ("input", 1, "rst_i"),
    ("input", 1, "in_valid_i"),
    ("output", 1, "in_ready_o"),
    ("input", 32, "in_data_i"),
    ("input", 1, "in_last_i"),
    ("output", 1, "out_valid_o"),
    ("input", 1, "out_ready_i"),
    ("output", 32, "out_data_o"),
    ("output", 1, "out_last_o"),
)
_ACTIVITY_PORTS = ("activity_o", "activity_start_o")


def _names_in(source: bytes) -> set[str]:
    return {word.decode() for word in re.findall(rb"\w+", _COMMENT.sub(b" ", source))}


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


def compiled(sources: Iterable[str]) -> list[str]:
    """As a tool's arguments: a header is not compiled, but its folder is searched."""
    folders = {f"-I{PurePath(name).parent}" for name in sources if name.endswith(_HEADERS)}
    return [*sorted(folders), *(name for name in sources if not name.endswith(_HEADERS))]


def gather(folder: Path, sources: Sequence[str], dut: str) -> dict[str, bytes]:
    """These and the library files that they use, by relative path: packages in order of use, then modules."""
    paths = own_files(folder, sources)
    contents = read_sources(folder, list(paths.values()))
    files = {name: contents[path].removeprefix(codecs.BOM_UTF8) for name, path in paths.items()}
    files["dut.sv"] = dut.encode()
    own = {name.decode() for source in files.values() for name in _DEFINITION.findall(_COMMENT.sub(b" ", source))}
    library = {path.stem: path for path in LIBRARY.rglob("*.sv")}
    unused = library.keys() - own
    uses = {name: _names_in(source) for name, source in files.items()}
    while wanted := unused & set().union(*uses.values()):
        unused -= wanted
        for stem in wanted:
            files[f"lib/{stem}.sv"] = source = library[stem].read_bytes()
            uses[f"lib/{stem}.sv"] = _names_in(source)
    if "VexRiscv" in set().union(*uses.values()) - own:
        files[CPU] = Path(pythondata_cpu_vexriscv.data_file("VexRiscv_FullCfu.v")).read_bytes()

    defined = {name: set(map(bytes.decode, _PACKAGE.findall(_COMMENT.sub(b" ", files[name])))) for name in uses}
    packages = sorted(name for name in defined if defined[name])
    needs = {name: [other for other in packages if other != name and defined[other] & uses[name]] for name in packages}
    order = [*graphlib.TopologicalSorter(needs).static_order(), *sorted(files.keys() - needs.keys())]
    return {name: files[name] for name in order}


def wrapper(top: str, generics: Mapping[str, str], flags: int) -> str:
    """The module ``dut``: the core with its parameters bound and its activity flags padded to 32."""
    ports = [*_PORTS, *(("output", 32, name) for name in _ACTIVITY_PORTS)]
    declarations = [f"{way} logic {'[31:0] ' if width > 1 else ''}{name}" for way, width, name in ports]
    overrides = f"#{_list([f'.{name}({value})' for name, value in generics.items()])} " if generics else ""
    connections = [f".{name}" for _, _, name in _PORTS]
    connections += [f".{name}({name}[{flags - 1}:0])" for name in _ACTIVITY_PORTS if flags]
    padding = "".join(f"assign {name}[31:{flags}] = '0;\n" for name in _ACTIVITY_PORTS if flags < 32)
    return f"module dut {_list(declarations)};\n{padding}{top} {overrides}u_core {_list(connections)};\nendmodule\n"


def _list(items: Sequence[str]) -> str:
    return "(\n    " + ",\n    ".join(items) + "\n)"
