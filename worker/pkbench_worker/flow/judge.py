"""Checks the bench's replies against the vectors and, only if all are right, counts the cycles."""

import json
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from pkbench_core.design import Design
from pkbench_core.results import Activity, Cycles, Failure, Mismatch, Outcome, Simulation
from pkbench_core.vectors import REFUSED, Case, Group
from pkbench_worker.flow.bench import STATUS_OK, STATUS_REFUSED, Halt, Packet, Reply, Run


@dataclass(frozen=True)
class Exchange:
    packet: Packet
    words_in: int
    reply: Reply


class Judge:
    def __init__(self, design: Design, groups: Sequence[Group]) -> None:
        self._design = design
        self._driver = design.driver()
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
        if case is None:
            return f"The key of group {packet.group}, sent {packet.run.value}"
        return f'Case "{case.name}" (group {packet.group}, index {packet.index}), run {packet.run.value}'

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
        signature = self._design.signature
        expected = REFUSED if case.expect is None else signature.output.show(case.expect)
        actual = self._show(reply)
        if actual == expected:
            return None
        mismatch = Mismatch(
            group=packet.group,
            index=packet.index,
            name=case.name,
            run=packet.run.value,
            input=signature.input.show(case.input),
            expected=expected,
            actual=actual,
        )
        message = f"{self._describe(packet)}: expected {_brief(expected)}, actual {_brief(actual)}."
        return Failure(kind="wrong_result", message=message, mismatch=mismatch)

    def _show(self, reply: Reply) -> dict[str, JsonValue] | str:
        output = self._design.signature.output
        if reply.status == STATUS_REFUSED:
            return REFUSED
        if reply.status != STATUS_OK:
            return f"the unknown status word {reply.status:#x}"
        if len(reply.body) != output.packed_size:
            return f"{reply.words - 1} words of output in place of {output.packed_size // 4}"
        return output.show(self._driver.unpack_output(reply.body))

    def _measure(self, simulation: Simulation, exchanges: Sequence[Exchange]) -> None:
        alone = [(self._case(each.packet), each) for each in exchanges if each.packet.run is Run.ALONE]
        accepted = [each for case, each in alone if case and case.expect is not None]
        measured = [each for case, each in alone if case and case.measured]
        simulation.measured = len(measured)
        simulation.block_bits = self._design.block_bits
        simulation.key_load_cycles = max((each.reply.cycles for case, each in alone if case is None), default=0)
        if not measured:
            return
        simulation.cycles = Cycles.of([each.reply.cycles for each in measured])
        simulation.compute_cycles = Cycles.of(
            [each.reply.cycles - each.words_in - each.reply.words for each in measured]
        )
        simulation.constant_time = len({each.reply.cycles for each in accepted}) == 1

        short, long = (
            [each.reply for each in exchanges if each.packet.run is run] for run in (Run.BURST, Run.DOUBLE_BURST)
        )
        spans = [burst[-1].last_out - burst[0].first_in for burst in (short, long)]
        simulation.interval_cycles = (spans[1] - spans[0]) / len(short)

        for flag, name in enumerate(self._design.architecture.activities):
            cycles, starts = zip(*(each.reply.activities.get(flag, (0, 0)) for each in measured), strict=True)
            simulation.activities.append(
                Activity(name=name, cycles=statistics.fmean(cycles), starts=statistics.fmean(starts))
            )


def _brief(value: dict[str, JsonValue] | str) -> str:
    if isinstance(value, str):
        return value
    text = ", ".join(f"{name} = {item if isinstance(item, str) else json.dumps(item)}" for name, item in value.items())
    return text if len(text) <= 600 else f"{text[:600]}..."
