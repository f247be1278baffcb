"""Guesses from their names and directions what a module's ports are for: its clock, its reset and its buses."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from pkbench_core.bench.host.stirring import resets
from pkbench_core.bench.host.wiring import WiredBus, Wiring
from pkbench_core.records.buses import PROTOCOLS, BusKind, Way
from pkbench_core.records.interface import Bus, Interface, InterfaceError
from pkbench_core.records.ports import Port, Ports

_CLOCK = re.compile(r"[ahp]?(?:clk|clock)\d*")
_DIRECTIONS = {"i", "o", "in", "out"}
_SPELLINGS = {
    "address": "addr adr",
    "data": "dat din dout tdata",
    "en": "ce enable",
    "w": "wr write",
    "r": "rd read",
    "w en": "we wen wren",
    "r en": "re ren rden",
    "w data": "wdata wrdata writedata",
    "r data": "rdata rddata readdata",
    "w address": "waddr wraddr",
    "r address": "raddr rdaddr",
    "w strobe": "wstrb wmask",
    "strobe": "be strb byteenable",
    "cs": "chipselect sel",
    "cs n": "csn ncs",
    "valid": "vld tvalid",
    "ready": "rdy tready",
    "last": "tlast",
    "keep": "tkeep",
    **{f"{word} {side}": f"{word}{side}" for word in ("addr", "en", "we", "din", "dout") for side in "ab"},
}
_MEANINGS = {spelling: meaning for meaning, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_MEMORY = {
    "write_data": ("w data", "data"),
    "read_data": ("r data", "data", "q"),
    "write": ("w en", "w"),
    "read": ("r en", "r"),
    "enable": ("cs", "req", "valid", "en"),
    "strobe": ("w strobe", "strobe"),
    "ready": ("ack", "!waitrequest"),
}
"""The words that each signal's name may have in place of `address`, the likeliest first."""
_STREAM = {"data": ("data", ""), "ready": ("ready", "data ready"), "last": ("last", "data last"), "keep": ("keep",)}
"""Likewise, in place of `valid`."""
_WIDEST_WORD = 64


@dataclass(frozen=True)
class Roles:
    clocks: list[str]
    reset: str | None
    buses: list[WiredBus]
    others: list[Port]


def _meant(word: str) -> list[str]:
    return [each for part in _MEANINGS[word].split() for each in _meant(part)] if word in _MEANINGS else [word]


