"""The texts of a result that may cite the design's files."""

from collections.abc import Callable

from pkbench_core.jobs.record import Outcome, Result


def reword(found: Outcome | Result, wording: Callable[[str], str]) -> None:
    found.warnings = list(dict.fromkeys(map(wording, found.warnings)))
    if found.failure:
        found.failure.message = wording(found.failure.message)
    for check in (found.conversion_check, found.netlist_check):
        if check:
            check.note = wording(check.note)
