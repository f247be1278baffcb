"""Writes the steps of an interface as instructions for the bench. hdl/lib/bench/script.h has their format."""

import json
from collections.abc import Iterable, Iterator, Sequence

from pkbench_core.bench.host.cargo import cargoes, number
from pkbench_core.bench.host.moves import Move, Values
from pkbench_core.bench.host.names import named_ports, spelt
from pkbench_core.bench.host.wiring import Pin, Wiring
from pkbench_core.records.interface import Interface, InterfaceError, Keys, Step, path_of, walk
from pkbench_core.records.ports import Port, Ports
from pkbench_core.vectors.contract import Contract

WRITING, WAITING, READING = range(3)
"""The flags under which the bench counts the cycles of each."""
_LOW, _HIGH, _EITHER = range(3)
"""What a stream's ``last`` is at the end of a step."""
_TICK = ("idle", WRITING, 1)

Tokens = Iterator[int | str]


def text_of(tokens: Iterable[int | str]) -> str:
    return " ".join(each if isinstance(each, str) else f"{each:x}" for each in tokens) + "\n"


def port_lines(ports: Ports, listed: Iterable[Port]) -> Iterator[str]:
    yield text_of((ports.bits("input"), ports.bits("output")))
    for port in listed:
        yield text_of(("port", port.name, port.way == "output", ports.offsets[port.name], port.width))


