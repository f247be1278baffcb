"""What every cell is lowered to. A net is a number: Yosys's own from 2 up, and negative if a model made it."""

from dataclasses import dataclass, field
from typing import NamedTuple

ZERO = 0
ONE = 1

Nets = tuple[int, ...]
"""The least significant first."""


@dataclass(slots=True, eq=False)
class Lut:
    """Of up to 4 inputs, which together number the bit of the table that is its one output."""

    inputs: Nets
    outputs: Nets
    table: int


@dataclass(slots=True, eq=False)
class Chain:
    """Stages of a carry chain. Each has two tables of its four inputs, which give ``propagate`` and ``generate``.

    Its sum is ``propagate ^ carry``, and its own carry is ``carry if propagate else generate``.
    """

    inputs: Nets
    """The carry in, then four for each stage."""
    outputs: Nets
    """The sums, then the carry out."""
    tables: tuple[tuple[int, int], ...]

    @property
    def operands(self) -> list[Nets]:
        """The first input of every stage, then the second, and so on."""
        return [self.inputs[1 + pin :: 4] for pin in range(4)]


@dataclass(slots=True, eq=False)
class Multiplier:
    inputs: Nets
    """Two factors of equal width."""
    outputs: Nets
    signed: tuple[bool, bool]


@dataclass(slots=True, eq=False)
class Write:
    """At a rising edge, stores the bits of ``data`` that ``mask`` selects, from bit ``address`` of a memory up."""

    clock: int
    enable: int
    address: Nets
    data: Nets
    mask: int


@dataclass(slots=True, eq=False)
class Memory:
    """A row of bits. No read or write may cross a multiple of 64."""

    bits: int
    """A power of two."""
    initial: int
    writes: list[Write] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Read:
    """Shows a memory's bits from the one that the inputs number, with no clock."""

    inputs: Nets
    outputs: Nets
    memory: Memory


class Control(NamedTuple):
    """Flip-flops act on the clock's rising edge, and a reset needs no enable."""

    clock: int
    enable: int = ONE
    reset: int = ZERO
    asynchronous: bool = False


@dataclass(slots=True, eq=False)
class FlipFlop:
    inputs: Nets
    outputs: Nets
    control: Control
    reset_value: int
    initial: int


Gate = Lut | Chain | Multiplier | Read
Primitive = Gate | FlipFlop
