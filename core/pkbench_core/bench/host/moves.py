"""A step that has a port or a bus, joined to it: the words that it moves, their addresses, and what it waits for."""

from collections.abc import Mapping
from dataclasses import dataclass

from pkbench_core.bench.host.cargo import Cargo, number, to_words
from pkbench_core.bench.host.wiring import Pin, Wiring
from pkbench_core.records.interface import InterfaceError, Keys, Number, Step
from pkbench_core.vectors.shapes import FieldValues

_MAX_ADDRESS_BITS = 64


@dataclass(frozen=True)
class Values:
    """Of one packet. Without them, every field is as long as it can be."""

    given: FieldValues | None = None
    expected: FieldValues | None = None
    """It says only how many words to read, where an output's length varies. The core gives that length first."""
    poll_delay: int = 0


@dataclass(frozen=True)
class Condition:
    pin: Pin | None
    """None for the word that was polled."""
    mask: int
    value: int
    equal: bool = True


class Move:
    def __init__(
        self, keys: Keys, step: Step, wiring: Wiring, cargo: Cargo | None, parameters: Mapping[str, int]
    ) -> None:
        self.keys, self.step, self.cargo = keys, step, cargo
        self._wiring, self._parameters = wiring, parameters
        self.bus = wiring.buses.get(step.target)
        drives = step.verb in ("write", "pulse")
        if step.verb == ("pulse" if self.bus else "skip"):
            raise self._error(f"`{step.verb}` is only for a {'port' if self.bus else 'bus'}")
        if self.bus:
            self.pin = Pin(self.bus.data(keys, writing=drives), inverted=False)
        else:
            self.pin = wiring.pin(step.target, "input" if drives else "output", keys, one_bit=step.verb == "pulse")
        port = self.pin.port
        if not self.bus and (step.at, step.stride, step.last) != (None, None, None):
            raise self._error(f"{port.name} is a port, so it takes no `at`, `stride` or `last`")
        if self.bus and step.last is not None and "last" not in self.bus.pins:
            raise self._error(f"the bus {self.bus.name} has no `last`")
        if step.swap_bytes and port.width % 8:
            raise self._error(f"{port.name} has {port.width} bits, which are not whole bytes")
        self.mask = None if step.mask is None else self._word(step.mask)
        if self.mask == 0:
            raise self._error("`mask` has no bit set")

    def _error(self, message: str) -> InterfaceError:
        return InterfaceError(self.keys, message)

    def _number(self, given: Number) -> int:
        return number(given, self._parameters, self.keys)

    def _word(self, given: Number) -> int:
        return self.pin.fitting(self._number(given), self.keys)

    def _numbers(self, values: Values) -> list[tuple[int, int]]:
        """The value and the bits of each number that it writes or reads."""
        cargo, fields = self.cargo, values.expected if self.step.read else values.given
        if cargo is None:
            return [(0, self.pin.port.width * (1 if self.step.skip is None else self._number(self.step.skip)))]
        if self.mask:
            return [(0, self.pin.port.width)]
        if cargo.constant is not None:
            return [(cargo.constant, cargo.bits or max(1, cargo.constant.bit_length()))]
        if self.step.length:
            most, length = (cargo.leaves[0].of(each)[1] // cargo.length_unit for each in (None, fields))
            return [(length, cargo.bits or max(1, most.bit_length()))]
        return [(run.value(fields), run.bits) for run in cargo.runs(fields, joined=not self.bus)]

    def words_for(self, bits: int) -> int:
        port = self.pin.port
        if not self.bus and bits > port.width:
            advice = "choose which with `offset` and `bits`"
            raise self._error(f"it moves {bits:,} bits, and {port.name} has {port.width:,}; {advice}")
        return -(-bits // port.width) if self.bus and not self.mask else 1

    def count(self, values: Values) -> int:
        """Of its words."""
        return sum(self.words_for(bits) for _, bits in self._numbers(values))

    def words(self, values: Values) -> list[int]:
        words = []
        for value, bits in self._numbers(values):
            if value.bit_length() > bits:
                raise self._error(f"{value:#x} does not fit {bits} bits")
            words += to_words(value, self.words_for(bits), self.pin.port.width, self.step)
        return words

    def keep(self, values: Values) -> int:
        """The bytes of its last word that count: all, unless a string of bytes ends within it."""
        step, width, leaves = self.step, self.pin.port.width, self.cargo.leaves if self.cargo else []
        ends_a_string = leaves and leaves[-1].is_bytes and not step.length and step.order != "high-first"
        spare = -self._numbers(values)[-1][1] % width // 8 if ends_a_string else 0
        return self._lanes(spare)

    def needed_bytes(self, values: Values) -> tuple[int, int]:
        """Those that the core's ``keep`` must mark: in the last word that it reads, and in each of the others."""
        keep, width = self.bus and self.bus.pins.get("keep"), self.pin.port.width
        if not (keep and self.cargo) or self.mask or 8 * keep.port.width != width:
            return 0, 0
        *earlier, final = (-bits % width // 8 for _, bits in self._numbers(values))
        others = self._lanes(max(earlier, default=0))
        if self.step.order == "high-first":
            others &= self._lanes(final)
        return self._lanes(final), others

    def _lanes(self, spare: int) -> int:
        """A bit for each byte of a word, but for so many of its highest."""
        return (1 << max(1, self.pin.port.width // 8) - spare) - 1 << (spare if self.step.swap_bytes else 0)

    def addresses(self, count: int) -> tuple[int, int]:
        """The first, and the distance to the next, as the address port has them."""
        assert self.bus
        step, bus, protocol = self.step, self.bus, self.bus.bus.protocol
        pin = bus.pins.get(protocol.address[step.verb != "write"]) if protocol.address else None
        if pin is None:
            if step.at or step.stride:
                raise self._error(f"the bus {bus.name} has no address, so it takes no `at` or `stride`")
            return 0, 0
        if step.at is None:
            raise self._error(f"the bus {bus.name} has addresses, so the step needs `at`")
        word = self.pin.port.width // 8 if protocol.is_standard else 1
        at, stride = self._number(step.at), word if step.stride is None else self._number(step.stride)
        unit = word if bus.bus.word_addressed else 1 << pin.port.low if protocol.is_standard else 1
        if at % (multiple := max(word, unit)) or stride % multiple:
            raise self._error(f"`at` and `stride` count bytes, and must be multiples of {multiple}")
        end = at + stride * (count - 1)
        if (end // unit).bit_length() > min(pin.port.width, _MAX_ADDRESS_BITS):
            raise self._error(f"it reaches {end:#x}, beyond the {pin.port.width} bits of {pin.port.name}")
        return at // unit, stride // unit

    def conditions(self) -> tuple[Condition, Condition]:
        """What ends a wait, and what makes it a refusal."""
        step, pin, source = self.step, self.pin, None if self.bus else self.pin
        if (step.mask, step.is_) == (None, None) and pin.port.width > 1:
            raise self._error(f"{pin.port.name} has {pin.port.width} bits, so the wait needs `mask` or `is`")
        mask = self.mask or pin.ones
        value = mask if step.is_ is None else self._number(step.is_)
        if value & ~mask:
            raise self._error(f"{value:#x} under the mask {mask:#x} is nothing to wait for")
        awaited = Condition(source, mask, pin.level(value) & mask)
        if isinstance(step.refused, str):
            flag = self._wiring.pin(step.refused, "output", self.keys, one_bit=True)
            return awaited, Condition(flag, 1, flag.level(1))
        if step.refused is True:
            return awaited, Condition(source, mask, awaited.value, equal=False)
        bits = self._word(int(step.refused or 0))
        return awaited, Condition(source, bits, pin.level(bits) & bits, equal=bits != 0)
