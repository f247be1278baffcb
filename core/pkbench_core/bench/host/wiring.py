"""An interface joined to the core's ports: which port is what, and that each runs the right way."""

from dataclasses import dataclass

from pkbench_core.bench.host.names import implied, spelt
from pkbench_core.records.buses import Way
from pkbench_core.records.interface import Bus, Interface, InterfaceError, Keys
from pkbench_core.records.ports import Port, Ports

_WIDE = {"strobe", "wstrb", "pstrb", "hwstrb", "sel", "keep", "write", "enable", "htrans", "hsize", "hburst", "hprot"}
_WIDE |= {"awprot", "arprot", "pprot", "bresp", "rresp", "hresp", "cti", "bte"}
"""With addresses and data, the signals that may have more than one bit."""
_MAX_AHB_BITS = 1024


@dataclass(frozen=True)
class Pin:
    port: Port
    inverted: bool

    @property
    def ones(self) -> int:
        return (1 << self.port.width) - 1

    def fitting(self, value: int, keys: Keys) -> int:
        if value > self.ones:
            raise InterfaceError(keys, f"{value:#x} does not fit the {self.port.width} bits of {self.port.name}")
        return value

    def level(self, value: int) -> int:
        """What the port carries to mean this value."""
        return value ^ self.ones if self.inverted else value


@dataclass(frozen=True)
class WiredBus:
    name: str
    bus: Bus
    pins: dict[str, Pin]
    """By signal. An optional one may be absent."""

    @property
    def is_stream(self) -> bool:
        return self.bus.kind == "stream"

    def data(self, keys: Keys, *, writing: bool) -> Port:
        pin = self.pins.get(signal := self.bus.protocol.data[not writing])
        if pin is None:
            raise InterfaceError(keys, f"the bus {self.name} has no `{signal}`")
        if (pin.port.way == "input") != writing:
            raise InterfaceError(keys, f"the stream {self.name} runs {'out of' if writing else 'into'} the core")
        return pin.port

    @property
    def title(self) -> str:
        widths = {self.pins[signal].port.width for signal in self.bus.protocol.data if signal in self.pins}
        return f"{max(widths, default=0)}-bit {self.bus.protocol.title}"


class Wiring:
    def __init__(self, interface: Interface, ports: Ports) -> None:
        self._ports = {port.name: port for port in ports.listed}
        self._owners = dict.fromkeys(ports.clocks, "the clock")
        """Of the inputs that no step may set."""
        self.reset = self.pin(interface.reset, "input", ("reset",), one_bit=True) if interface.reset else None
        self.ties = {name: self._owned(name, "input", ("tie", name), "tied") for name in interface.tie}
        self.buses = {name: self._bus(name, bus) for name, bus in interface.buses.items()}

    def pin(self, name: str, way: Way, keys: Keys, *, one_bit: bool = False) -> Pin:
        port = self._ports[spelt(name, self._ports, keys)]
        if port.way != way:
            raise InterfaceError(keys, f"{port.name} is an {port.way} of the core, and this needs an {way}")
        if port.name in self._owners:
            raise InterfaceError(keys, f"{port.name} is already {self._owners[port.name]}")
        if one_bit and port.width != 1:
            raise InterfaceError(keys, f"{port.name} has {port.width} bits, and this needs a port of one")
        return Pin(port, name.startswith("!"))

    def _owned(self, name: str, way: Way, keys: Keys, owner: str, *, one_bit: bool = False) -> Pin:
        pin = self.pin(name, way, keys, one_bit=one_bit)
        if way == "input":
            self._owners[pin.port.name] = owner
        return pin

    def _bus(self, name: str, bus: Bus) -> WiredBus:
        keys, protocol, pins = ("buses", name), bus.protocol, {}
        is_outward = bus.kind == "stream" and self._runs_outward(bus, keys)
        for signal, described in protocol.signals.items():
            way: Way = "input" if (described.way == "input") != is_outward else "output"
            among = [port.name for port in self._ports.values() if port.way == way]
            found = [bus.named[signal]] if signal in bus.named else implied(bus, signal, among, keys)
            if len(found) > 1:
                raise InterfaceError(keys, f"{' or '.join(found)} could be {signal}; name it as `{signal} = ...`")
            one_bit = signal not in (*_WIDE, *protocol.data, *(protocol.address or ()))
            for port in found:
                pins[signal] = self._owned(port, way, (*keys, signal), f"part of the bus {name}", one_bit=one_bit)
        if protocol.is_standard:
            written, read = (pins[signal].port for signal in protocol.data)
            if written.width != read.width or written.width % 8:
                raise InterfaceError(keys, f"{written.name} and {read.name} must have the same number of whole bytes")
            if "hsize" in pins and (written.width.bit_count() > 1 or written.width > _MAX_AHB_BITS):
                raise InterfaceError(
                    keys, f"HSIZE cannot say that a word has the {written.width} bits of {written.name}"
                )
        return WiredBus(name, bus, pins)

    def _runs_outward(self, bus: Bus, keys: Keys) -> bool:
        name = bus.named.get("data") or implied(bus, "data", self._ports, keys)[0]
        return self._ports[spelt(name, self._ports, (*keys, "data"))].way == "output"

    @property
    def title(self) -> str:
        """What the host talks to, as tables show it."""
        return " + ".join(dict.fromkeys(bus.title for bus in self.buses.values())) or "ports"

    def lets_operations_overlap(self, interface: Interface) -> bool:
        """Only streams can take the next operation's input early, and only if they can also hold it back."""
        buses = [self.buses.get(step.target) for _, step in interface.walk() if step.verb != "together"]
        return all(
            bus and bus.is_stream and ("ready" in bus.pins or bus.pins["data"].port.way == "output") for bus in buses
        )
