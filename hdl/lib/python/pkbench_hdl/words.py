"""Numbers as the 32-bit words of a packet, or of C firmware."""

import struct
from collections.abc import Iterable, Mapping, Sequence


def word_count(bits: int) -> int:
    return -(-bits // 32)


def split(value: int, count: int, bits: int = 32) -> list[int]:
    """Lowest first."""
    return [value >> bits * i & (1 << bits) - 1 for i in range(count)]


def pack_words(words: Iterable[int]) -> bytes:
    return b"".join(struct.pack("<I", word) for word in words)


def c_header(definitions: Mapping[str, int | Sequence[int]]) -> str:
    """A macro for each, named in capitals: a number, or the initializer of an array."""
    lines = ["#pragma once"]
    for name, value in definitions.items():
        text = str(value) if isinstance(value, int) else f"{{{', '.join(map(hex, value))}}}"
        lines.append(f"#define {name.upper()} {text}")
    return "\n".join(lines) + "\n"
