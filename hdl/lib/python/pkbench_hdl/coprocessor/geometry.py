"""The sizes of the coprocessor's memories, and the microcode that fits them."""

import functools
from dataclasses import dataclass

from pkbench_hdl.coprocessor import routines
from pkbench_hdl.coprocessor.assembler import Listing, word_bits
from pkbench_hdl.formula import Kind
from pkbench_hdl.words import split, word_count

_ALIGNMENT = 16
_ACTIVITIES: dict[Kind, int] = {"multiply": 0, "add": 1, "subtract": 2}


@dataclass(frozen=True)
class Microcode:
    entries: dict[Kind, int]
    words: list[int]


@dataclass(frozen=True)
class Geometry:
    """All that reaches synthesis."""

    cores: int
    max_bits: int

    @property
    def slot_words(self) -> int:
        return self.max_bits // 32

    @property
    def register_bits(self) -> int:
        """A product holds a core's share of X, P and Z; a sum, two whole operands of up to 28 words."""
        return max(6, (3 * self.slot_words // self.cores + 15).bit_length())

    @property
    def microcode_words(self) -> int:
        """A step of the product takes two instructions for each word of a share, and up to 12 more."""
        product = self.slot_words * (2 * self.slot_words // self.cores + 12)
        return 1 << max(10, (product + 5 * self.slot_words).bit_length())

    def generics(self) -> dict[str, str]:
        return {
            "Cores": str(self.cores),
            "RegisterBits": str(self.register_bits),
            "OffsetBits": str(self.slot_words.bit_length() - 1),
            "MicrocodeWords": str(self.microcode_words),
        }


def product_routine(geometry: Geometry, words: int) -> Listing:
    """On as many of the cores as make it fastest: a short number is not worth passing carries for."""
    listings = (routines.multiply(words, cores) for cores in range(1, min(geometry.cores, words) + 1))
    fitting = (each for each in listings if max(map(len, each.registers().values())) <= 1 << geometry.register_bits)
    return min(fitting, key=lambda listing: len(listing.rows))


@functools.lru_cache(maxsize=8)
def assemble(geometry: Geometry, words: int, *, sums: bool) -> Microcode:
    listings: dict[Kind, Listing] = {"add": routines.add(words), "subtract": routines.subtract(words)} if sums else {}
    listings["multiply"] = product_routine(geometry, words)
    entries: dict[Kind, int] = {}
    rows: list[int] = []
    for kind, listing in listings.items():
        rows += [0] * (-len(rows) % _ALIGNMENT)
        entries[kind] = len(rows) // _ALIGNMENT
        rows += listing.encode(geometry.register_bits, _ACTIVITIES[kind])
    if len(rows) > geometry.microcode_words:
        raise ValueError(f"the microcode has {len(rows)} words, and its memory {geometry.microcode_words}")
    row_words = word_count(word_bits(geometry.cores, geometry.register_bits))
    return Microcode(entries, [word for row in rows for word in split(row, row_words)])
