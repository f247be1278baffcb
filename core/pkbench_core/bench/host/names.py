"""Finds the ports that an interface names, or implies by a bus's prefix."""

import difflib
from collections.abc import Collection, Iterator

from pkbench_core.errors import quote
from pkbench_core.records.interface import Bus, Interface, InterfaceError, Keys


def spelt(name: str, among: Collection[str], keys: Keys, what: str = "port") -> str:
    """As the RTL has it, without any ``!``. Case counts only where it tells two ports apart, since VHDL has none."""
    name = name.removeprefix("!")
    found = [name] if name in among else [each for each in among if each.lower() == name.lower()]
    if len(found) == 1:
        return found[0]
    close = difflib.get_close_matches(name, among, 1)
    raise InterfaceError(keys, f"the core has no {what} {quote(name)}" + (f"; is it {close[0]}?" if close else ""))


def implied(bus: Bus, signal: str, among: Collection[str], keys: Keys) -> list[str]:
    """Those that may be a signal which the bus does not name."""
    described, prefix = bus.protocol.signals[signal], bus.prefix or ""
    is_searched = bus.protocol.is_standard or bus.prefix is not None
    found = list(filter(described.pattern(signal, prefix).fullmatch, among)) if is_searched else []
    if described.required and not found:
        lack = f"the core has no port {prefix}{signal}" if is_searched else f"a {bus.kind} needs `{signal}`"
        raise InterfaceError(keys, f"{lack}; give the bus's `prefix`, or name that port as `{signal} = ...`")
    return found


def named_ports(interface: Interface) -> Iterator[tuple[Keys, str]]:
    """Apart from those of the buses."""
    yield from (((key,), name) for key, name in (("clock", interface.clock), ("reset", interface.reset)) if name)
    yield from ((("tie", name), name) for name in interface.tie)
    for keys, step in interface.walk():
        if step.target and step.target not in interface.buses:
            yield keys, step.target
        if isinstance(step.refused, str):
            yield keys, step.refused


def check_names(interface: Interface, words: Collection[str]) -> None:
    """The quick check at submission. ``words`` holds every port's name, and perhaps more."""
    for keys, name in named_ports(interface):
        is_step = isinstance(keys[-1], int) and bool(interface.buses)
        spelt(name.partition(".")[0], words, keys, "port or bus" if is_step else "port")
    for name, bus in interface.buses.items():
        for signal in bus.protocol.signals:
            if signal in bus.named:
                spelt(bus.named[signal].partition(".")[0], words, ("buses", name, signal))
            elif "." not in (bus.prefix or ""):
                implied(bus, signal, words, ("buses", name))
