"""Numbers as the 32-bit words of a packet."""

import struct
from collections.abc import Iterable


def word_count(bits: int) -> int:
    return -(-bits // 32)


def split(value: int, count: int, bits: int = 32) -> list[int]:
    """Lowest first."""
    return [value >> bits * i & (1 << bits) - 1 for i in range(count)]


def pack_words(words: Iterable[int]) -> bytes:
    return b"".join(struct.pack("<I", word) for word in words)
