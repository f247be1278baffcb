"""The words of a file list, as simulators take it with ``-f``. They agree on little more than what is here."""

import codecs
import re
from collections.abc import Callable, Iterator

from pkbench_core.errors import BadRequestError, quote

_MAX_WORD = 4096
# Within a word, // and /* are parts of a path. An apostrophe is a quote only at a word's start, or before a string.
_PIECE = r"""\\["' ]|'"[^\n]*?"'|"(?:\\"|[^"\n])*"|\\(?!\s)|[^\s\\]"""
_WORD = re.compile(rf"(?://|#)[^\n]*|/\*.*?(?:\*/|\Z)|'(?P<quoted>[^'\n]*)'(?!\S)|(?P<word>(?:{_PIECE})+)", re.DOTALL)
_QUOTING = re.compile(r"""\\(["' ])|'("[^\n]*?")'|\"""")
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|\((\w+)\)|(\w+)\b(?!\())")  # Not $clog2(8).


def words_of(content: bytes, name: str) -> Iterator[tuple[str, str]]:
    """Each after its place, which is FILE:LINE."""
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # As PowerShell writes it.
    text = content.decode("utf-16", "replace") if is_wide else content.decode("utf-8-sig", "surrogateescape")
    text, line, done = re.sub(r"\r\n?", "\n", text), 1, 0
    for found in _WORD.finditer(text):
        line, done = line + text.count("\n", done, found.start()), found.start()
        if word := found["quoted"] or _QUOTING.sub(lambda part: part[1] or part[2] or "", found["word"] or ""):
            yield f"{name}:{line}", word


def expanded(word: str, place: str, value_of: Callable[[str, str], str]) -> str:
    """With the values of $NAME, ${NAME} and $(NAME). ``value_of`` takes the name and the place."""

    def value(found: re.Match[str]) -> str:
        return value_of(found[1] or found[2] or found[3], place)

    if len(word) > _MAX_WORD or len(word := _VARIABLE.sub(value, word)) > _MAX_WORD or "\0" in word:
        raise BadRequestError(place, f"{quote(word)} is neither a file's name nor an option")
    return word
