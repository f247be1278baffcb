"""Lists the cases that got a wrong answer. The judge gives the verdict, and names only the first."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from pkbench_core.bench.expectations import Expectation
from pkbench_core.bench.judge import BenchRun, _brief, _compare
from pkbench_core.bench.packets import Reply
from pkbench_core.jobs.record import MAX_WRONG_CASES, Mismatch, WrongCase, WrongCases


def wrong_cases(expected: Callable[[], Iterable[Expectation]], runs: Sequence[BenchRun]) -> WrongCases | None:
    """Each case once, as it first went wrong. A case that got no reply is not among them."""
    seen: set[tuple[int, int]] = set()
    listed: list[WrongCase] = []
    for run in runs:
        for mismatch in _mismatches(run, expected()):
            place = (mismatch.group, mismatch.index)
            if place not in seen and len(listed) < MAX_WRONG_CASES:
                outputs = {"expected": _brief(mismatch.expected), "actual": _brief(mismatch.actual)}
                listed.append(WrongCase.model_validate(dict(mismatch) | outputs))
            seen.add(place)
    listed.sort(key=lambda case: (case.group, case.index))
    return WrongCases(count=len(seen), listed=listed) if seen else None


def _mismatches(run: BenchRun, expected: Iterable[Expectation]) -> Iterator[Mismatch]:
    shown = iter(run.shown)
    for expectation, reply in zip(expected, run.replies, strict=False):
        if not isinstance(reply, Reply):
            return
        failure = _compare(expectation, reply, next(shown), "", run.start)
        if failure and failure.mismatch:
            yield failure.mismatch
