"""Refuses VHDL of which GHDL has lost a part without an error.

- A register that it does not recognise is left as logic on the clock's edge, which its Verilog gives as a constant.
- A latch may become the constant X; since GHDL 5, only one in a variable.
- An output that nothing drives becomes Z.
"""

import functools
import re
from collections import Counter
from collections.abc import Callable, Sequence

from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.rtl.files import SourceFile, contents
from pkbench_worker.flow.reading.elaboration import Definition
from pkbench_worker.flow.reading.refusals import latch, no_body
from pkbench_worker.flow.reading.vhdl.netlist import Module, Net, modules_of
from pkbench_worker.flow.reading.vhdl.units import units_of

AS_WRITTEN = ("-di", "-dm", "-de")
"""With these, GHDL infers no register, latch or memory: what keeps its value is a loop through a multiplexer."""

_EDGE = re.compile(r"'1' when (?:rising|falling)_edge ")
_UNKNOWN = re.compile(r"""["']X+["']|\(\d+ downto 0 => 'X'\)""")
_FLOATING = re.compile(r"""constant (\w+) : .* := (?:["']Z+["']|\(\d+ downto 0 => 'Z'\));""")
_INSTANCE = re.compile(r"^  \S+ : entity work\.(\w+) ([^;]*);", re.MULTILINE)


def refuse_losses(printed: str, as_written: Callable[[], str], files: Sequence[SourceFile], advice: str) -> None:
    """``as_written`` runs GHDL again, and is called only to tell a latch from an X that the source asks for."""
    modules, written = modules_of(printed), functools.cache(lambda: modules_of(as_written()))
    read = set(list(modules)[-1:]) | {
        name
        for module in modules.values()
        for name, connections in _INSTANCE.findall(module.body)
        if name in modules and any(f" {port} => open" not in connections for port in modules[name].outputs)
    }
    for name, module in modules.items():
        if name in read and _drives_nothing(module):
            raise no_body(_entity(name, files))
        for net_name, net in module.nets.items():
            if _EDGE.match(net.value):
                raise _lost_register(module, net_name, files, advice)
        # GHDL numbers its names anew in each run, so a signal is known by its place, which a `generate` may repeat.
        suspects: Counter[object] = Counter()
        for net_name, net in _unknowns(module).items():
            place, declared, is_variable = _declaration(net_name, net, files)
            # A variable's net is only what its process left in it last time, which sound code never reads.
            if not is_variable or module.is_seen(net_name):
                suspects[net.place] += 1
                if suspects[net.place] > sum(each.place == net.place for each in _unknowns(written()[name]).values()):
                    raise latch(f"{place}{declared}")


def _unknowns(module: Module) -> dict[str, Net]:
    return {name: net for name, net in module.nets.items() if net.is_named and _UNKNOWN.fullmatch(net.value)}


def _drives_nothing(module: Module) -> bool:
    floating = _FLOATING.findall(module.body)
    return bool(module.outputs) and all(
        port in module.nets and module.nets[port].value in floating for port in module.outputs
    )


def _entity(module: str, files: Sequence[SourceFile]) -> Definition:
    """GHDL adds the generics to an entity's name."""
    entities = [
        unit for unit in units_of(files) if unit.kind == "entity" and f"{module.lower()}_".startswith(f"{unit.name}_")
    ]
    found = max(entities, key=lambda unit: len(unit.name), default=None)
    return found.definition if found else Definition(kind="entity", name=module, file=files[0].name, line=1)


def _declaration(name: str, net: Net, files: Sequence[SourceFile]) -> tuple[str, str, bool]:
    """Its place as a message opens with it, its name in the source, and whether it is a variable."""
    if net.place is None:
        return "", name, False
    file, line, column = net.place
    lines = [each.decode("latin-1").expandtabs() for each in contents(files).get(file, b"").splitlines()[:line]]
    declared = re.match(r"\w+", lines[-1][column - 1 :]) if lines and net.is_named else None
    if declared is None:
        return f"{file}:{line}: ", name, False
    before = re.sub(r"--.*", "", "\n".join([*lines[:-1], lines[-1][: column - 1]]))
    classes = re.findall(r"\b(signal|variable)\b", before.lower())
    return f"{file}:{line}: ", declared[0], classes[-1:] == ["variable"]


def _lost_register(module: Module, edge: str, files: Sequence[SourceFile], advice: str) -> StageFailedError:
    name = module.named_after(edge)
    place, declared, _ = _declaration(name, module.nets[name if module.nets[name].is_named else edge], files)
    register = "a register" if name == edge else f"the register {declared}"
    return StageFailedError(
        "tool_error",
        f"{place}GHDL dropped {register}, so the figures would leave it out. It does so where a register"
        f" is written on two edges, or only at a variable index: write it in a loop that compares the index.{advice}",
    )
