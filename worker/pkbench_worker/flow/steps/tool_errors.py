"""Finds the lines of a tool's output that say what went wrong."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

MAX_ERRORS = 15
"""Fewer than any tool's own limit, so that it shows if there are more."""
_MAX_LENGTH = 400
_PLACE = r"[^\s:]+:\d+(?:[:.-]\d+)*"
# The best kind first.
_KINDS = [
    re.compile("|".join(patterns))
    for patterns in (
        (
            rf"^(?:\[[^\]]*\] )?%(?:Error|Fatal)[\w-]*: {_PLACE}: ",  # Verilator, and its simulators.
            rf"^{_PLACE}: ?(?:fatal error|error|ERROR):",  # slang, Yosys, g++, zig; and Python, as rewritten below.
            r"^(?i:[^\s:]+\.vhdl?):\d+:\d+:(?! ?(?:warning|note):|\(\w+ (?:warning|note)\)|@)",  # GHDL.
        ),
        (
            r"^%(?:Error|Fatal)",
            r"^(?:[^\s:]+: ?)?(?:fatal error|error):",
            r"ERROR: ",  # It can land in the middle of a line of the standard output.
            r"^\S+: undefined reference to ",
            r"^(?:\S*/)?ghdl[\w-]*:(?! ?(?:warning|note):)",
            r"^(?:replay|bench): ",
            r"^\w+Error: ",
        ),
        (r"^make\S*: \*\*\* ", r"^terminate called ", r"GHDL Bug occurred(?= \*)"),
    )
]
_NO_CAUSE = re.compile(r"^%Error: (?:Exiting due to|Command Failed)|^%?Warning|^Info: |^\$ |^\s*\d* \| ")
_SEQUEL = re.compile(r": Verilog \$stop$")
_ELABORATION_FAILED = "ERROR: Design elaboration failed; see full log for details"
_CARET = re.compile(r"\s*~*\^[~^ ]*$")
_FRAME = re.compile(r'  File "(.+)", line (\d+)')


def errors_in(lines: Iterable[str]) -> list[str]:
    """Those that name a file and a line; failing that, the first of any kind. Never a warning or a count."""
    placed: dict[str, None] = {}
    others: dict[int, str] = {}
    for line in _with_places(_without_excerpts(_mended(lines))):
        if not _NO_CAUSE.match(line) and not (placed and _SEQUEL.search(line)):
            for rank, kind in enumerate(_KINDS):
                if match := kind.search(line):
                    error = line[match.start() :].rstrip("* ").strip()[:_MAX_LENGTH].rstrip(".")
                    if rank:
                        others.setdefault(rank, error)
                    else:
                        placed[error] = None
                    break
        if len(placed) > MAX_ERRORS:
            break
    return bounded(list(placed)) or [others[rank] for rank in sorted(others)[:1]]


def bounded(errors: Sequence[str]) -> list[str]:
    return [*errors[:MAX_ERRORS], *(["There are more errors."] if errors[MAX_ERRORS:] else [])]


def _mended(lines: Iterable[str]) -> Iterator[str]:
    """Yosys writes its summary to another stream than slang's errors, so it may cut one of them in two."""
    start = ""
    for line in lines:
        line, start = (start + line.rstrip("\r\n"))[: 10 * _MAX_LENGTH], ""
        if line.endswith(_ELABORATION_FAILED):
            start = line.removesuffix(_ELABORATION_FAILED)
        else:
            yield line
    yield start


def _without_excerpts(lines: Iterable[str]) -> Iterator[str]:
    """A line of source, which may look like anything, is quoted above a caret."""
    return (line for line, below in itertools.pairwise(itertools.chain(lines, [""])) if not _CARET.match(below))


def _with_places(lines: Iterable[str]) -> Iterator[str]:
    """Gives a Python exception the place of its innermost frame."""
    place = None
    for line in lines:
        if frame := _FRAME.match(line):
            place = f"{frame[1].replace(' ', '_')}:{frame[2]}"
        elif place and line[:1].isalpha():
            yield f"{place}: error: {line}"
            place = None
        else:
            yield line
