"""Checks the bench's replies against the vectors and, only if all are right, counts the cycles."""

import itertools
import json
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from pkbench_core.design import Design
from pkbench_core.plugin import Driver
from pkbench_core.results import Activity, Bin, Cycles, Failure, Mismatch, Outcome, Simulation
from pkbench_core.vectors import REFUSED, Case, Group
from pkbench_worker.flow.bench import STATUS_OK, STATUS_REFUSED, Halt, Packet, Reply, Run

MAX_BINS = 12


@dataclass(frozen=True, slots=True)
class Exchange:
    packet: Packet
    words_in: int
    reply: Reply


class Judge:
    def __init__(self, design: Design, groups: Sequence[Group]) -> None:
        self._design = design
        self._drivers = [design.driver(chip) for chip in range(design.chips)]
        self._groups = groups

    def outcome(
        self, packets: Sequence[Packet], lengths: Sequence[int], replies: Iterable[Reply | Halt], *, from_file: bool
    ) -> Outcome:
        exchanges: list[Exchange] = []
        failure = None
        failed: set[tuple[int, int | None]] = set()
        for place, reply in enumerate(replies):
            if isinstance(reply, Halt):
                failure = failure or self._halted(reply, packets[place] if place < len(packets) else None)
                break
            packet = packets[place]
            exchanges.append(Exchange(packet, lengths[place], reply))
            if wrong := self._check(packet, reply):
                failure = failure or wrong
                failed.add((packet.group, packet.index))
        # A case has passed once it was right in every run.
        failed |= {(packet.group, packet.index) for packet in packets[len(exchanges) :]}

        cases = sum(len(group.cases) for group in self._groups)
        passed = cases - sum(index is not None for _, index in failed)
        simulation = Simulation(workload="file" if from_file else "model", cases=cases, passed=passed)
        if failure is None:
            self._measure(simulation, exchanges)
        return Outcome(simulation=simulation, failure=failure)

    def _case(self, packet: Packet) -> Case | None:
        return None if packet.index is None else self._groups[packet.group].cases[packet.index]

    def _describe(self, packet: Packet) -> str:
        case = self._case(packet)
        how = packet.run.value + (f", on chip {packet.chip}" if len(self._drivers) > 1 else "")
        if packet.firmware:
            return f"The firmware, sent {how}"
        if case is None:
            return f"The key of group {packet.group}, sent {how}"
        return f'Case "{case.name}" (group {packet.group}, index {packet.index}), run {how}'

    def _halted(self, halt: Halt, packet: Packet | None) -> Failure:
        message = f"{self._describe(packet) if packet else 'After the last reply'}: {halt.message}."
        if halt.watchdog:
            return Failure(kind="timeout", message=f"{message} The core hangs, or needs a larger watchdog_cycles.")
        return Failure(kind="wrong_result", message=message)

    def _check(self, packet: Packet, reply: Reply) -> Failure | None:
        case = self._case(packet)
        if case is None or packet.index is None:
            if reply.status == STATUS_OK:
                return None
            return Failure(kind="wrong_result", message=f"{self._describe(packet)}: the core did not accept it.")
        driver = self._drivers[packet.chip]
        expected = REFUSED if case.expect is None else driver.output.show(driver.share(case.expect))
        actual = self._show(reply, driver)
        if actual == expected:
            return None
        mismatch = Mismatch(
            group=packet.group,
            index=packet.index,
            name=case.name,
            chip=packet.chip,
            run=packet.run.value,
            input=driver.signature.input.show(case.input),
            expected=expected,
            actual=actual,
            first_cycle=reply.first_in,
            last_cycle=reply.last_out,
        )
        message = f"{self._describe(packet)}: expected {_brief(expected)}, actual {_brief(actual)}."
        return Failure(kind="wrong_result", message=message, mismatch=mismatch)

    def _show(self, reply: Reply, driver: Driver) -> dict[str, JsonValue] | str:
        output = driver.output
        if reply.status == STATUS_REFUSED:
            return REFUSED
        if reply.status != STATUS_OK:
            return f"the unknown status word {reply.status:#x}"
        if len(reply.body) != (size := output.size_in(reply.body)):
            return f"{reply.words - 1} words of output in place of {size // 4}"
        return output.show(driver.unpack_output(reply.body))

    def _measure(self, simulation: Simulation, exchanges: Sequence[Exchange]) -> None:
        alone = [(self._case(each.packet), each) for each in exchanges if each.packet.run is Run.ALONE]
        keys = [each for case, each in alone if case is None and not each.packet.firmware]
        accepted = [each for case, each in alone if case and case.expect is not None]
        measured = [each for case, each in alone if case and case.measured]
        simulation.measured = len(measured) // self._design.chips
        simulation.block_bits = self._design.block_bits
        simulation.key_load_cycles = max((each.reply.cycles for each in keys), default=0)
        if not measured:
            return
        simulation.cycles = Cycles.of([each.reply.cycles for each in measured])
        simulation.compute_cycles = Cycles.of(
            [each.reply.cycles - each.words_in - each.reply.words for each in measured]
        )
        simulation.distribution = _distribution([each.reply.cycles for each in measured])
        simulation.constant_time = len({each.reply.cycles for each in accepted}) == 1

        if self._design.architecture.overlaps:
            simulation.interval_cycles = max(_interval(exchanges, chip) for chip in range(self._design.chips))
        else:
            simulation.interval_cycles = _serial_interval(exchanges, measured)

        for flag, name in enumerate(self._design.architecture.activities):
            cycles, starts = zip(*(each.reply.activities.get(flag, (0, 0)) for each in measured), strict=True)
            simulation.activities.append(
                Activity(name=name, cycles=statistics.fmean(cycles), starts=statistics.fmean(starts))
            )


def _distribution(cycles: Sequence[int]) -> list[Bin]:
    least = min(cycles)
    width = (max(cycles) - least) // min(MAX_BINS, len(cycles)) + 1
    counts = Counter((count - least) // width for count in cycles)
    return [
        Bin(min=least + i * width, max=least + (i + 1) * width - 1, count=counts[i]) for i in range(max(counts) + 1)
    ]


def _interval(exchanges: Sequence[Exchange], chip: int) -> float:
    short, long = (
        [each.reply for each in exchanges if (each.packet.run, each.packet.chip) == (run, chip)]
        for run in (Run.BURST, Run.DOUBLE_BURST)
    )
    return (long[-1].last_out - long[0].first_in - (short[-1].last_out - short[0].first_in)) / len(short)


def _serial_interval(exchanges: Sequence[Exchange], measured: Sequence[Exchange]) -> float:
    """The bench offers each packet as soon as the last reply ends, so for such a core the cases are a burst."""
    previous_end = {later.reply.last_out: earlier.reply.last_out for earlier, later in itertools.pairwise(exchanges)}
    return statistics.fmean(
        each.reply.last_out - previous_end.get(each.reply.last_out, each.reply.first_in - 1) for each in measured
    )


def _brief(value: dict[str, JsonValue] | str) -> str:
    if isinstance(value, str):
        return value
    text = ", ".join(f"{name} = {item if isinstance(item, str) else json.dumps(item)}" for name, item in value.items())
    return text if len(text) <= 600 else f"{text[:600]}..."
