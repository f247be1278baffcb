"""Whether runs that differ only in secrets took the same time, once the judge has found every answer right."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pydantic import BaseModel

from pkbench_core.bench.expectations import Expectation
from pkbench_core.bench.host.script import WAITING
from pkbench_core.bench.packets import Halt, Reply
from pkbench_core.records.simulation import Cycles, Leak, SecretComparison, Span

MIN_COMPARED = 8
"""Were two times equally likely, so many variants would all take their input's once in 256 runs."""
MAX_POLL_CYCLES = 32
"""The comparison runs once for each cycle of a poll. Behind a longer one it cannot rule a leak out."""


class VariantSet(BaseModel):
    """The groups that differ only in secrets, and so must take the same time."""

    original: int
    variants: list[int]


_Times = dict[int, dict[Span, int]]
"""One chip's cycles at one delay of the polls, by group."""


def poll_cycles(replies: Iterable[Reply | Halt]) -> int:
    """Of a core with ports of its own: the most cycles from one look at a status to the next, and at least 1."""
    return max([1, *(each.activities.get(WAITING, (0, 0))[1] for each in replies if isinstance(each, Reply))])


def compare_secrets(
    sets: Sequence[VariantSet], expected: Iterable[Expectation], replies: Iterable[Reply | Halt], poll: int = 1
) -> tuple[bool | None, SecretComparison]:
    leaks = (leak for times in _times(expected, replies) for varied in sets for leak in _leaks(varied, times))
    comparison = SecretComparison(
        inputs=len(sets), variants=sum(len(varied.variants) for varied in sets), leak=next(leaks, None)
    )
    if comparison.leak:
        return False, comparison
    return (True if comparison.variants >= MIN_COMPARED and poll <= MAX_POLL_CYCLES else None), comparison


def varies_from(usual: Cycles | None, expected: Iterable[Expectation], replies: Iterable[Reply | Halt]) -> bool:
    """Whether these runs show a time that varies, among themselves or against the job's own cases."""
    by_delay: dict[int, set[int]] = defaultdict(set, {0: {usual.min, usual.max}} if usual else {})
    for each, reply in zip(expected, replies, strict=True):
        if each.case and each.case.accepted and isinstance(reply, Reply):
            by_delay[each.packet.poll_delay].add(reply.cycles)
    return any(len(cycles) > 1 for cycles in by_delay.values())


def _times(expected: Iterable[Expectation], replies: Iterable[Reply | Halt]) -> Iterable[_Times]:
    """The waits count too: a core may go on working with a secret after it has sent its status."""
    passes: dict[tuple[int, int], _Times] = defaultdict(lambda: defaultdict(dict))
    answered = zip(
        (each.packet for each in expected), (each for each in replies if isinstance(each, Reply)), strict=True
    )
    for (packet, reply), (_, following) in itertools.pairwise(answered):
        if not packet.firmware:
            spans: tuple[Span, Span] = ("key_load", "before") if packet.index is None else ("operation", "after")
            cycles = (reply.cycles, following.first_in - reply.last_out - 1)
            passes[packet.chip, packet.poll_delay][packet.group].update(zip(spans, cycles, strict=True))
    return passes.values()


def _leaks(varied: VariantSet, times: _Times) -> Iterator[Leak]:
    for group in varied.variants:
        for span, usual in times[varied.original].items():
            if (cycles := times[group][span]) != usual:
                yield Leak(group=group, original_group=varied.original, span=span, cycles=cycles, original_cycles=usual)
