"""The ports of an elaborated module, with what a wrapper must declare to reach those that are no plain vectors."""

import sys
from collections.abc import Iterator
from typing import Any, TypedDict

from pyslang import ast

_MODULE = sys.modules[__name__]  # For a quiet exit: see pkbench_core.rtl.verilog.
_WAYS = {ast.ArgumentDirection.In: "input", ast.ArgumentDirection.Out: "output"}


class Found(TypedDict):
    """As ``pkbench_core.records.ports.Ports``, which would be slow to import."""

    listed: list[dict[str, Any]]
    declarations: dict[str, str]


def _indices(array: Any) -> range:
    return range(array.range.lower, array.range.upper + 1)


def _pieces(signal: str, kind: Any) -> Iterator[tuple[str, int]]:
    kind = kind.canonicalType
    if kind.kind == ast.SymbolKind.FixedSizeUnpackedArrayType:
        for index in _indices(kind):
            yield from _pieces(f"{signal}[{index}]", kind.elementType)
    elif kind.isUnpackedStruct:
        for member in kind:
            yield from _pieces(f"{signal}.\\{member.name} ", member.type)
    else:
        yield signal, kind.bitWidth if kind.isIntegral else 0


def _declaration(name: str, kind: Any) -> str:
    ranges = ""
    while kind.canonicalType.kind == ast.SymbolKind.FixedSizeUnpackedArrayType:
        array = kind.canonicalType
        kind, ranges = array.elementType, f"{ranges}[{array.range.left}:{array.range.right}]"
    vector = f"{'logic' if kind.isFourState else 'bit'} {'signed ' * kind.isSigned}[{kind.bitWidth - 1}:0]"
    return f"{vector if kind.isIntegral and not kind.isEnum else kind} \\{name} {ranges};"


def _port(name: str, direction: Any, kind: Any, signal: str | None) -> dict[str, Any]:
    pieces = list(_pieces(signal or "", kind))
    return {
        "name": name,
        "way": _WAYS.get(direction, "inout"),
        "width": sum(width for _, width in pieces) if all(width for _, width in pieces) else 0,
        "pieces": pieces if signal else [],
        "low": max(0, kind.fixedRange.lower) if kind.isSimpleBitVector else 0,
    }


def _add_interface(found: Found, port: Any) -> None:
    """With its parameters' defaults. Without a modport, nothing says which way its signals run."""
    instance, modport = port.connection
    if modport is None or not isinstance(instance, ast.InstanceSymbol):
        found["listed"].append({"name": port.name, "way": "inout", "width": 1})
        return
    own = {each.name: each for each in instance.body.portList if each.direction == ast.ArgumentDirection.In}
    wires = "".join(f"{_declaration(f'{port.name}:{name}', each.type)} " for name, each in own.items())
    joined = ", ".join(f".\\{name} (\\{port.name}:{name} )" for name in own)
    found["declarations"][port.name] = f"{wires}\\{instance.definition.name} \\{port.name} ({joined});"
    for name, each in own.items():
        found["listed"].append(_port(f"{port.name}.{name}", each.direction, each.type, f"\\{port.name}:{name} "))
    for each in modport:
        if isinstance(each, ast.ModportPortSymbol) and each.name not in own:
            signal = f"\\{port.name} .\\{each.name} "
            found["listed"].append(_port(f"{port.name}.{each.name}", each.direction, each.type, signal))


def ports_of(core: ast.InstanceSymbol) -> Found | None:
    """None if the declaration of one has a fault."""
    found = Found(listed=[], declarations={})
    for port in core.body.portList:
        if isinstance(port, ast.InterfacePortSymbol):
            _add_interface(found, port)
        elif not isinstance(port, ast.PortSymbol) or port.type.isError:
            return None
        elif port.name:
            is_plain = not port.type.isAggregate
            found["listed"].append(_port(port.name, port.direction, port.type, None if is_plain else f"\\{port.name} "))
            found["declarations"] |= {} if is_plain else {port.name: _declaration(port.name, port.type)}
    return found
