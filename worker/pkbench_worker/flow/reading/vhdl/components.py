"""The FPGAs' primitives as VHDL sees them: a package of components, and their generics on the way back to Verilog."""

import re
import struct
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from pkbench_core.rtl import vhdl
from pkbench_core.rtl.files import SourceFile
from pkbench_worker.flow.reading.vhdl.units import units_of

_PACKAGE = "vcomponents"
_LIBRARIES = frozenset(("unisim", "unimacro", "xpm"))
"""Each has a package of that name, and they all become one library."""
_ATTRIBUTE = re.compile(r"\(\*.*?\*\)", re.DOTALL)
_PARAMETER = re.compile(
    r'\bparameter\s+(?P<type>\w+\s+)?(?:\[(?P<high>\d+):0\]\s*)?(?P<name>\w+)\s*=\s*(?P<value>"[^"]*"|[^\s,;)]+)'
)
_PORTS = re.compile(
    r"\b(in|out|inout)(?:put)?\b(?:\s+(?:reg|wire|signed)\b)*\s*(?:\[(\d+):(\d+)\])?((?:\s*,?\s*(?!(?:input|output|inout)\b)\b\w+)+)"
)
_SIZED = re.compile(r"(\d+)'([bdh])(\w+)")
_TRUTH = ('"FALSE"', '"TRUE"')
_INSTANCE = re.compile(r"^  \\?(?P<cell>\w+)(?P<rest> +(?:#|\S+ +)\(\s+\.[^;]*;)", re.MULTILINE)
_ASSOCIATION = re.compile(r"\.\\?(?P<name>\w+) ?\((?:\d+'b(?P<bits>[01]+)(?=\)))?")


def package_for(files: Sequence[SourceFile], cells: Mapping[str, str]) -> SourceFile | None:
    """For sources that name one of Xilinx's libraries. ``cells`` has the Verilog declaration of each that they use."""
    named = {name for file in files for name in vhdl.outline(file.content).libraries}
    if named.isdisjoint(_LIBRARIES) or any(unit.name == _PACKAGE for unit in units_of(files)):
        return None
    words = " ".join(unit.text for unit in units_of(files))
    components = "".join(_component(name, cell, words) for name, cell in cells.items())
    text = f"library ieee;\nuse ieee.std_logic_1164.all;\n\npackage {_PACKAGE} is\n{components}end package;\n"
    return SourceFile(f"vendor/{_PACKAGE}.vhd", text.encode())


def instantiated(files: Sequence[SourceFile], cells: Collection[str]) -> list[str]:
    """But for those that the sources both declare and define."""
    outlines = [vhdl.outline(file.content) for file in files]
    own = {name.lower() for each in outlines for name in each.components} & {
        name for each in outlines for name in each.entities
    }
    names = {unit for each in outlines for _, unit in each.instances} - own
    names.update(name for unit in units_of(files) for name in re.findall(rf"\b{_PACKAGE} \. (\w+)", unit.text))
    return sorted(cell for cell in cells if cell.lower() in names)


def _component(name: str, cell: str, sources: str) -> str:
    clauses = {"generic": [_generic(each, sources) for each in _PARAMETER.finditer(cell)], "port": list(_ports(cell))}
    lists = {word: ";\n      ".join(items) for word, items in clauses.items() if items}
    body = "".join(f"    {word} (\n      {items});\n" for word, items in lists.items())
    return f"  component {name}\n{body}  end component;\n"


def _ports(cell: str) -> Iterator[str]:
    for way, high, low, names in _PORTS.findall(_PARAMETER.sub("", _ATTRIBUTE.sub("", cell))):
        kind = f"std_logic_vector({high} downto {low})" if high else "std_ulogic"
        default = "" if way != "in" else " := (others => '0')" if high else " := '0'"
        yield from (f"{name} : {way} {kind}{default}" for name in re.findall(r"\w+", names))


def _generic(parameter: re.Match[str], sources: str) -> str:
    """Xilinx's own package has booleans for most of what is "TRUE" or "FALSE", and strings for the rest."""
    name, value = parameter["name"], parameter["value"]
    sized = _SIZED.fullmatch(value)
    if value in _TRUTH and f'{name.lower()} = > "' not in sources:
        return f"{name} : boolean := {value.strip(chr(34))}"
    if value.startswith('"'):
        return f"{name} : string := {value}"
    if not (sized or parameter["high"]):
        return f"{name} : {'real' if '.' in value else 'integer'} := {value}"
    width = int(parameter["high"]) + 1 if parameter["high"] else int(value.partition("'")[0])
    number = int(sized[3].replace("x", "0"), {"b": 2, "d": 10, "h": 16}[sized[2]]) if sized else int(value)
    if width == 1:
        return f"{name} : bit := '{number}'"
    return f'{name} : {"std_logic" if name.endswith("_INVERTED") else "bit"}_vector := "{number:0{width}b}"'


def as_declared(file: SourceFile, cells: Mapping[str, str]) -> SourceFile:
    """GHDL's Verilog spells a primitive as the VHDL does, and gives it the bits of a boolean or a real."""
    spellings = {name.lower(): name for name in cells}

    def instance(found: re.Match[str]) -> str:
        if not (name := spellings.get(found["cell"].lower())):
            return found[0]
        names = {word.lower(): word for word in re.findall(r"\w+", cells[name])}
        defaults = {each["name"]: each["value"] for each in _PARAMETER.finditer(cells[name])}

        def association(given: re.Match[str]) -> str:
            formal, bits = names.get(given["name"].lower()) or str(given["name"]), given["bits"] or ""
            if len(bits) == 1 and defaults.get(formal) in _TRUTH:
                return f".{formal}({_TRUTH[int(bits)]}"
            if len(bits) == 64 and re.fullmatch(r"-?\d+\.\d+", defaults.get(formal, "")):
                return f".{formal}({struct.unpack('>d', int(bits, 2).to_bytes(8))[0]}"
            return given[0].replace(given["name"], formal, 1)

        return f"  {name}{_ASSOCIATION.sub(association, found['rest'])}"

    return replace(file, content=_INSTANCE.sub(instance, file.content.decode()).encode())
