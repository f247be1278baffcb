"""The marks that qualify a figure in a table of text. The web app's are the same."""

from collections.abc import Iterable

from pkbench_core.records.figures import FIGURES, FigureName, MarkedFigures
from pkbench_core.records.manifest import Published
from pkbench_core.records.simulation import PACKETS

UNCHECKED = "†"
UNCHECKED_LEGEND = f"{UNCHECKED} The netlist that was measured has not passed a check against the RTL."
PARTIAL_LEGEND = "(n of m): the netlist was compared with the RTL on only n of the job's m cases."
RANDOM = "(random)"
RANDOM_LEGEND = f"{RANDOM}: the netlist was compared with the RTL only on random inputs."
BOUND_LEGEND = "≥ and ≤: the critical path lies wholly in the shell or the port, so the core itself may be faster."


def netlist_mark(marks: MarkedFigures) -> str:
    if marks.netlist == "partial":
        return f"({marks.netlist_cases:,} of {marks.netlist_total:,})"
    return {None: "", "passed": "", "random": RANDOM}.get(marks.netlist, UNCHECKED)


def netlist_legends(rows: Iterable[MarkedFigures]) -> list[str]:
    marks = {netlist_mark(row) for row in rows if row.luts} - {""}
    return sorted({{UNCHECKED: UNCHECKED_LEGEND, RANDOM: RANDOM_LEGEND}.get(mark, PARTIAL_LEGEND) for mark in marks})


def shows_bus(buses: Iterable[str | None]) -> bool:
    """Whether a table of cores with these buses has a column for them."""
    return any(bus not in (None, PACKETS) for bus in buses)


def marked(name: FigureName, text: str, marks: MarkedFigures) -> str:
    """The text of a figure, with its marks. They go first, so that digits stay aligned."""
    figure = FIGURES[name]
    if text and figure.noisy and marks.lower_bound:
        return f"{'≥' if figure.better == 'more' else '≤'} {text}"
    return f"{netlist_mark(marks)} {text}".lstrip() if text and figure.luts else text


def cited(entry: Published, field: str, text: str) -> str:
    """The text of one of the entry's fields."""
    if text and field in entry.bounds:
        return f"under {text}"
    return f"{text} (derived)" if text and field in entry.derived else text
