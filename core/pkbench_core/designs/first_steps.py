"""A first guess at how a host drives a core: its fields, its constant inputs, and its steps."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pkbench_core.bench.host.stirring import resets
from pkbench_core.bench.host.wiring import WiredBus
from pkbench_core.designs.port_roles import Roles, words_of
from pkbench_core.records.buses import Way
from pkbench_core.records.ports import Port, Ports

Guess = dict[str, str | int]
"""A step, as a manifest has it."""

_WIDE = 16
_STARTS = ("start", "go", "run", "trigger", "init", "load", "req", "valid")
_ENDS = ("done", "finished", "finish", "complete", "valid", "ready", "idle", "!busy")
_ENABLES = ({"en"}, {"clk", "en"}, {"clken"})
_CONTROL, _STATUS, _FIRST_FIELD = 0, 1, 4
"""In words."""


@dataclass(frozen=True)
class FieldBits:
    """The size of each field, by its name. A key's fields are among the inputs."""

    input: Mapping[str, int]
    output: Mapping[str, int]


def _carries(bus: WiredBus, way: Way) -> Port | None:
    pin = bus.pins.get(bus.bus.protocol.data[way == "output"])
    return pin.port if pin and pin.port.way == way else None


def _field_name(port: Port) -> str:
    return re.sub(r"\W", "_", port.name)


def fields_of(roles: Roles) -> FieldBits:
    """One for each wide port. Failing those, it is one word of a bus, or the widest port."""

    def fields(way: Way, name: str) -> dict[str, int]:
        ports = [port for port in roles.others if port.way == way]
        if wide := [port for port in ports if port.width >= _WIDE]:
            return {_field_name(port): port.width for port in wide}
        if words := [port for bus in roles.buses if (port := _carries(bus, way))]:
            return {name: words[0].width}
        widest = max((port.width for port in ports), default=1)
        return {_field_name(port): widest for port in ports if port.width == widest > 1} or {name: 1}

    return FieldBits(fields("input", "x"), fields("output", "y"))


def _flag(roles: Roles, way: Way, words: Sequence[str]) -> str | None:
    """The first port of one bit that has one of these words in its name."""
    for word in words:
        for port in roles.others:
            if (port.way, port.width) == (way, 1) and word.removeprefix("!") in (own := words_of(port.name)):
                return "!" * (word.startswith("!") != ("n" in own)) + port.name
    return None


def ties_of(roles: Roles) -> list[str]:
    """The inputs that would stop the core if they were held at 0: its enables, and those that are active low."""
    start, low = _flag(roles, "input", _STARTS), resets(Ports(listed=roles.others))
    bits = [port.name for port in roles.others if (port.way, port.width) == ("input", 1) and f"!{port.name}" != start]
    return [
        name
        for name in bits
        if f"!{name}" in low or set(words := words_of(name)) in _ENABLES or ("n" in words and "en" not in words)
    ]


def _ports_for(fields: Mapping[str, int], ports: Sequence[Port]) -> dict[str, str]:
    """By name, and then by width."""
    found: dict[str, str] = {}
    rules: tuple[Callable[[str, Port], bool], ...] = (
        lambda name, port: name == _field_name(port),
        lambda name, port: words_of(name) == words_of(port.name),
        lambda name, port: words_of(name) <= words_of(port.name) and port.width >= fields[name],
        lambda name, port: port.width == fields[name] > 1,
    )
    for suits in rules:
        for port in ports:
            for name in fields:
                if name not in found and port.name not in found.values() and suits(name, port):
                    found[name] = port.name
    return found


class _Steps:
    def __init__(self, roles: Roles) -> None:
        self._roles = roles
        self._free = {bus.name: _FIRST_FIELD if self._has_registers(bus) else 0 for bus in roles.buses}
        """The next word of each bus that no field has."""

    def _has_registers(self, bus: WiredBus) -> bool:
        is_both_ways = _carries(bus, "input") and _carries(bus, "output")
        return bool(is_both_ways) and not (bus.bus.kind == "memory" and _flag(self._roles, "input", _STARTS))

    @staticmethod
    def _at(bus: WiredBus, word: int) -> Guess:
        protocol = bus.bus.protocol
        unit = bus.pins[protocol.data[0]].port.width // 8 if protocol.is_standard else 1
        return {"at": word * unit} if protocol.address else {}

    def moves(self, fields: Mapping[str, int], way: Way) -> Iterator[Guess]:
        verb, preposition = ("write", "to") if way == "input" else ("read", "from")
        ports = _ports_for(fields, [port for port in self._roles.others if port.way == way])
        carriers = [(bus, port.width) for bus in self._roles.buses if (port := _carries(bus, way))]
        for name, bits in fields.items():
            if name in ports or not carriers:
                yield {verb: name, preposition: ports.get(name, "WHICH_PORT")}
            else:
                bus, width = carriers[0]
                yield {verb: name, preposition: bus.name} | self._at(bus, self._free[bus.name])
                self._free[bus.name] += -(-bits // width)

    def starting_and_waiting(self) -> Iterator[Guess]:
        roles = self._roles
        registers = next(filter(self._has_registers, roles.buses), None)
        if start := _flag(roles, "input", _STARTS):
            yield {"pulse": start}
        elif registers:
            yield {"write": 1, "to": registers.name, **self._at(registers, _CONTROL)}
        if any(bus.is_stream and _carries(bus, "output") for bus in roles.buses):
            return
        if done := _flag(roles, "output", _ENDS):
            yield {"wait": done}
        elif registers:
            yield {"wait": registers.name} | self._at(registers, _STATUS) | {"mask": 1}
        elif roles.clocks:
            yield {"idle": 1}


def steps_of(roles: Roles, fields: FieldBits) -> list[Guess]:
    steps = _Steps(roles)
    return [*steps.moves(fields.input, "input"), *steps.starting_and_waiting(), *steps.moves(fields.output, "output")]
