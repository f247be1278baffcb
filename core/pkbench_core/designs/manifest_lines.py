"""Finds the line of a manifest that gives a key. The parser keeps no places, so this parses starts of the file."""

import bisect
import contextlib
import tomllib
from collections.abc import Sequence
from typing import Any

_CLOSINGS = ("", "\n]", "\n]}]", "\n]]}]")
"""So that a start may end within a list of steps."""
_LOOK_AHEAD = 50


def _depth(content: Any, keys: Sequence[str | int]) -> int:
    for depth, key in enumerate(keys):
        try:
            content = content[key]
        except (LookupError, TypeError):
            return depth
    return len(keys)


def line_of(text: str, keys: Sequence[str | int]) -> int:
    """Or else that of the table which lacks it."""
    lines = text.split("\n")

    def depth(count: int) -> int:
        """With the statement that this line is in."""
        for end in range(count, min(count + _LOOK_AHEAD, len(lines)) + 1):
            for closing in _CLOSINGS:
                with contextlib.suppress(tomllib.TOMLDecodeError):
                    return _depth(tomllib.loads("\n".join(lines[:end]).removesuffix("\r") + closing), keys)
        return 0

    return max(1, bisect.bisect_left(range(len(lines)), depth(len(lines)), key=depth))
