"""Where the models of cells put their primitives. It folds constants, and shares the LUTs that models add."""

import functools
import itertools
from collections.abc import Callable, Sequence

from pkbench_core.netlist.primitives import ONE, ZERO, Control, FlipFlop, Lut, Memory, Nets, Primitive, Read

MUX = 0xCA
"""The table of inputs (if_zero, if_one, select)."""

_BUFFER = 0b10
_INVERTER = 0b01


class Logic:
    def __init__(self) -> None:
        self.primitives: list[Primitive] = []
        self.wires: list[tuple[int, int]] = []
        """Each is a net, and the net that it merely repeats."""
        self.collisions: list[int] = []
        """Each changes when a block RAM first gives noise."""
        self._fresh = itertools.count(-1, -1)
        self._shared: dict[tuple[int, Nets], int] = {}

    def net(self) -> int:
        return next(self._fresh)

    def add(self, primitive: Primitive) -> None:
        self.primitives.append(primitive)

    def connect(self, outputs: Sequence[int], sources: Sequence[int]) -> None:
        self.wires += zip(outputs, sources, strict=True)

    def drive(self, output: int, table: int, inputs: Sequence[int]) -> None:
        """Puts a LUT on a net that exists already."""
        table, inputs = _fold(table, inputs)
        if (source := _trivial(table, inputs)) is None:
            self.add(Lut(inputs, (output,), table))
        else:
            self.wires.append((output, source))

    def lut(self, table: int, *inputs: int) -> int:
        key = _fold(table, inputs)
        if (source := _trivial(*key)) is not None:
            return source
        if key not in self._shared:
            self._shared[key] = self.net()
            self.drive(self._shared[key], *key)
        return self._shared[key]

    def invert(self, net: int, when: bool = True) -> int:
        return self.lut(_INVERTER, net) if when else net

    def all_of(self, *nets: int) -> int:
        return self._tree(nets, ONE, lambda rows: 1 << rows - 1)

    def any_of(self, *nets: int) -> int:
        return self._tree(nets, ZERO, lambda rows: (1 << rows) - 2)

    def _tree(self, nets: Sequence[int], neutral: int, table: Callable[[int], int]) -> int:
        level = [net for net in dict.fromkeys(nets) if net != neutral] or [neutral]
        while len(level) > 1:
            groups = (level[start : start + 4] for start in range(0, len(level), 4))
            level = [self.lut(table(1 << len(group)), *group) for group in groups]
        return level[0]

    def flip_flop(self, control: Control, d: int, q: int, *, reset_value: int = 0, initial: int = 0) -> None:
        if control.reset == ZERO:
            control = Control(control.clock, control.enable)
        self.add(FlipFlop((d,), (q,), control, reset_value, initial))

    def register(self, control: Control, data: Sequence[int]) -> Nets:
        """It starts from zero, and is reset to zero."""
        outputs = tuple(self.net() for _ in data)
        for d, q in zip(data, outputs, strict=True):
            self.flip_flop(control, d, q)
        return outputs

    def read(self, memory: Memory, address: Nets, places: Sequence[int]) -> Nets:
        """The bits that lie at these places beyond the address."""
        outputs = tuple(self.net() for _ in range(max(places) + 1))
        self.add(Read(address, outputs, memory))
        return tuple(outputs[place] for place in places)


def _trivial(table: int, inputs: Nets) -> int | None:
    if not inputs:
        return ONE if table else ZERO
    return inputs[0] if len(inputs) == 1 and table == _BUFFER else None


def _fold(table: int, inputs: Sequence[int]) -> tuple[int, Nets]:
    """The same function, without the inputs that are constant, repeated or of no effect."""
    pattern = tuple([net if net in (ZERO, ONE) else 2 + inputs.index(net) for net in inputs])
    table, kept = _fold_pattern(table, pattern)
    return table, tuple([inputs[place] for place in kept])


@functools.cache
def _fold_pattern(table: int, pattern: tuple[int, ...]) -> tuple[int, tuple[int, ...]]:
    """``pattern`` has, for each input, its constant, or 2 plus the first place at which its net occurs."""

    def output(row: int) -> int:
        values = row << 2 | 1 << ONE
        return table >> sum((values >> source & 1) << place for place, source in enumerate(pattern)) & 1

    outputs = [output(row) for row in range(1 << len(pattern))]
    kept = tuple(
        place for place in range(len(pattern)) if any(bit != outputs[r ^ 1 << place] for r, bit in enumerate(outputs))
    )
    rows = (sum((row >> i & 1) << place for i, place in enumerate(kept)) for row in range(1 << len(kept)))
    return sum(outputs[row] << i for i, row in enumerate(rows)), kept
