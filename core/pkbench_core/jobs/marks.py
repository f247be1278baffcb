"""The marks that qualify a figure in a table of text. The web app's are the same."""

from pkbench_core.records.figures import FIGURES, FigureName, MarkedFigures
from pkbench_core.records.manifest import Published

UNCHECKED = "†"
UNCHECKED_LEGEND = f"{UNCHECKED} The netlist that was measured has not passed a check against the RTL."
PARTIAL_LEGEND = "(n of m): the netlist was compared with the RTL on only n of the job's m cases."
BOUND_LEGEND = "≥ and ≤: the critical path lies wholly in the shell or the port, so the core itself may be faster."


def netlist_mark(marks: MarkedFigures) -> str:
    if marks.netlist == "partial":
        return f"({marks.netlist_cases:,} of {marks.netlist_total:,})"
    return "" if marks.netlist in (None, "passed") else UNCHECKED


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