def words_of(name: str) -> Counter[str]:
    """In one spelling, and without those that only give the port's direction."""
    words = re.split(r"[_.]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower())
    words = ["n" if word in ("ni", "no") else word for word in words if word and word not in _DIRECTIONS]
    return Counter(each for word in words for each in _meant(word))


def called(ports: Sequence[Port], way: Way, stem: Counter[str], endings: Sequence[str]) -> str | None:
    """The port whose name is the stem with one of the endings, and with ``!`` before it if it is active low."""
    for ending in endings:
        words = stem + Counter(ending.removeprefix("!").split())
        for port in ports:
            if port.way == way and words_of(port.name) in (words, words + Counter("n")):
                return "!" * (ending.startswith("!") == (words_of(port.name) == words)) + port.name
    return None


def _standard_buses(ports: Sequence[Port]) -> Iterator[dict[str, str]]:
    for kind, protocol in PROTOCOLS.items():
        first = next(iter(protocol.signals))
        for port in ports if protocol.is_standard else ():
            if found := re.fullmatch(rf"(?:[io]_)?(.*){first}(.*?)(?:_i)?", port.name, re.IGNORECASE):
                prefix, suffix = found.groups()
                yield {"kind": kind} | ({"prefix": prefix} if not suffix else _with_suffix(kind, prefix, suffix, ports))


def _with_suffix(kind: BusKind, prefix: str, suffix: str, ports: Sequence[Port]) -> dict[str, str]:
    """A bus has no key for what follows the standard's names, so it must name each of these ports."""
    ending = re.compile(rf"(?:{'_in|_out' if suffix.lower() == '_in' else re.escape(suffix)})(?=(?:_[io])?$)", re.I)
    return {
        name: port.name
        for name, signal in PROTOCOLS[kind].signals.items()
        for port in ports
        if port.way == signal.way and ending.search(port.name)
        if signal.pattern(name, prefix).fullmatch(ending.sub("", port.name))
    }


def _group(
    ports: Sequence[Port], kind: BusKind, stem: Counter[str], endings: Mapping[str, Sequence[str]], *, inward: bool
) -> dict[str, str]:
    ways: dict[str, Way] = {
        name: "input" if (signal.way == "input") == inward else "output"
        for name, signal in PROTOCOLS[kind].signals.items()
    }
    return {name: port for name, each in endings.items() if (port := called(ports, ways[name], stem, each))}


def _memories(ports: Sequence[Port]) -> Iterator[dict[str, str]]:
    for port in ports:
        if port.way == "input" and "address" in (words := words_of(port.name)):
            stem = words - Counter(["address"])
            # A bare `ready` more often says that the whole core is idle.
            endings = _MEMORY | ({"ready": ("ready", *_MEMORY["ready"])} if stem else {})
            found = _group(ports, "memory", stem, endings, inward=True)
            if found.keys() & {"write", "enable"} if "write_data" in found else "read_data" in found:
                yield {"kind": "memory", "address": port.name} | found


def _streams(ports: Sequence[Port]) -> Iterator[dict[str, str]]:
    widths = {port.name: port.width for port in ports}
    for port in ports:
        if "valid" in (words := words_of(port.name)):
            found = _group(ports, "stream", words - Counter(["valid", "data"]), _STREAM, inward=port.way == "input")
            data = found.get("data", "").removeprefix("!")
            # Without `ready`, a `result_valid` is more likely a flag that stays high beside a whole result.
            if data and ("ready" in found or ("data" in words_of(data) and widths[data] <= _WIDEST_WORD)):
                yield {"kind": "stream", "valid": port.name} | found


def _wired(given: Mapping[str, str], ports: Sequence[Port]) -> WiredBus | None:
    """None if the bench would refuse it."""
    try:
        interface = Interface(buses={"": Bus.model_validate(given)}, steps=[])
        return Wiring(interface, Ports(listed=list(ports))).buses[""]
    except (InterfaceError, ValidationError):
        return None


def _named(buses: Sequence[WiredBus], ports: Ports) -> Iterator[WiredBus]:
    """A step would take a bus for the port that has its name."""
    taken = {port.name.lower() for port in ports.listed}
    for each in buses:
        if each.is_stream:
            stem = "in" if each.pins["data"].port.way == "input" else "out"
        else:
            stem = "registers" if each.bus.protocol.is_standard else "words"
        names = (stem, *(f"{stem}{number}" for number in range(2, len(taken) + 3)))
        taken.add(name := next(name for name in names if name not in taken))
        yield WiredBus(name, each.bus, each.pins)


def roles_of(ports: Ports) -> Roles:
    """The clocks are those of ``ports``, if it knows any."""
    bits = (port.name for port in ports.of("input") if port.width == 1)
    clocks = ports.clocks or [name for name in bits if _is_clock(name)]
    left = [port for port in ports.listed if port.name not in clocks]
    reset = min(resets(Ports(listed=left)), key=lambda name: (words_of(name) - Counter("n")).total(), default=None)
    left = [port for port in left if port.name != (reset or "").removeprefix("!")]
    buses = []
    for finder in (_standard_buses, _memories, _streams):
        for given in list(finder(left)):
            if bus := _wired(given, left):
                buses.append(bus)
                left = [port for port in left if all(pin.port != port for pin in bus.pins.values())]
    return Roles(clocks, reset, list(_named(buses, ports)), left)


def _is_clock(name: str) -> bool:
    words = words_of(name)
    return any(map(_CLOCK.fullmatch, words)) and "en" not in words
