"""Finds how Verilog instantiates VHDL: `python -m pkbench_worker.flow.reading.vhdl.uses ENTITY... -- SLANG_ARGUMENTS`.

Each entity is among the sources as a module with only parameters. Elaboration then gives those their values.
"""

import sys
from pathlib import Path

from pydantic import BaseModel, RootModel
from pyslang import SVInt, ast, syntax

from pkbench_worker.flow.reading.elaboration import Elaboration
from pkbench_worker.flow.reading.top_parameters import is_text

USES = "uses.json"
_MODULE = sys.modules[__name__]  # For a quiet exit: see pkbench_core.rtl.verilog.


class Value(BaseModel, frozen=True):
    number: int
    bits: int
    is_text: bool = False


class Use(BaseModel):
    module: str
    parameters: dict[str, Value]
    """Those that it overrides."""
    ports: list[str]
    """Those that it names."""


Uses = RootModel[list[Use]]


def _use(instance: ast.InstanceSymbol) -> Use:
    values = {}
    for each in instance.body.parameters:
        if isinstance(each, ast.ParameterSymbol) and each.isOverridden:
            value = each.value.value
            if isinstance(value, SVInt) and not value.hasUnknown:
                values[each.name] = Value(number=int(value), bits=value.bitWidth, is_text=is_text(each))
            elif isinstance(value, str):
                values[each.name] = Value(
                    number=int.from_bytes(value.encode()), bits=8 * len(value.encode()), is_text=True
                )
            else:
                kinds = "GHDL sets only integers, enumerations, vectors and strings; change its default instead"
                sys.exit(f"error: {instance.definition.name}: VHDL cannot be given {each.name} = {each.value}. {kinds}")
    connections = instance.syntax.connections if isinstance(instance.syntax, syntax.HierarchicalInstanceSyntax) else []
    ports = [each.name.valueText for each in connections if isinstance(each, syntax.NamedPortConnectionSyntax)]
    return Use(module=instance.definition.name, parameters=values, ports=ports)


def main(arguments: list[str]) -> None:
    split = arguments.index("--")
    design = Elaboration(arguments[split + 1 :])
    found = [_use(instance) for instance in design.instances() if instance.definition.name in arguments[:split]]
    Path(USES).write_text(Uses(found).model_dump_json(), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
