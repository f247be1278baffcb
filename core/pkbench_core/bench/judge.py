"""Checks the bench's replies against the vectors and, only if all are right, counts the cycles."""

import json
from collections.abc import Iterable, Sequence

from pydantic import JsonValue

from pkbench_core.bench.packets import STATUS_OK, STATUS_REFUSED, Halt, Packet, Reply
from pkbench_core.bench.tally import Tally
from pkbench_core.designs.design import Design
from pkbench_core.designs.plugin import Driver
from pkbench_core.jobs.record import Failure, Mismatch, Outcome, Simulation
from pkbench_core.vectors.json_file import REFUSED, Case, Group


class Judge:
    def __init__(self, design: Design, groups: Sequence[Group]) -> None:
        self._design = design
        self._drivers = [design.driver(chip) for chip in range(design.chips)]
        self._groups = groups

    def outcome(
        self, packets: Sequence[Packet], lengths: Sequence[int], replies: Iterable[Reply | Halt], *, from_file: bool
    ) -> Outcome:
        tally, failure, answered = Tally(self._design), None, 0
        # A case has passed once it was right in every run.
        passed = [bytearray([True]) * len(group.cases) for group in self._groups]

        def fail(packet: Packet) -> None:
            if packet.index is not None:
                passed[packet.group][packet.index] = False

        for reply in replies:
            if isinstance(reply, Halt):
                failure = failure or self._halted(reply, packets[answered] if answered < len(packets) else None)
                break
            packet = packets[answered]
            case = self._case(packet)
            tally.add(packet, case, lengths[answered], reply)
            if wrong := self._check(packet, case, reply):
                failure = failure or wrong
                fail(packet)
            answered += 1
        for place in range(answered, len(packets)):
            fail(packets[place])

        simulation = Simulation(
            workload="file" if from_file else "model", cases=sum(map(len, passed)), passed=sum(map(sum, passed))
        )
        if failure is None:
            tally.fill(simulation)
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

    def _check(self, packet: Packet, case: Case | None, reply: Reply) -> Failure | None:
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


def _brief(value: dict[str, JsonValue] | str) -> str:
    if isinstance(value, str):
        return value
    text = ", ".join(f"{name} = {item if isinstance(item, str) else json.dumps(item)}" for name, item in value.items())
    return text if len(text) <= 600 else f"{text[:600]}..."
