"""The FPGA's own cells, where a design instantiates them. Their declarations and most of their models are Yosys's."""

import contextlib
import functools
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pkbench_core.designs.design import Design
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.rtl.files import VERILOG, SourceFile
from pkbench_core.rtl.gathering import needs_of
from pkbench_core.rtl.reading import SUPPORT, Reading
from pkbench_core.rtl.verilog import outline
from pkbench_core.targets.devices import Device
from pkbench_core.targets.families import FAMILIES, family_of
from pkbench_core.targets.family import Family
from pkbench_worker.flow.reading import vendor_ip
from pkbench_worker.flow.reading.vhdl import components
from pkbench_worker.flow.steps.runner import Runner

_INCLUDE = re.compile(r'^`include "(.*)"', re.MULTILINE)
_MODULE = re.compile(r"^(\(\*.*\*\)\s*)?(module (\w+)(?s:.*?))\bendmodule\b", re.MULTILINE)
_TIMING = re.compile(r"\bspecify\b.*?\bendspecify\b|`ifdef YOSYS\s+function\b.*?`endif", re.DOTALL)
# The DSP48E1's model ends the run at a forbidden input, which a random start state may give it before the reset.
_INPUT_CHECK = re.compile(r'\$fatal\(1, "[^"]*\bwhen\b[^"]*"\)')
# Comments, subroutines, and the width of a text, with which that would reach the router as a number.
_NO_DECLARATION = re.compile(
    r'//[^\n]*|/\*.*?\*/|\b(function|task)\b.*?\bend\1\b|(?<=parameter )\[\d+:0\](?= \w+ = ")', re.DOTALL
)
_DECLARATION = re.compile(r"(?<!\")\b(?:parameter|input|output|inout)\b[^;]*;")
_BEHAVIOUR = re.compile(r"\b(?:assign|always|initial)\b|\.\w+\s*\(|\w\s*#?\s*\(.*\)\s*;")
_UNKNOWN = re.compile(
    r"(?:containing module:|unknown module|resolve module reference:) '(\w+)'"
    r'|unit "(\w+)" not found in|entity "(\w+)" has no architecture|no declaration for "((?i:xpm_\w+|\w+_macro))"'
)
_CLOCK_PIN = re.compile(r"clkbuf_sink[^;,]*?\binput\s+(\w+)|\binput\b[\w\s,]*?\b(W?CK|CLK[ABRW]?)\b")
_OTHER_MAKERS = {
    "Intel's FPGAs": ("intel_alm/common/megafunction_bb.v",),
    "Gowin's FPGAs": ("gowin/cells_sim.v",),
}


@dataclass(frozen=True)
class _Library:
    macros: str
    cells: dict[str, str]
    """Each one's text, short of its `endmodule`."""
    modelled: frozenset[str]


def _whole(path: Path) -> str:
    return _INCLUDE.sub(lambda line: _whole(path.parent / line[1]), path.read_text(encoding="utf-8"))


def _has_behaviour(cell: str) -> bool:
    """Some, such as Xilinx's block RAMs, have only their ports and their timing, and are not marked as black boxes."""
    return bool(_BEHAVIOUR.search(_DECLARATION.sub("", _NO_DECLARATION.sub("", cell).partition(";")[2])))


@functools.cache
def _library(prefix: Path, files: tuple[str, ...]) -> _Library:
    text = _TIMING.sub("", "\n".join(_whole(prefix / "share/yosys" / name) for name in files))
    text, cells, modelled = _INPUT_CHECK.sub("", text), {}, set()
    for attributes, declaration, name in _MODULE.findall(text):
        body = SUPPORT / f"{name}.svh"
        cells[name] = declaration + (body.read_text(encoding="utf-8") if body.exists() else "")
        if body.exists() or ("blackbox" not in attributes and _has_behaviour(declaration)):
            modelled.add(name)
    first = _MODULE.search(text)
    return _Library(text[: first.start()] if first else "", cells, frozenset(modelled))


def _library_of(runner: Runner, family: Family) -> _Library:
    return _library(runner.toolchain.prefix, tuple(family.primitives))


def _own_modules(reading: Reading) -> set[str]:
    """Not the declarations that ``with_primitives`` adds."""
    files = (file for file in reading.files if file.path or not file.name.startswith("vendor/"))
    return {name for file in files if file.type in VERILOG for name in outline(file.content).modules}


def _used(reading: Reading, cells: Mapping[str, str]) -> list[str]:
    own = _own_modules(reading)
    names = sorted({name for file in reading.files for name in needs_of(file)} & cells.keys() - own)
    for name in names:  # It grows on the way.
        names += sorted(outline(cells[name].encode()).needs & cells.keys() - {*own, *names})
    return names


