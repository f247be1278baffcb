"""Proves that no value outgrows the engine's slots, though its sums are never reduced."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction

from pkbench_hdl.formula import ZERO, Assignment, Result, Slot, Value, results_of

Range = tuple[Fraction, Fraction]
"""The least and the greatest value, in units of the modulus."""


class _Block:
    """Follows each value as a sum of slots and products, so that terms which cancel do not widen its range."""

    def __init__(self, assignment: Assignment, range_of: Callable[[Slot], Range], headroom: Fraction) -> None:
        self._range_of = range_of
        self._products: dict[Value, Range] = {}
        self._terms: dict[Value, Counter[Value]] = {}
        for result in results_of(assignment.values()):
            if result.kind == "multiply":
                corners = [x * y / headroom for x in self.range(result.a) for y in self.range(result.b)]
                self._products[result] = (min(corners) - 1, max(corners))
            else:
                self._terms[result] = self._sum(result)
            low, high = self.range(result)
            if not -headroom / 2 <= low <= high < headroom / 2:
                raise OverflowError("a value may outgrow the engine's limbs")

    def _terms_of(self, value: Value) -> Counter[Value]:
        return self._terms.get(value, Counter([] if value == ZERO else [value]))

    def _sum(self, result: Result) -> Counter[Value]:
        terms = self._terms_of(result.a).copy()
        (terms.update if result.kind == "add" else terms.subtract)(self._terms_of(result.b))
        return terms

    def range(self, value: Value) -> Range:
        low = high = Fraction(0)
        for term, count in self._terms_of(value).items():
            ends = [count * end for end in (self._range_of(term) if isinstance(term, Slot) else self._products[term])]
            low, high = low + min(ends), high + max(ends)
        # Rounding outward keeps the fractions short, and makes the search below end.
        return Fraction(math.floor(low * 16), 16), Fraction(math.ceil(high * 16), 16)


def ranges_of(
    blocks: Sequence[Assignment], inputs: Mapping[Slot, Range], place: Callable[[Slot], Hashable], headroom: Fraction
) -> dict[Hashable, Range]:
    """A range for each place that holds in whatever order the blocks run. ``headroom`` is R / P."""
    known = {place(slot): span for slot, span in inputs.items()}
    while True:
        before = dict(known)
        for assignment in blocks:
            block = _Block(assignment, lambda slot: known[place(slot)], headroom)
            for slot, (low, high) in [(slot, block.range(value)) for slot, value in assignment.items()]:
                old_low, old_high = known.get(place(slot), (low, high))
                known[place(slot)] = (min(low, old_low), max(high, old_high))
        if known == before:
            return known
