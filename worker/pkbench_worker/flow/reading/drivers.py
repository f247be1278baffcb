"""Finds the signals that have several drivers. Yosys would join those, and keep any one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

from pkbench_worker.flow.reading.signals import Bit, Cell, Signals

_PASSING = ("$buf", "$mux", "$pmux", "$bwmux")


def _bits(cell: Cell, way: str) -> list[Bit]:
    ways = cell.get("port_directions", {})
    return [bit for port, bits in cell["connections"].items() if ways.get(port, "input") == way for bit in bits]


def _reached(start: Iterable[Bit], onward: Callable[[Bit], Iterable[Bit]]) -> set[Bit]:
    found = set(start)
    pending = list(found)
    while pending:
        new = set(onward(pending.pop())) - found
        found |= new
        pending += new
    return found


class Drivers:
    """``signals`` are as they were read: each assignment and each port is still a cell."""

    def __init__(self, signals: Signals) -> None:
        self._signals = signals
        self._drivers: dict[Bit, list[tuple[Cell, int]]] = defaultdict(list)
        for cell in signals.cells:
            for index, bit in enumerate(_bits(cell, "output")):
                self._drivers[bit].append((cell, index))

    def conflicts(self) -> Iterator[tuple[Bit, list[Cell]]]:
        """Not those that nothing reads, as a loop's shared index; nor equal drivers; nor those that can let go."""
        floating = self._floating()
        for bit in sorted(self._read(), key=str):
            if len(drivers := self._drivers.get(bit, [])) > 1:
                firm = [each for each in drivers if not self._lets_go(*each, floating)]
                if len({self._value(*each) for each in firm} - {"x"}) > 1:
                    yield bit, [cell for cell, _ in firm]

    def _read(self) -> set[Bit]:
        signals, seen = self._signals, set[int]()
        kept = [*signals.ports.values(), *(net for net in signals.nets.values() if "keep" in net["attributes"])]
        written = (bit for cell in signals.cells if not _bits(cell, "output") for bit in _bits(cell, "input"))

        def inputs(bit: Bit) -> Iterator[Bit]:
            for cell, index in self._drivers.get(bit, []):
                if cell["type"] == "$buf":
                    yield cell["connections"]["A"][index]
                elif id(cell) not in seen:
                    seen.add(id(cell))
                    yield from _bits(cell, "input")

        return _reached([*(bit for net in kept for bit in net["bits"]), *written], inputs)

    def _floating(self) -> set[Bit]:
        passed_to: dict[Bit, list[Bit]] = defaultdict(list)
        for bit, drivers in self._drivers.items():
            for cell, index in drivers:
                for source in ["z"] if cell["type"] == "$tribuf" else _passed(cell, index):
                    passed_to[source].append(bit)
        return _reached(["z"], passed_to.__getitem__)

    def _lets_go(self, cell: Cell, index: int, floating: set[Bit]) -> bool:
        sources = _passed(cell, index)
        is_open = cell["type"] == "$buf" and isinstance(end := self._origin(sources[0]), int) and not self._has(end)
        return cell["type"] == "$tribuf" or is_open or not floating.isdisjoint(sources)

    def _has(self, bit: Bit) -> bool:
        """Whether anything drives it."""
        return bit in self._drivers or any(bit in port["bits"] for port in self._signals.ports.values())

    def _origin(self, bit: Bit) -> Bit:
        seen = set()
        while bit not in seen and len(drivers := self._drivers.get(bit, [])) == 1 and drivers[0][0]["type"] == "$buf":
            seen.add(bit)
            bit = _passed(*drivers[0])[0]
        return bit

    def _value(self, cell: Cell, index: int) -> Hashable:
        """Equal for two drivers that are the same signal, or the same operation on the same signals."""
        if cell["type"] == "$buf":
            origin = self._origin(_passed(cell, index)[0])
            if len(drivers := self._drivers.get(origin, [])) != 1:
                return origin
            cell, index = drivers[0]
        return cell["type"], str(cell["parameters"]), tuple(map(self._origin, _bits(cell, "input"))), index


def _passed(cell: Cell, index: int) -> list[Bit]:
    """The inputs that this bit of its output can be."""
    if cell["type"] not in _PASSING:
        return []
    joined = cell["connections"]
    return [joined["A"][index], *joined.get("B", [])[index :: len(joined["Y"])]]
