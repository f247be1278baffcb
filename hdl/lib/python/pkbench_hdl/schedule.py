"""A list scheduler for hardware without interlocks: it gives each task of a straight-line program its cycle."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Task:
    reads: Mapping[Hashable, int]
    """Each place that it reads, and how many cycles after its start."""
    writes: Mapping[Hashable, int]
    """Each place that it writes, and how many cycles after its start that can be read."""
    uses: Sequence[tuple[Hashable, int]]
    """Each unit that it needs to itself, and in which cycle after its start."""


def _successors(tasks: Sequence[Task]) -> list[dict[int, int]]:
    """For each task, those that must start later, and by how much."""
    successors: list[dict[int, int]] = [{} for _ in tasks]
    writer: dict[Hashable, int] = {}
    readers: dict[Hashable, list[int]] = defaultdict(list)

    def follow(earlier: int, later: int, gap: int) -> None:
        if earlier != later:
            successors[earlier][later] = max(gap, successors[earlier].get(later, 1))

    for index, task in enumerate(tasks):
        for place, delay in task.reads.items():
            if place in writer:
                follow(writer[place], index, tasks[writer[place]].writes[place] - delay)
            readers[place].append(index)
        for place, latency in task.writes.items():
            for reader in readers.pop(place, []):
                follow(reader, index, 1)
            if place in writer:
                follow(writer[place], index, tasks[writer[place]].writes[place] - latency + 1)
            writer[place] = index
    return successors


def schedule(tasks: Sequence[Task]) -> list[int]:
    """The start of each task, such that the outcome is that of running them in order.

    In each cycle, the tasks with the longest way still to go choose first.
    """
    successors = _successors(tasks)
    way, blockers = [0] * len(tasks), [0] * len(tasks)
    for index in reversed(range(len(tasks))):
        way[index] = max((gap + way[later] for later, gap in successors[index].items()), default=0)
        for later in successors[index]:
            blockers[later] += 1

    starts = [0] * len(tasks)
    ready = {index for index, count in enumerate(blockers) if not count}
    taken: set[tuple[Hashable, int]] = set()
    cycles = itertools.count()
    while ready:
        cycle = next(cycles)
        for index in sorted((i for i in ready if starts[i] <= cycle), key=lambda i: (-way[i], i)):
            needs = [(unit, cycle + offset) for unit, offset in tasks[index].uses]
            if taken.isdisjoint(needs):
                taken.update(needs)
                ready.remove(index)
                starts[index] = cycle
                for later, gap in successors[index].items():
                    starts[later] = max(starts[later], cycle + gap)
                    blockers[later] -= 1
                    if not blockers[later]:
                        ready.add(later)
    return starts
