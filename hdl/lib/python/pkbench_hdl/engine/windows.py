"""Powers in any group, by fixed windows of four bits: the same steps for every exponent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pkbench_hdl.engine.modular import ModularProgram
from pkbench_hdl.engine.program import Program, table_row
from pkbench_hdl.formula import ONE, Slot, Value, assign, variable

Element = Sequence[Value]


@dataclass(frozen=True)
class Group:
    identity: Element
    multiply: Callable[[Element, Element], Element]
    square: Callable[[Element], Element]


_FIELD = Group([ONE], lambda a, b: [a[0] * b[0]], lambda a: [a[0] * a[0]])


def fill_table(program: Program, group: Group, base: Element) -> None:
    """With the powers 0 to 15, in place of those of any earlier base."""
    size = len(base)
    power, first = variable("power", size), table_row(1, size)
    program.assign(assign([*power, *first, *table_row(0, size)], [*base, *base, *group.identity]))
    with program.loop(program.public_digits(0x23456789ABCDEF)):
        product = group.multiply(power, first)
        program.assign(assign([*power, *table_row(None, size)], [*product, *product]))


def power_from_table(program: Program, group: Group, digits: range) -> list[Slot]:
    """The next power overwrites the slots that this one is in."""
    entry = table_row(None, len(group.identity))
    with program.loop(digits[-1:]):
        power = program.let("power", entry)
    with program.loop(digits[:-1]):
        square: Element = power
        for _ in range(4):
            square = group.square(square)
        program.assign(assign(power, group.multiply(square, entry)))
    return power


def invert(program: ModularProgram, value: Value) -> Slot:
    """As the power p - 2. The operation is refused if the value is zero."""
    program.require_nonzero([value])
    fill_table(program, _FIELD, [value])
    return power_from_table(program, _FIELD, program.public_digits(program.modulus - 2))[0]
