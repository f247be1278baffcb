"""Programs for ``montgomery_engine``, whose values are signed and not reduced."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from pkbench_hdl.engine.code import Opcode, Timing, slots
from pkbench_hdl.engine.program import ROW, Program
from pkbench_hdl.engine.ranges import Range, ranges_of
from pkbench_hdl.formula import UNIT, ZERO, Assignment, Slot, Value, constants
from pkbench_hdl.words import pack_words, split, word_count

LIMB_BITS = 17

_MODULUS = Slot("modulus")
_OFFSET = Slot("offset")
"""A multiple of the modulus that is above every value which is made plain."""
_OFFSET_MULTIPLE = 32


def _place(slot: Slot) -> Slot:
    return Slot("entry", slot.index % ROW) if slot.name == "table" else slot


class ModularProgram(Program):
    def __init__(self, modulus: int, limbs: int, operation: int, extra: Mapping[Slot, int] | None = None) -> None:
        """``extra`` has the plain value of a further constant."""
        self.modulus = modulus
        self._r = 1 << LIMB_BITS * limbs
        scaled = {slot: value * self._r % modulus for slot, value in (extra or {}).items()}
        timing = Timing(sum_latency=5, take_delay=limbs + 10, product_interval=max(limbs, 6))
        super().__init__(modulus.bit_length(), timing, constants(modulus, self._r) | {_MODULUS: modulus} | scaled)
        self._inputs: dict[Slot, Range] = {
            slot: (Fraction(value, modulus), Fraction(value, modulus)) for slot, value in self._constants.items()
        }
        self._blocks: list[Assignment] = []
        self._positive: list[Slot] = []
        self.assign({_OFFSET: _OFFSET_MULTIPLE * _MODULUS})
        self.begin(operation)

    def assign(self, assignment: Assignment) -> None:
        self._blocks.append(assignment)
        super().assign(assignment)

    def receive(self, name: str, size: int) -> list[Slot]:
        """Plain residues. The operation is refused unless each is below the modulus."""
        names = super().receive(name, size)
        for slot in names:
            self._inputs[slot] = (Fraction(0), Fraction(1 << self._bits, self.modulus))
            self._require_less(slot, _MODULUS)
        return names

    def _plain(self, values: Sequence[Value]) -> list[Value]:
        """Out of the Montgomery domain, and reduced: the product of 1 and a positive number lies in (-P, 0]."""
        positive = self.let("negated", [_OFFSET - value for value in values])
        self._positive += positive
        return [-(value * UNIT) for value in positive]

    def _require_less(self, a: Slot, b: Slot) -> None:
        self._code.emit(Opcode.LESS, slots(0, self._address(a), self._address(b)))

    def require_zero(self, values: Sequence[Value]) -> None:
        for slot in self.let("result", self._plain(values)):
            self._require_less(slot, UNIT)

    def require_nonzero(self, values: Sequence[Value]) -> None:
        for slot in self.let("result", self._plain(values)):
            self._require_less(ZERO, slot)

    def send(self, values: Sequence[Value]) -> None:
        super().send(self._plain(values))

    def firmware(self) -> bytes:
        ranges = ranges_of(self._blocks, self._inputs, _place, Fraction(self._r, self.modulus))
        if any(ranges[slot][0] < 0 for slot in self._positive):
            raise OverflowError("a value may be too large to be made plain")
        words = word_count(self._r.bit_length() - 1)
        return (
            pack_words(split(self.modulus, words) + split(pow(self.modulus, -1, self._r), words)) + super().firmware()
        )