class Script:
    """Raises ``InterfaceError`` if any step does not suit the ports."""

    def __init__(self, contract: Contract, interface: Interface, ports: Ports) -> None:
        self.contract, self._interface = contract, interface
        self._wiring = wiring = Wiring(interface, ports)
        carried = cargoes(interface, contract.signature, contract.parameters)
        self.moves = {
            keys: Move(keys, step, wiring, carried.get(keys), contract.parameters)
            for keys, step in interface.walk()
            if step.target
        }
        self._numbers = {keys: index for index, keys in enumerate(self.moves)}
        by_name = {port.name: port for port in ports.listed}
        used = [spelt(name, by_name, keys) for keys, name in named_ports(interface) if keys != ("clock",)]
        used += [pin.port.name for bus in wiring.buses.values() for pin in bus.pins.values()]
        self._ports = {name: index for index, name in enumerate(dict.fromkeys(used))}
        for is_key in (False, True):
            self.line(Values(), is_key=is_key, wait=True, stalls=False)
        self.header = "".join([*port_lines(ports, map(by_name.__getitem__, self._ports)), *self._setup()])

    @classmethod
    def of(cls, contract: Contract) -> "Script | None":
        """None for a core that takes packets."""
        return cls(contract, contract.interface, contract.ports) if contract.interface and contract.ports else None

    def _setting(self, verb: str, pin: Pin, value: int) -> tuple[int | str, ...]:
        return verb, self._ports[pin.port.name], pin.level(value)

    def _setup(self) -> Iterator[str]:
        wiring, parameters = self._wiring, self.contract.parameters
        resting = [move.pin for move in self.moves.values() if move.pin.inverted and move.pin.port.way == "input"]
        yield from (text_of(self._setting("rest", pin, 0)) for pin in resting)
        for name, pin in wiring.ties.items():
            value = pin.fitting(number(self._interface.tie[name], parameters, ("tie", name)), ("tie", name))
            yield text_of(self._setting("rest", pin, value))
        if wiring.reset:
            yield text_of(self._setting("rest", wiring.reset, 0))
            yield text_of(self._setting("reset", wiring.reset, 1))
        for name, wired in wiring.buses.items():
            bus = wired.bus
            option = number(bus.latency, parameters, ("buses", name)) if bus.kind == "memory" else bus.pipelined
            pins = [(signal, self._ports[pin.port.name], pin.inverted) for signal, pin in wired.pins.items()]
            yield text_of(("bus", bus.kind, bus.gaps, option, len(pins), *(each for pin in pins for each in pin)))
        for keys, move in self.moves.items():
            pairs = ", ".join(f"{key} = {json.dumps(value)}" for key, value in move.step.given.items())
            yield f"step {path_of(keys)} {{ {pairs} }}\n"
        yield "run\n"

    def line(self, values: Values, *, is_key: bool, wait: bool, stalls: bool) -> str:
        lists = ("key_steps" if is_key else "steps", "refusal_steps")
        lanes = (self._lane((name,), getattr(self._interface, name), values) for name in lists)
        return text_of((wait or not self.contract.overlaps, stalls, *(token for lane in lanes for token in lane)))

    def _lane(self, place: Keys, steps: Sequence[Step], values: Values) -> Tokens:
        """Setting a port takes no time in the bench, so this adds each cycle in which the core must see one."""
        changed: dict[str, bool] = {}  # In this cycle: True if it was written, and False if its pulse has just ended.
        for index, step in enumerate(steps):
            move = self.moves.get(keys := (*place, index))
            if move and not move.bus and move.pin.port.way == "input":
                pin = move.pin
                if pin.port.name in changed:
                    changed.clear()
                    yield from _TICK
                if step.verb == "write":
                    changed[pin.port.name] = True
                    yield from self._setting("set", pin, move.words(values)[0])
                else:
                    changed = {pin.port.name: False}
                    yield from (*self._setting("set", pin, 1), *_TICK, *self._setting("set", pin, 0))
            elif tokens := list(self._move(move, values) if move else self._control(keys, step, values)):
                yield from _TICK * (any(changed.values()) and tokens[0] in ("get", "until", "fork"))
                changed.clear()
                yield from tokens
        yield from _TICK * any(changed.values())
        yield "end"

    def _control(self, keys: Keys, step: Step, values: Values) -> Tokens:
        if step.together is not None:
            self._check_lanes(keys, step.together)
            yield from ("fork", len(step.together))
            for place, lane in enumerate(step.together):
                yield from self._lane((*keys, "together", place), lane, values)
        elif cycles := number(step.idle or 0, self.contract.parameters, keys):
            yield from ("idle", WAITING, cycles)

    def _check_lanes(self, keys: Keys, lanes: Sequence[Sequence[Step]]) -> None:
        owners: dict[str, int] = {}
        for place, lane in enumerate(lanes):
            for inner, step in walk((*keys, "together", place), lane):
                move = self.moves.get(inner)
                is_driven = move and (move.bus or move.pin.port.way == "input")
                if is_driven and owners.setdefault(step.target.removeprefix("!"), place) != place:
                    raise InterfaceError(inner, f"two of the steps that run together use {step.target}")
                if step.refused:
                    raise InterfaceError(inner, "`refused` must stand after `together`, and not within it")

    def _move(self, move: Move, values: Values) -> Tokens:
        verb, count, step = move.step.verb, move.count(values), self._numbers[move.keys]
        if move.bus is None:
            yield from ("until", step) if verb == "wait" else ("get", step, self._ports[move.pin.port.name])
        elif count:
            if verb == "wait" and values.poll_delay and not move.bus.is_stream:
                yield from ("idle", WAITING, values.poll_delay)
            yield {"wait": "poll", "write": "put"}.get(verb, "take")
            yield from (step, list(self._wiring.buses).index(move.bus.name), *move.addresses(count))
            if verb == "write":
                yield from (self._last(move, values), move.keep(values), count, *move.words(values))
            elif verb != "wait":
                final, earlier = move.needed_bytes(values)
                yield from (self._last(move, values), final, count, earlier)
        for each in move.conditions() if verb == "wait" else ():
            yield from (self._ports[each.pin.port.name] + 1 if each.pin else 0, each.mask, each.value, each.equal)

    def _last(self, move: Move, values: Values) -> int:
        """Unless a step says otherwise, all that an operation moves on a stream is one packet."""
        if move.step.verb == "skip" or not (move.bus and "last" in move.bus.pins):
            return _EITHER
        if move.step.last is not None:
            return _HIGH if move.step.last else _LOW
        later = list(self.moves.values())[self._numbers[move.keys] + 1 :]
        more = any(each.bus is move.bus and each.keys[0] == move.keys[0] and each.count(values) for each in later)
        return _LOW if more else _HIGH
