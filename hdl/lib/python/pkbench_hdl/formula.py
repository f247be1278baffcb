"""Formulas over a field, written with Python's operators and recorded as steps for a coprocessor.

Modulo a prime, ``*`` is the Montgomery product, so a formula's values are all scaled by R.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Kind = Literal["add", "subtract", "multiply", "cube"]


class Value:
    def __add__(self, other: "Value") -> "Value":
        return other if self == ZERO else self if other == ZERO else Result("add", self, other)

    def __sub__(self, other: "Value") -> "Value":
        return self if other == ZERO else Result("subtract", self, other)

    def __mul__(self, other: "Value") -> "Value":
        return ZERO if ZERO in (self, other) else Result("multiply", self, other)

    def __neg__(self) -> "Value":
        return ZERO - self

    def cube(self) -> "Value":
        """One step, which only a datapath of characteristic 3 has."""
        return Result("cube", self, ZERO)

    def __rmul__(self, count: int) -> "Value":
        """A small multiple, by doubling and adding."""
        if count == 1:
            return self
        half = count // 2 * self
        return half + half + self if count % 2 else half + half


@dataclass(frozen=True)
class Slot(Value):
    """A component of a named variable."""

    name: str
    index: int = 0


@dataclass(frozen=True, eq=False)
class Result(Value):
    kind: Kind
    a: Value
    b: Value
    serial: int = field(default_factory=itertools.count().__next__)


ZERO = Slot("zero")
ONE = Slot("one")
UNIT = Slot("unit")
"""The plain number 1: a product with it leaves the Montgomery domain."""
R_SQUARED = Slot("r_squared")
"""A product with it enters the domain."""

Assignment = Mapping[Slot, Value]
"""All at once: every value is formed from what the slots held before."""


class Step(NamedTuple):
    kind: Kind
    d: Value
    """A slot, or else the result itself, which needs a temporary one."""
    a: Value
    b: Value


def variable(name: str, size: int) -> list[Slot]:
    return [Slot(name, index) for index in range(size)]


def assign(slots: Iterable[Slot], values: Iterable[Value]) -> dict[Slot, Value]:
    return dict(zip(slots, values, strict=True))


def constants(modulus: int, r: int) -> dict[Slot, int]:
    return {ZERO: 0, UNIT: 1, ONE: r % modulus, R_SQUARED: r * r % modulus}


def results_of(values: Iterable[Value]) -> list[Result]:
    """All that these need, in the order in which the formula formed them."""
    found: set[Result] = set()
    pending = list(values)
    while pending:
        if isinstance(value := pending.pop(), Result) and value not in found:
            found.add(value)
            pending += [value.a, value.b]
    return sorted(found, key=lambda result: result.serial)


def steps_of(assignment: Assignment) -> list[Step]:
    """A result goes straight to its slot, unless a later step still needs what is there."""
    wanted = {
        slot: value if isinstance(value, Result) else Result("add", value, ZERO)
        for slot, value in assignment.items()
        if value != slot
    }
    results = results_of(wanted.values())
    last_read = {operand: result.serial for result in results for operand in (result.a, result.b)}
    home: dict[Value, Value] = {}
    copies = []
    for slot, result in wanted.items():
        if result not in home and last_read.get(slot, -1) <= result.serial:
            home[result] = slot
        else:
            copies.append((slot, result))
    steps = [Step(r.kind, home.get(r, r), home.get(r.a, r.a), home.get(r.b, r.b)) for r in results]
    return steps + [Step("add", slot, home.get(result, result), ZERO) for slot, result in copies]


def allocate(steps: Sequence[Step], addresses: range) -> dict[Value, int]:
    """An address for each temporary result. One is used again after the last step that reads it."""
    last_read = {operand: place for place, step in enumerate(steps) for operand in (step.a, step.b)}
    free = list(reversed(addresses))
    temporaries: dict[Value, int] = {}
    for place, step in enumerate(steps):
        for operand in dict.fromkeys((step.a, step.b)):
            if operand in temporaries and last_read[operand] == place:
                free.append(temporaries[operand])
        if isinstance(step.d, Result):
            if not free:
                raise ValueError(f"the formula needs more than {len(addresses)} temporary slots")
            temporaries[step.d] = free.pop()
    return temporaries
