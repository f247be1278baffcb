"""The VHDL test bench in which GHDL's simulator repeats what a converted entity was given."""

from collections.abc import Iterator, Sequence

from pkbench_core.rtl.reading import Converted
from pkbench_worker.flow.reading.vhdl.port_types import (
    Array,
    Enumeration,
    Heading,
    Integer,
    Logic,
    Type,
    Types,
    UnknownTypeError,
    declared,
    flattened,
)
from pkbench_worker.flow.reading.vhdl.units import Unit

BENCH = "pkbench_bench"
_HELP = "work.pkbench_replay"
_TEXT = """\
library ieee;
{context}
entity {bench} is
  {generics}
end entity;

architecture replay of {bench} is
begin
  pkbench_each : for pkbench_instance in 0 to {last} generate
    signal pkbench_started : boolean := false;
    signal pkbench_in : bit_vector({inputs} - 1 downto 0);
    signal pkbench_out : ieee.std_logic_1164.std_ulogic_vector({outputs} - 1 downto 0);
    {signals}
  begin
    pkbench_core : entity work.{entity} {generic_map} port map ({port_map});
    process begin
      {help}.play(pkbench_instance, pkbench_started, pkbench_in, pkbench_out);
      wait;
    end process;
    {processes}
  end generate;
end architecture;
"""


def _moving(expression: str, kind: Type, bits: str, *, inward: bool, depth: int = 0) -> str:
    """Statements that move ``bits`` bits between it and those below ``pkbench_at``. The leftmost is the highest."""
    if isinstance(kind, Array):
        index = f"pkbench_{depth}"
        inner = _moving(
            f"{expression}({index})", kind.element, f"{bits} / {expression}'length", inward=inward, depth=depth + 1
        )
        return f"for {index} in {expression}'range loop {inner} end loop;"
    part = f"(pkbench_at - 1 downto pkbench_at - {bits})"
    match kind:
        case Logic():
            given, taken = "ieee.std_logic_1164.to_stdulogic(pkbench_in(pkbench_at - 1))", expression
            part, bits = "(pkbench_at - 1)", "1"
        case Enumeration(name):
            given = f"{name}'val({_HELP}.number_of(pkbench_in{part}, false))"
            taken = f"{_HELP}.bits_of({name}'pos({expression}), {bits})"
        case Integer(name, is_signed):
            given = f"{name}({_HELP}.number_of(pkbench_in{part}, {is_signed}))"
            taken = f"{_HELP}.bits_of(integer({expression}), {bits})"
        case _:
            raise UnknownTypeError("an array of records")
    statement = f"{expression} <= {given};" if inward else f"pkbench_bits{part} := {taken};"
    return f"{statement} pkbench_at := pkbench_at - {bits};"


def _processes(converted: Converted, ports: dict[str, tuple[str, Type]], *, inward: bool) -> Iterator[str]:
    """One for each port, so that a wide one costs nothing while it stays the same."""
    listed = converted.inputs if inward else converted.outputs
    high = sum(listed.values())
    for name, width in listed.items():
        if name.lower() not in ports:
            raise UnknownTypeError(f"that of {name}")
        (expression, kind), span = ports[name.lower()], f"({high - 1} downto {high - width})"
        moving = f"pkbench_at := {high}; {_moving(expression, kind, str(width), inward=inward)}"
        if inward:
            yield (
                "process variable pkbench_at : natural; begin"
                f" wait on pkbench_started, pkbench_in{span}; {moving} end process;"
            )
        else:
            yield (
                f"process ({expression}) variable pkbench_at : natural;"
                f" variable pkbench_bits : ieee.std_logic_1164.std_ulogic_vector{span};"
                f" begin {moving} pkbench_out{span} <= pkbench_bits; end process;"
            )
        high -= width


def bench_for(converted: Converted, units: Sequence[Unit], instances: int) -> bytes:
    """It has the entity's own generics, so that GHDL's options set them alike. Raises ``UnknownTypeError``."""
    entity = next(unit for unit in units if (unit.kind, unit.name) == ("entity", converted.entity.lower()))
    heading, types = Heading.of(entity), Types(units)
    subtypes, generics = dict(declared(heading.ports)), [name for name, _ in declared(heading.generics)]
    ports = {
        flat: (expression, kind)
        for name, subtype in subtypes.items()
        for flat, expression, kind in flattened(name, name, types.of(subtype))
    }
    processes = (each for inward in (True, False) for each in _processes(converted, ports, inward=inward))
    return _TEXT.format(
        context=heading.context,
        bench=BENCH,
        help=_HELP,
        entity=entity.name,
        generics=f"generic ({'; '.join(heading.generics)});" if generics else "",
        last=instances - 1,
        inputs=max(1, sum(converted.inputs.values())),
        outputs=sum(converted.outputs.values()),
        signals="\n    ".join(f"signal {name} : {subtype};" for name, subtype in subtypes.items()),
        generic_map=f"generic map ({', '.join(f'{name} => {name}' for name in generics)})" if generics else "",
        port_map=", ".join(f"{name} => {name}" for name in subtypes),
        processes="\n    ".join(processes),
    ).encode("latin-1")
