"""Packs a signature's terms into a program for rtl/rainbow_fast.sv. rtl/rainbow_fast_pkg.sv has the timing."""

import functools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .terms import ACTIVITIES, ONE, Shape, Term, pack_line

COMMANDS = ("choose", "pivot", "update", "fresh", "fold", "keep1", "keep2", "emit")

# The lines by which each part of a step comes before its update.
CHOOSE_LEAD = 4
PIVOT_LEAD = FETCH_LEAD = 2
VECTOR_LEAD = 0  # The vectors are used a cycle earlier, but leave the memory a cycle sooner too.
# The lines by which the columns' total follows their last update.
TOTAL_LAG = 3

COMMON = -1
"""As the last column's own variable: the common one again."""

Placement = dict[int, tuple[int, Term]]
"""For each column that a step uses: its own variable, and the term."""


@dataclass
class Line:
    common: int = ONE
    own: dict[int, int] = field(default_factory=dict)
    terms: dict[int, Term] = field(default_factory=dict)
    commands: set[str] = field(default_factory=set)
    activities: set[str] = field(default_factory=set)


class _Scheduler:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.columns = shape.lanes + 1
        self.lines: defaultdict[int, Line] = defaultdict(Line)
        self.now = FETCH_LEAD
        """The line of the next update."""
        self.ready: defaultdict[int, int] = defaultdict(int)
        """The first line in which a variable can be fetched."""

    def run(self) -> list[Line]:
        shape = self.shape
        for layer in (0, 1):
            start = self.now
            self._sum(shape.digest_terms(layer) + [term for term in shape.known_terms(layer) if term.a != term.b])
            self._matrix(layer)
            self._mark(start, f"building layer {layer + 1}")
            start = self.now
            self._solve(layer)
            self._mark(start, f"solving layer {layer + 1}")
        start = self.now
        for part in range(shape.parts):
            self._sum(shape.signature_terms(part))
            self.lines[self.now - 1 + TOTAL_LAG].commands.add("emit")
        self.now += TOTAL_LAG
        self._mark(start, "L2 inverse")
        return [self.lines[number] for number in range(self.now)]

    def _mark(self, start: int, activity: str) -> None:
        for number in range(start, self.now):
            self.lines[number].activities.add(activity)

    def _step(self, common: int, placement: Placement, *, fresh: bool) -> None:
        self.lines[self.now - FETCH_LEAD].common = common
        for column, (own, term) in placement.items():
            self.lines[self.now - FETCH_LEAD].own[column] = own
            self.lines[self.now - VECTOR_LEAD].terms[column] = term
        self.lines[self.now].commands |= {"update", "fresh"} if fresh else {"update"}
        self.now += 1

    def _sum(self, terms: Sequence[Term]) -> None:
        """Greedily: each step takes the common variable that fills the most columns."""
        left, fresh = dict.fromkeys(terms), True
        while left:
            options = self._options(list(left))
            common = max(options, key=lambda variable: len(options[variable]), default=ONE)
            placement = options.get(common, {})
            self._step(common, placement, fresh=fresh)
            for _, term in placement.values():
                del left[term]
            fresh = False
        self.lines[self.now - 2 + TOTAL_LAG].commands.add("fold")

    def _options(self, terms: Sequence[Term]) -> dict[int, Placement]:
        """What a step could place, for each choice of its common variable."""
        degree = Counter(variable for term in terms for variable in {term.a, term.b})
        choices = [
            (common, own, term)
            for term in terms
            for common, own in {(term.a, term.b), (term.b, term.a)}
            if common in self.shape.known(1) and max(self.ready[common], self.ready[own]) <= self.now - FETCH_LEAD
        ]
        # Terms whose other variable has few left go first, to spare it a step of its own. The constant can
        # go in any column, so it goes last.
        choices.sort(key=lambda choice: (choice[1] == ONE, degree[choice[1]], choice))
        options: defaultdict[int, Placement] = defaultdict(dict)
        for common, own, term in choices:
            reachable = range(self.columns) if own == ONE else [own % self.columns]
            if (column := next((c for c in reachable if c not in options[common]), None)) is not None:
                options[common][column] = own, term
        return options

    def _matrix(self, layer: int) -> None:
        """A step for each known variable, with its square in the right-hand side, which the sum then joins."""
        known = self.shape.known(layer)
        steps = max(len(known), TOTAL_LAG)
        for a in range(steps):
            terms = self.shape.matrix_terms(layer, a) if a in known else []
            # A column moves down one place in each later step.
            placement = {(j + steps - 1 - a) % self.shape.lanes: (ONE, term) for j, term in enumerate(terms)}
            if a in known:
                placement[self.shape.lanes] = COMMON, Term("layer", layer, a, a)
            self._step(a if a in known else ONE, placement, fresh=a == 0)

    def _solve(self, layer: int) -> None:
        for _ in self.shape.oil(layer):
            self.now += CHOOSE_LEAD
            self.lines[self.now - CHOOSE_LEAD].commands.add("choose")
            self.lines[self.now - PIVOT_LEAD].commands.add("pivot")
            self.lines[self.now].commands.add("update")
            self.now += 1
        self.lines[self.now].commands.add(f"keep{layer + 1}")
        self.ready |= dict.fromkeys(self.shape.oil(layer), self.now + 1)


@functools.cache
def schedule(shape: Shape) -> list[Line]:
    return _Scheduler(shape).run()


def pack(shape: Shape, coefficients: Mapping[Term, bytes]) -> bytes:
    columns = range(shape.lanes + 1)
    blocks = -(-(1 + shape.n + shape.m) // len(columns))
    packed = []
    for line in schedule(shape):
        vectors = b"".join(coefficients[line.terms[c]] if c in line.terms else bytes(shape.lanes) for c in columns)
        owns = (line.own.get(column, ONE) for column in columns)
        fields = [
            ({ONE: blocks, COMMON: blocks + 1}.get(own, own // len(columns)), (blocks + 1).bit_length()) for own in owns
        ]
        fields.append((line.common, shape.known(1)[-1].bit_length()))
        fields += [(name in line.commands, 1) for name in COMMANDS]
        fields += [(name in line.activities, 1) for name in ACTIVITIES[1:]]
        packed.append(pack_line(vectors, fields))
    return b"".join(packed)
