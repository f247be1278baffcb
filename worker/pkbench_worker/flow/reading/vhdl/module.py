"""One Verilog module for a VHDL entity. GHDL fixes the generics, so it holds a body for each set of them in use."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pkbench_core.rtl.vhdl import Entity
from pkbench_worker.flow.reading.vhdl import tap
from pkbench_worker.flow.reading.vhdl.uses import Use, Value

_UNSET = "'x"
_MODULE = re.compile(r"^module (?P<name>\S+) ?\n(?P<head>[^;]*);\n(?P<body>.*?)^endmodule", re.MULTILINE | re.DOTALL)
_INSTANCE = re.compile(r"^  \\?(\w+) +(?:#|\S+ +)\(\s+\.", re.MULTILINE)
_PORT = re.compile(r"(input|output|inout) +(?:\[(\d+):0\] )?\\?(\w+)")


@dataclass(frozen=True)
class Variant:
    parameters: Mapping[str, Value]
    verilog: str
    """GHDL's, repaired. Its last module is the entity."""
    key: str

    def ports(self, way: str) -> dict[str, int]:
        """The width of each."""
        *_, top = _MODULE.finditer(self.verilog)
        return {port: int(high or 0) + 1 for own, high, port in _PORT.findall(top["head"]) if own == way}

    @property
    def foreign(self) -> tuple[str, ...]:
        """The components that no entity is bound to: they are Verilog, or primitives."""
        bodies = {part["name"].lstrip("\\"): part["body"] for part in _MODULE.finditer(self.verilog) if part["body"]}
        used = (name for body in bodies.values() for name in _INSTANCE.findall(body))
        return tuple(dict.fromkeys(name for name in used if name not in bodies))


def stub(name: str, entity: Entity, spellings: Sequence[str]) -> str:
    """VHDL ignores case and Verilog does not, so a generic is there in each spelling that the Verilog has."""
    names = [*entity.generics, *(word for word in spellings if word.lower() in entity.generics and not word.islower())]
    parameters = ", ".join(f"parameter \\{each} = {_UNSET}" for each in names)
    return f"module \\{name} {f'#({parameters})' if names else ''}"


def _renamed(text: str, names: Mapping[str, str]) -> str:
    """Not where a name is an instance's port, or part of a file's."""
    words = r'"[^"]*"|[.$\']\\?\w+|\\?(\w+)'
    return re.sub(words, lambda word: f"\\{names[word[1]]} " if word[1] in names else word[0], text)


def _retyped(text: str, modules: Mapping[str, str]) -> str:
    """Where an instance or a module begins."""
    start = r"^(module |  )\\?(\w+)(?= ?\n| +#\(| +\S+ +\()"
    return re.sub(
        start, lambda at: f"{at[1]}\\{modules[at[2]]} " if at[2] in modules else at[0], text, flags=re.MULTILINE
    )


def module_for(
    head: str, entity: Entity, uses: Sequence[Use], variants: Sequence[Variant], verilog_modules: Sequence[str]
) -> str:
    """``head`` is the entity's ``stub``."""
    name = uses[0].module
    spelt = {port.lower(): port for use in uses for port in use.ports}
    by_lower = {module.lower(): module for module in verilog_modules}
    inner, bodies, ports = [], [], []
    for number, variant in enumerate(variants):
        *parts, top = _MODULE.finditer(variant.verilog)
        modules = {own: by_lower.get(own.lower(), own) for own in variant.foreign}
        modules |= {(own := part["name"].lstrip("\\")): f"{name}_{number}_{own}" for part in parts if part["body"]}
        inner += [_retyped(part[0], modules) for part in parts if part["body"]]
        found = {port: (way, int(high or 0)) for way, high, port in _PORT.findall(top["head"])}
        names = {port: spelt.get(port.lower(), port) for port in found}
        body = _renamed(_retyped(top["body"], modules), {old: new for old, new in names.items() if old != new})
        inputs, outputs = ([names[port] for port in variant.ports(way)] for way in ("input", "output"))
        bodies.append(body + tap.tap(variant.key, inputs, outputs))
        ports.append({names[port]: shape for port, shape in found.items()})

    # GHDL puts the inputs first; a connection by position needs the entity's order.
    places = {port: place for place, port in enumerate(entity.ports)}
    ordered = sorted(ports[0], key=lambda port: places.get(port.lower(), len(places)))
    given = sorted({parameter for variant in variants for parameter in variant.parameters})
    tests = [" && ".join(_is(each, variant.parameters.get(each)) for each in given) for variant in variants[:-1]]

    def declaration(port: str) -> str:
        highs = [each[port][1] for each in ports]
        high = "".join(f"{test} ? {high} : " for test, high in zip(tests, highs, strict=False)) + str(highs[-1])
        return f"  {ports[0][port][0]} wire {f'[({high}):0] ' if any(highs) else ''}\\{port} "

    choices = "".join(f"if ({test}) begin : g_{n}\n{bodies[n]}end else " for n, test in enumerate(tests))
    body = f"{choices}begin : g_{len(tests)}\n{bodies[-1]}end\n" if tests else bodies[0]
    declarations = ",\n".join(map(declaration, ordered))
    return "\n\n".join([f"{tap.SHARED}{head} (\n{declarations}\n);\n{body}endmodule", *inner]) + "\n"


def _is(parameter: str, value: Value | None) -> str:
    if value is None:
        return f"$isunknown(\\{parameter} )"
    number = f"{value.bits}'h{value.number % 2**value.bits:x}"
    return f"(!$isunknown(\\{parameter} ) && $bits(\\{parameter} ) == {value.bits} && \\{parameter} == {number})"
