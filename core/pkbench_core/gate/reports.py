"""A gate as text, Markdown, JUnit XML or JSON."""

import itertools
import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator, Sequence
from typing import Literal

from pkbench_core.gate.records import Check, Gate, GateEntry

Format = Literal["text", "markdown", "junit", "json"]
MEDIA_TYPES: dict[Format, str] = {
    "json": "application/json",
    "text": "text/plain",
    "markdown": "text/markdown",
    "junit": "application/xml",
}

_TITLES = ("Figure", "Baseline", "Value", "Delta", "Verdict", "Reason")
_NUMERIC = range(1, 4)
_MARKUP = re.compile(r"([\\`*\[\]<>|#~&!@$:]|(?<![^\W_])_|_(?![^\W_]))")


def report(gate: Gate, kind: Format) -> str:
    if kind == "json":
        return f"{gate.model_dump_json(indent=2)}\n"
    if kind == "junit":
        return _junit(gate)
    return "".join(f"{line.rstrip()}\n" for line in (_text if kind == "text" else _markdown)(gate))


def _one_line(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)


def _number(value: float | None, sign: str = "") -> str:
    if value is None:
        return ""
    return (
        f"{value:{sign},.0f}"
        if value == round(value)
        else f"{value:{sign},.6g}"
        if abs(value) < 1000
        else f"{value:{sign},.2f}"
    )


def _title(check: Check) -> str:
    return {"max": f"{check.figure} at most", "min": f"{check.figure} at least"}.get(check.against or "", check.figure)


def _cells(check: Check) -> list[str]:
    delta = _number(check.delta, "+" if check.delta else "")
    if check.delta and check.delta_percent is not None:
        delta += (
            f" ({check.delta_percent:+.3g}%)" if abs(check.delta_percent) < 100 else f" ({check.delta_percent:+,.0f}%)"
        )
    return [_title(check), _number(check.baseline), _number(check.value), delta, check.verdict, _one_line(check.reason)]


def _origin(entry: GateEntry) -> str:
    reused = ", ".join(f"{name} = {value}" for name, value in sorted(entry.reused.items()))
    against = f" against {entry.baseline_id}" if entry.baseline_id else ""
    return _one_line(f"Job {entry.job_id}{against}{f', with its {reused}' if reused else ''}.")


def _text(gate: Gate) -> Iterator[str]:
    yield f"Verdict: {gate.verdict or 'running'}"
    for entry in gate.entries:
        yield from ("", f"{_one_line(entry.name)}: {entry.verdict or 'running'}", f"  {_origin(entry)}")
        rows: list[Sequence[str]] = [_TITLES, *map(_cells, entry.checks)] if entry.checks else []
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            cells = (cell.rjust(widths[i]) if i in _NUMERIC else cell.ljust(widths[i]) for i, cell in enumerate(row))
            yield f"  {'  '.join(cells)}"


def _markdown(gate: Gate) -> Iterator[str]:
    def escaped(text: str) -> str:
        return _MARKUP.sub(r"\\\1", _one_line(text))

    yield f"## pkbench gate: {gate.verdict or 'running'}"
    for entry in gate.entries:
        yield from ("", f"### {escaped(entry.name)}: {entry.verdict or 'running'}", "", escaped(_origin(entry)), "")
        yield from (f"| {' | '.join(_TITLES)} |", "|---|--:|--:|--:|---|---|")
        for check in entry.checks:
            cells = [escaped(cell) for cell in _cells(check)]
            yield f"| {' | '.join(cells if check.verdict == 'pass' else [cell and f'**{cell}**' for cell in cells])} |"


def _counts(checks: Sequence[Check]) -> dict[str, str]:
    verdicts = [check.verdict for check in checks]
    counts = {"tests": len(checks), "failures": verdicts.count("fail"), "errors": verdicts.count("inconclusive")}
    return {name: str(count) for name, count in counts.items()}


def _junit(gate: Gate) -> str:
    """What is inconclusive is an error, not a skip, which CI services would show as green."""
    unfinished = Check(figure="job", verdict="inconclusive", reason="it has not finished")
    checks = [entry.checks or [unfinished] for entry in gate.entries]
    root = ET.Element("testsuites", {"name": "pkbench gate", **_counts(list(itertools.chain(*checks)))})
    for entry, own in zip(gate.entries, checks, strict=True):
        name = _one_line(entry.name)
        suite = ET.SubElement(root, "testsuite", {"name": name, **_counts(own)})
        for check in own:
            title, baseline, value, delta, _, reason = _cells(check)
            case = ET.SubElement(suite, "testcase", {"classname": name, "name": title})
            figures = f"baseline {baseline or 'none'}, value {value}, delta {delta or 'none'}" if value else ""
            message = "; ".join(filter(None, (reason, figures)))
            if check.verdict != "pass":
                ET.SubElement(
                    case, "failure" if check.verdict == "fail" else "error", message=message, type=check.verdict
                )
            ET.SubElement(case, "system-out").text = f"{message}. {_origin(entry)}"
    ET.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ET.tostring(root, encoding="unicode")}\n'
