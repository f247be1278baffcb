"""Builds the engine's firmware from formulas, loops over digits, and checks."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from pkbench_hdl.engine.code import CONSTANTS, DIGIT_WORDS, PROGRAM_WORDS, Code, Opcode, immediate, slots
from pkbench_hdl.engine.ranges import REDUCED, Range, ranges_of
from pkbench_hdl.formula import UNIT, ZERO, Assignment, Slot, Value, assign, constants, variable
from pkbench_hdl.words import pack_words, split, word_count

MODULUS = Slot("modulus")
_OFFSET = Slot("offset")
"""A multiple of the modulus that is above every value which is made plain."""
_OFFSET_MULTIPLE = 32

_ROW = 8
_VARIABLES = range(16 * _ROW, 256 - _ROW)


def table_row(digit: int | None, size: int) -> list[Slot]:
    """A row of the table; for None, that of the loop's present digit."""
    return variable("entry", size) if digit is None else [Slot("table", digit * _ROW + i) for i in range(size)]


def _place(slot: Slot) -> Slot:
    return Slot("entry", slot.index % _ROW) if slot.name == "table" else slot


class Program:
    """Its methods add to the operation, in order. Digits are named by the range of their places, lowest first."""

    def __init__(self, modulus: int, bits: int, limbs: int, extra: Mapping[Slot, int] | None = None) -> None:
        """``extra`` has the plain value of a further constant."""
        self.modulus = modulus
        self._bits = bits
        self._limbs = limbs
        self._r = 1 << 17 * limbs
        self._code = Code(limbs)
        self._addresses: dict[Slot, int] = {}
        self._blocks: list[Assignment] = []
        self._inputs: dict[Slot, Range] = {}
        self._offset_from: list[Slot] = []
        self._digit_words: list[int] = []
        self._request_words = 0

        scaled = {slot: value * self._r % modulus for slot, value in (extra or {}).items()}
        self._constants = constants(modulus, self._r) | {MODULUS: modulus} | scaled
        self._code.emit(Opcode.DIGITS, immediate(DIGIT_WORDS))
        for slot in [*self._constants, *variable("padding", CONSTANTS - len(self._constants))]:
            self._receive(slot, REDUCED)
        self.assign({_OFFSET: _OFFSET_MULTIPLE * MODULUS})
        self._code.emit(Opcode.FINISH)
        self._entry = len(self._code.words)

    def _address(self, slot: Slot) -> int:
        if slot.name in ("table", "entry"):
            return slot.index + (_VARIABLES.stop if slot.name == "entry" else 0)
        return self._addresses.setdefault(slot, _VARIABLES[len(self._addresses)])

    def assign(self, assignment: Assignment) -> None:
        for slot in assignment:
            self._address(slot)
        self._blocks.append(assignment)
        self._code.emit_block(assignment, self._address, _VARIABLES[len(self._addresses) :])

    def let(self, name: str, values: Sequence[Value]) -> list[Slot]:
        names = variable(name, len(values))
        self.assign(assign(names, values))
        return names

    def _receive(self, slot: Slot, span: Range) -> None:
        self._inputs[slot] = span
        self._code.emit(Opcode.RECEIVE)
        self._code.emit(Opcode.INPUT, slots(self._address(slot)))

    def receive(self, name: str, size: int) -> list[Slot]:
        """Plain residues. The operation is refused unless each is below the modulus."""
        names = variable(name, size)
        for slot in names:
            self._request_words += word_count(self._bits)
            self._receive(slot, (Fraction(0), Fraction(1 << self._bits, self.modulus)))
            self._require_less(slot, MODULUS)
        return names

    def public_digits(self, number: int) -> range:
        first = len(self._digit_words) * 8
        self._digit_words += split(number, word_count(number.bit_length()))
        return range(first, first + -(-number.bit_length() // 4))

    def receive_digits(self, bits: int) -> range:
        self._request_words += word_count(bits)
        self._code.emit(Opcode.DIGITS, immediate(word_count(bits), len(self._digit_words)))
        return self.public_digits((1 << bits) - 1)

    @contextlib.contextmanager
    def loop(self, digits: range) -> Iterator[None]:
        """From the highest digit to the lowest."""
        self._code.emit(Opcode.POINT, immediate(digits[-1]))
        start = len(self._code.words)
        yield
        self._code.emit(Opcode.NEXT, immediate(digits[0], start))

    def plain(self, name: str, values: Sequence[Value]) -> list[Slot]:
        """Out of the Montgomery domain, and reduced: the product of 1 and a positive number lies in (-P, 0]."""
        positive = self.let(f"{name}, negated", [_OFFSET - value for value in values])
        self._offset_from += positive
        return self.let(name, [-(value * UNIT) for value in positive])

    def _require_less(self, a: Slot, b: Slot) -> None:
        self._code.emit(Opcode.LESS, slots(0, self._address(a), self._address(b)))

    def require_zero(self, values: Sequence[Value]) -> None:
        for slot in self.plain("tested", values):
            self._require_less(slot, UNIT)

    def require_nonzero(self, values: Sequence[Value]) -> None:
        for slot in self.plain("tested", values):
            self._require_less(ZERO, slot)

    def finish(self, values: Sequence[Value], operation: int) -> bytes:
        """Ends by sending these. Returns the body of the firmware packet."""
        for slot in self.plain("tested", values):
            self._code.emit(Opcode.SEND, slots(0, self._address(slot), self._address(ZERO)))
        self._code.emit(Opcode.FINISH)
        self._check()
        wide, field = word_count(17 * self._limbs), word_count(self._bits)
        words = split(self.modulus, wide) + split(pow(self.modulus, -1, self._r), wide)
        words += _padded(self._code.words, PROGRAM_WORDS)
        words.append(operation << 23 | self._request_words << 11 | self._entry)
        words += _padded(self._digit_words, DIGIT_WORDS)
        words += [word for value in _padded([*self._constants.values()], CONSTANTS) for word in split(value, field)]
        return pack_words(words)

    def _check(self) -> None:
        exact = {MODULUS: (Fraction(1), Fraction(1))}
        ranges = ranges_of(self._blocks, self._inputs | exact, _place, Fraction(self._r, self.modulus))
        if any(ranges[slot][0] < 0 for slot in self._offset_from):
            raise OverflowError("a value may be too large to be made plain")


def _padded(words: Sequence[int], size: int) -> list[int]:
    if len(words) > size:
        raise OverflowError(f"the program needs {len(words)} words of a memory that has {size}")
    return [*words, *[0] * (size - len(words))]
