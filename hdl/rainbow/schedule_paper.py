"""The paper's schedule, as a program for rtl/rainbow_paper.sv."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from .terms import ACTIVITIES, ONE, Shape, Term, pack_line

COMMANDS = ("pairs", "add", "load", "eliminate", "second", "keep_oil")


@dataclass
class Line:
    activities: set[str]
    terms: Sequence[Term] = ()
    variables: Sequence[int] = ()
    to_sum: int | None = None
    commands: set[str] = field(default_factory=set)


def _groups(shape: Shape) -> int:
    return shape.lanes + shape.lanes % 2


def _chunks(terms: Sequence[Term], size: int) -> Iterator[Sequence[Term]]:
    return (terms[start : start + size] for start in range(0, len(terms), size))


def _linear(shape: Shape, terms: Sequence[Term], to_sum: int, activity: str) -> list[Line]:
    return [Line({activity}, chunk, [term.b for term in chunk], to_sum) for chunk in _chunks(terms, _groups(shape))]


def _layer(shape: Shape, layer: int) -> list[Line]:
    building, half = f"building layer {layer + 1}", _groups(shape) // 2
    terms = shape.known_terms(layer)
    lines = []
    # Vinegar x vinegar takes two multipliers a term. Then the linear terms, and vinegar x oil.
    for chunk in _chunks([term for term in terms if term.a != ONE], half):
        firsts = [term.a for term in chunk] + [ONE] * (half - len(chunk))
        lines.append(Line({building}, chunk, firsts + [term.b for term in chunk], layer, {"pairs"}))
    lines += _linear(shape, [term for term in terms if term.a == ONE], layer, building)
    for a in shape.known(layer):
        commands = {"load" if a == ONE else "add", *(["second"] if layer else [])}
        lines.append(Line({building}, shape.matrix_terms(layer, a), [a] * _groups(shape), None, commands))
    if layer:
        # The first line copies layer 1's solution, so it cannot use it yet.
        if set(lines[0].variables) & set(shape.oil(0)):
            lines.insert(0, Line({building}))
        lines[0].commands.add("keep_oil")
    return lines + [Line({f"solving layer {layer + 1}"}, commands={"eliminate"}) for _ in shape.oil(layer)]


def schedule(shape: Shape) -> list[Line]:
    lines = [line for layer in (0, 1) for line in _linear(shape, shape.digest_terms(layer), layer, "L1 inverse")]
    lines += _layer(shape, 0) + _layer(shape, 1)
    parts = [_linear(shape, shape.signature_terms(part), 2 + part, "L2 inverse") for part in range(shape.parts)]
    # Each part's first line runs beside the end of the last solve, if it needs none of its results. That
    # overlap makes up for the columns that the paper's count of 12 cycles for L2^-1 leaves out.
    early = [part.pop(0) for part in parts[: shape.o2] if max(part[0].variables) in shape.known(1)]
    for line, solving in zip(reversed(early), reversed(lines), strict=False):
        solving.activities |= line.activities
        solving.terms, solving.variables, solving.to_sum = line.terms, line.variables, line.to_sum
    return lines + list(itertools.chain(*parts))


def pack(shape: Shape, coefficients: Mapping[Term, bytes]) -> bytes:
    groups, index_bits = _groups(shape), (shape.n + shape.m).bit_length()
    packed = []
    for line in schedule(shape):
        columns = b"".join(coefficients[term] for term in line.terms).ljust(groups * shape.lanes, b"\0")
        fields = [(variable, index_bits) for variable in [*line.variables, *[ONE] * groups][:groups]]
        fields += [(line.to_sum == index, 1) for index in range(2 + shape.parts)]
        fields += [(name in line.commands, 1) for name in COMMANDS]
        fields += [(name in line.activities, 1) for name in ACTIVITIES]
        packed.append(pack_line(columns, fields))
    return b"".join(packed)
