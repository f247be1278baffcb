"""The first level of microcode, and the layout of the data: what a scheme's C firmware builds on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pkbench_hdl.coprocessor import routines
from pkbench_hdl.coprocessor.geometry import Geometry, Microcode, assemble
from pkbench_hdl.formula import Assignment, Slot, Value, allocate, constants, steps_of
from pkbench_hdl.words import c_header, pack_words, split

_SLOTS = 128
_SEQUENCE_WORDS = 1024
_DATA, _MICROCODE, _SEQUENCES = range(3)
_OPERANDS = ("b", "a", "d")
"""In a sequence, variables of these names are the operands of its command."""


@dataclass(frozen=True)
class Program:
    geometry: Geometry
    words: int
    variables: Mapping[str, int]
    """The slots that each takes."""
    sequences: Mapping[str, Assignment] = field(default_factory=dict)
    definitions: Mapping[str, int | Sequence[int]] = field(default_factory=dict)
    """Further numbers for the header."""

    @property
    def r(self) -> int:
        return 1 << 32 * self.words

    @property
    def _microcode(self) -> Microcode:
        return assemble(self.geometry, self.words, sums=bool(self.sequences))

    @property
    def _first_slots(self) -> dict[str, int]:
        sizes = {slot.name: 1 for slot in constants(1, 1)} | dict(self.variables) | {"temporaries": 0}
        first, slots = -(-routines.RESERVED_WORDS // self.geometry.slot_words), {}
        for name, size in sizes.items():
            slots[name] = first
            first += size
        return slots

    def _encode(self, assignment: Assignment) -> list[int]:
        slots, entries, steps = self._first_slots, self._microcode.entries, steps_of(assignment)
        temporaries = allocate(steps, range(slots["temporaries"], _SLOTS))

        def operand(value: Value) -> int:
            if not isinstance(value, Slot):
                return temporaries[value]
            return value.index + (
                4 + _OPERANDS.index(value.name) << 5 if value.name in _OPERANDS else slots[value.name]
            )

        words = [entries[s.kind] << 24 | operand(s.d) << 16 | operand(s.a) << 8 | operand(s.b) for s in steps]
        words[-1] |= 1 << 31
        return words

    def _link(self) -> tuple[dict[str, int], list[int]]:
        starts: dict[str, int] = {}
        words: list[int] = []
        for name, assignment in self.sequences.items():
            starts[name] = len(words)
            words += self._encode(assignment)
        if len(words) > _SEQUENCE_WORDS:
            raise ValueError(f"the sequences have {len(words)} steps, and their memory {_SEQUENCE_WORDS}")
        return starts, words

    def header(self) -> str:
        """program.h."""
        groups: dict[str, Mapping[Any, int]] = {
            "SLOT": self._first_slots,
            "ROUTINE": self._microcode.entries,
            "SEQUENCE": self._link()[0],
        }
        numbers = {f"{prefix}_{name}": value for prefix, group in groups.items() for name, value in group.items()}
        return c_header({"words": self.words, **numbers, **self.definitions})

    def pack_microcode(self, *, type_b: bool) -> bytes:
        """What ``boot`` reads first. Data must follow."""
        blocks = _block(_MICROCODE, 0, self._microcode.words) + _block(_SEQUENCES, 0, self._link()[1])
        return pack_words([type_b, self.geometry.slot_words, self.words, *blocks])

    def pack_data(self, modulus: int, values: Mapping[Slot, int]) -> bytes:
        """For ``receive_blocks``: the modulus, and these values beside the constants that go with it."""
        words = _block(_DATA, 0, split(modulus, self.words))
        words += _block(_DATA, routines.P_PRIME.offset, [-pow(modulus, -1, 2**32) % 2**32])
        words += _block(_DATA, routines.WORD_ONE.offset, [1])
        for slot, value in {**constants(modulus, self.r), **values}.items():
            address = (self._first_slots[slot.name] + slot.index) * self.geometry.slot_words
            words += _block(_DATA, address, split(value, self.words))
        return pack_words(words) + NO_DATA


NO_DATA = pack_words([0])


def _block(memory: int, address: int, words: Sequence[int]) -> list[int]:
    return [len(words), 1 << 30 | memory << 28 | address, *words] if words else []
