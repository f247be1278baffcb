"""Lays out the columns of a quadratic map over GF(2) as ``gf2_quadratic`` reads them."""

from collections.abc import Sequence

from pkbench_core.fields import Int
from pkbench_hdl import gf2


def _slots(columns: Sequence[int], variables: int) -> list[int]:
    """The column for each slot of ``gf2_monomials``. A monomial that comes again gets zeros."""
    unplaced = dict(zip(gf2.monomials(variables), columns, strict=True))
    slots = [unplaced.pop(())]
    for k in range(1, variables * ((variables + 1) // 2 + 1)):
        monomial = {k % variables, k % (variables + 1)} - {variables}
        slots.append(unplaced.pop(tuple(sorted(monomial)), 0))
    return slots


def pack_columns(columns: Sequence[int], *, variables: int, outputs: int, per_step: int, group: int) -> bytes:
    slots = _slots(columns, variables)
    steps = [slots[start : start + per_step] for start in range(0, len(slots), per_step)]
    if group == 1:
        row = Int(per_step * outputs)
        return b"".join(row.pack(sum(column << outputs * i for i, column in enumerate(step))) for step in steps)
    entry = Int(outputs)
    tables = (_sums(step[start : start + group], group) for start in range(0, per_step, group) for step in steps)
    return b"".join(entry.pack(total) for table in tables for total in table)


def _sums(columns: Sequence[int], group: int) -> list[int]:
    """Entry s is the sum of the columns that the bits of s choose."""
    sums = [0]
    for column in [*columns, *[0] * (group - len(columns))]:
        sums += [total ^ column for total in sums]
    return sums
