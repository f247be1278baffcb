"""Figures and tables as the README and the pages of results write them."""

import re
from collections.abc import Iterable, Sequence

from pkbench_core.jobs.marks import PARTIAL_LEGEND, UNCHECKED, UNCHECKED_LEGEND, marked
from pkbench_core.jobs.record import Job
from pkbench_core.jobs.reference import variant_of
from pkbench_core.records.figures import FIGURES

_LEGENDS = {
    r"\| [≥≤] ": "≥ and ≤: the critical path is in the I/O registers or the packet framing, so the core may be faster.",
    UNCHECKED: UNCHECKED_LEGEND,
    r"[|,] \([\d,]+ of [\d,]+\) ": PARTIAL_LEGEND,
    r"\(with I/O\) \|": "With I/O: the core computes during transfers, so the figure includes them.",
}


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


def duration(microseconds: float | None) -> str:
    if microseconds is None:
        return ""
    return f"{microseconds / 1000:,.4g} ms" if microseconds >= 1000 else f"{microseconds:.3g} µs"


def table(names: Sequence[str], figures: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    rule = f"|{'---|' * len(names)}{'--:|' * len(figures)}"
    return ["", f"| {' | '.join([*names, *figures])} |", rule, *lines] if lines else []


def architecture_of(job: Job) -> str:
    return ", ".join([f"`{job.spec.architecture}`", *variant_of(job.spec)])


def clock(job: Job) -> str:
    if job.failure:
        return job.failure.kind.replace("_", " ")
    rates = [f"{seed.fmax_mhz:.1f}" if seed.fmax_mhz else "timeout" for seed in job.timing.seeds] if job.timing else []
    return ", ".join(rates) or "not routed"


def figure(job: Job, name: str) -> str:
    """A core that has no compute cycles gets the whole figure in their place."""
    kind, figures = FIGURES[name], job.figures
    value = getattr(figures, name)
    if value is None and kind.whole and (whole := figure(job, kind.whole)):
        return f"{whole} (with I/O)"
    text = clock(job) if name == "fmax_mhz" else duration(value) if kind.unit == "µs" else number(value)
    return marked(name, text, figures)


def columns(*names: str, **titled: str) -> dict[str, str]:
    """The figures by their titles. A time carries its unit in its cell."""
    usual = {name: FIGURES[name].label if FIGURES[name].unit == "µs" else FIGURES[name].title for name in names}
    return {title: name for name, title in (usual | titled).items()}


def legend(lines: Sequence[str]) -> list[str]:
    """For the marks that the tables use."""
    used = (text for mark, text in _LEGENDS.items() if re.search(mark, "\n".join(lines)))
    return [line for text in used for line in ("", text)]


def code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