def names_of_primitives(runner: Runner, family: Family) -> Collection[str]:
    return _library_of(runner, family).cells.keys()


def clock_pins(runner: Runner, reading: Reading, family: Family) -> dict[str, Sequence[str]]:
    """Of the cells that Yosys infers, and of those that the design instantiates."""
    cells = _library_of(runner, family).cells
    found = {name: ["".join(pin) for pin in _CLOCK_PIN.findall(cells[name])] for name in _used(reading, cells)}
    return {name: list(dict.fromkeys(pins)) for name, pins in found.items() if pins} | dict(family.clock_pins)


def buffers(runner: Runner, reading: Reading, family: Family) -> list[str]:
    """Those that the design instantiates."""
    return [name for name in _used(reading, _library_of(runner, family).cells) if re.match("I?BUF|INV$", name)]


def _black_box(cell: str) -> str:
    """Only its declarations: slang would pass a local parameter on to Yosys, whose own cell has none."""
    head, _, body = _NO_DECLARATION.sub("", cell).partition(";")
    return f"(* blackbox *) {head};\n" + "".join(f"{line}\n" for line in _DECLARATION.findall(body))


def _text(library: _Library, cells: Iterable[str]) -> bytes:
    text = "".join(f"{cell}endmodule\n\n" for cell in cells)
    return (library.macros + text).encode() if text else b""


def models_for(runner: Runner, reading: Reading, family: Family) -> bytes:
    """A cell that has none is left out, so that only a real use of it fails."""
    library = _library_of(runner, family)
    return _text(library, (library.cells[name] for name in _used(reading, library.cells) if name in library.modelled))


def with_primitives(runner: Runner, reading: Reading, family: Family, *, simulated: bool) -> Reading:
    if not reading.lenient:
        return reading
    library = _library_of(runner, family)
    black_boxes = (_black_box(library.cells[name]) for name in _used(reading, library.cells))
    text = models_for(runner, reading, family) if simulated else _text(library, black_boxes)
    name = f"vendor/{family.name}_{'models' if simulated else 'cells'}.sv"
    return reading.plus(SourceFile(name, text)) if text else reading


def with_components(runner: Runner, reading: Reading) -> Reading:
    """Xilinx's package for VHDL, on any device: sources often name it and use nothing of it."""
    if not (files := [file for file in reading.files if file.type == "vhdl"]):
        return reading
    cells = _library_of(runner, FAMILIES["xc7"]).cells
    package = components.package_for(
        files, {name: _black_box(cells[name]) for name in components.instantiated(files, cells)}
    )
    return reading.plus(package) if package else reading


def with_instances_as_declared(runner: Runner, reading: Reading, family: Family) -> Reading:
    """Those of primitives, in converted VHDL."""
    foreign = {name.lower() for converted in reading.conversions for name in converted.foreign}
    if not (foreign := foreign - {name.lower() for name in _own_modules(reading)}):
        return reading
    cells = {
        name: _black_box(cell) for name, cell in _library_of(runner, family).cells.items() if name.lower() in foreign
    }
    files = (
        components.as_declared(file, cells) if file.name.startswith("generated/") else file for file in reading.files
    )
    return replace(reading, files=tuple(files))


@contextlib.contextmanager
def explaining_primitives(runner: Runner, design: Design, device: Device) -> Iterator[None]:
    """Where a tool does not know a module, its message gains whose cell or IP that is."""
    try:
        yield
    except StageFailedError as error:
        kind, message = error.failure.kind, error.failure.message
        if encrypted := vendor_ip.encrypted_part(design, message):
            raise StageFailedError(kind, encrypted) from error
        modules = dict.fromkeys("".join(groups) for groups in _UNKNOWN.findall(message))
        explanations = (
            vendor_ip.why_missing(design, name)
            or _whose(runner, name, device)
            or vendor_ip.where_encrypted(design, name)
            for name in modules
        )
        if explanation := " ".join(filter(None, explanations)):
            raise StageFailedError(kind, f"{explanation} {message}") from error
        raise


def _whose(runner: Runner, cell: str, device: Device) -> str | None:
    if cell in _library_of(runner, family_of(device)).cells:
        return f"There is no model of {cell} to simulate, so the core cannot be checked; `pkbench measure` needs none."
    makers = {family.title: tuple(family.primitives) for family in FAMILIES.values()} | _OTHER_MAKERS
    owners = [maker for maker, files in makers.items() if cell in _library(runner.toolchain.prefix, files).cells]
    return f"{cell} is a primitive of {' and of '.join(owners)}, and {device.name} has none." if owners else None
