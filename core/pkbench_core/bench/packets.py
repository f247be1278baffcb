"""What is sent to the test bench, and the files through which it speaks (see hdl/lib/bench/rig.h)."""

import enum
import itertools
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pkbench_core.files.spool import Spool
from pkbench_core.vectors.cases import Group
from pkbench_core.vectors.contract import Contract

HEADER_KEY = 0x80
HEADER_FIRMWARE = 0x81
STATUS_OK = 0
STATUS_REFUSED = 1

# The operations in the shorter of the two bursts that give the interval. Fewer would not fill a pipeline.
MIN_BURST = 4
MAX_BURST = 16
PAUSE_CYCLES = 64
"""kPauseCycles in packets.cpp."""


class Run(enum.Enum):
    WARM_UP = "first, to fill the CPU's caches"
    ALONE = "alone, at full rate"
    PAUSED = "alone, with a pause on either stream"
    BURST = "back to back, at full rate"
    DOUBLE_BURST = "back to back, in a longer burst"
    STALLED = "back to back, under random stalls"


@dataclass(frozen=True, slots=True)
class Packet:
    run: Run
    group: int
    index: int | None
    """The case within the group; None for the group's key."""
    wait: bool
    """Whether it waits for all the replies before it."""
    chip: int = 0
    firmware: bool = False
    """In place of the key."""
    poll_delay: int = 0
    """The cycles by which a host that polls a bus puts off its first look."""


@dataclass(frozen=True, slots=True)
class Reply:
    first_in: int
    last_out: int
    body: bytes
    status: int
    activities: dict[int, tuple[int, int]]
    """Cycles and starts, by flag."""
    busy_words: int = 0
    """The words, in and out, that moved while a flag was high."""

    @property
    def cycles(self) -> int:
        return self.last_out - self.first_in + 1

    @property
    def words(self) -> int:
        return len(self.body) // 4 + 1


@dataclass(frozen=True)
class Halt:
    """The bench ended the run before the next reply."""

    watchdog: bool
    message: str


def plan(groups: Sequence[Group], contract: Contract) -> Sequence[Packet]:
    """The chips of a design have one netlist, so one simulator plays each in turn, with its slice of the key."""
    return Spool(
        replace(packet, chip=chip) for chip in range(contract.chips) for packet in _plan_chip(groups, contract)
    )


def _plan_chip(groups: Sequence[Group], contract: Contract) -> Iterator[Packet]:
    """Every case alone; two bursts under the first key that has measured cases; every case under stalls.

    Firmware is sent before either pass. The first measured case runs once more: on a CPU beforehand, and on any other
    core that takes packets afterwards, with pauses.
    """
    burst_group = next((g for g, group in enumerate(groups) if any(case.measured for case in group.cases)), None)
    for run in (Run.ALONE, Run.STALLED):
        if contract.takes_firmware:
            yield Packet(run, 0, None, wait=True, firmware=True)
        for g, group in enumerate(groups):
            leading: list[tuple[Run, int | None]] = [(run, None)] if contract.loads_key else []
            timed = run is Run.ALONE and g == burst_group
            if timed and contract.has_cpu:
                leading.append((Run.WARM_UP, next(_measured(group))))
            order = itertools.chain(leading, ((run, index) for index in range(len(group.cases))))
            for place, (how, index) in enumerate(order):
                # The first stalled packet waits too, or its stalls would slow the reply before it.
                yield Packet(how, g, index, wait=run is Run.ALONE or g == place == 0)
            if timed and not contract.has_cpu and not contract.interface:
                yield Packet(Run.PAUSED, g, next(_measured(group)), wait=True)
            if timed and contract.overlaps:
                yield from _bursts(group, g, contract)


def _measured(group: Group) -> Iterator[int]:
    return (index for index, case in enumerate(group.cases) if case.measured)


def _bursts(group: Group, g: int, contract: Contract) -> Iterator[Packet]:
    batch = contract.batch
    measured = list(itertools.islice(_measured(group), MAX_BURST * batch))
    length = batch * -(-max(len(measured), MIN_BURST * batch) // batch)
    burst = list(itertools.islice(itertools.cycle(measured), length))
    for run, indices in ((Run.BURST, burst), (Run.DOUBLE_BURST, burst * 2)):
        yield from (Packet(run, g, index, wait=place == 0) for place, index in enumerate(indices))


def stimulus_line(words: Sequence[int], *, wait: bool, stalls: bool, pauses: bool = False) -> str:
    return " ".join(f"{number:x}" for number in (wait, 2 if pauses else stalls, len(words), *words)) + "\n"


def read_replies(path: Path) -> Iterator[Reply | Halt]:
    with path.open() as file:
        for line in file:
            kind, _, rest = line.strip().partition(" ")
            if kind != "reply":
                yield Halt(kind == "watchdog", rest)
                continue
            first_in, last_out, count, *numbers = (int(number, 16) for number in rest.split())
            *body, status = numbers[:count]
            busy_words, *flags = numbers[count:]
            activities = {flags[i]: (flags[i + 1], flags[i + 2]) for i in range(0, len(flags), 3)}
            yield Reply(first_in, last_out, struct.pack(f"<{len(body)}I", *body), status, activities, busy_words)
