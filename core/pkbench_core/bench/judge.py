"""Checks the bench's replies against the expected ones and, only if all are right, counts the cycles."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from pkbench_core.bench.expectations import Expectation, Shown
from pkbench_core.bench.host.wiring import Wiring
from pkbench_core.bench.packets import STATUS_OK, Halt, Reply, Run
from pkbench_core.bench.tally import Tally
from pkbench_core.records.failure import Failure, Mismatch, StartState
from pkbench_core.records.simulation import Cycles, PassingCases, Simulation
from pkbench_core.vectors.contract import Contract

_STARTS: dict[StartState, str] = {
    "random": "",
    "zeros": ", from a start state of all zeros",
    "ones": ", from a start state of all ones",
}


@dataclass(frozen=True)
class BenchRun:
    start: StartState
    replies: Iterable[Reply | Halt]
    shown: Iterable[Shown]
    """One for each reply."""
    least: int | None = None
    """For a short run, the packets that it must have answered."""


def judge(
    contract: Contract, expected: Callable[[], Iterable[Expectation]], runs: Sequence[BenchRun], *, from_file: bool
) -> tuple[Simulation, Failure | None]:
    """The first run is whole, and gives the figures. A case has passed once it was right every time."""
    tally, passed = Tally(contract), _Passed()
    verdicts = {
        run.start: _judge_run(run, expected(), contract.chips, passed, tally if run is runs[0] else None)
        for run in runs
    }
    failure = next(filter(None, verdicts.values()), None)
    simulation = Simulation(
        workload="file" if from_file else "model",
        cases=sum(map(len, passed.groups.values())),
        passed=sum(map(sum, passed.groups.values())),
        start_states=list(verdicts),
        zero_start=runs[0].start == "zeros",
    )
    if contract.interface and contract.ports:
        simulation.bus = Wiring(contract.interface, contract.ports).title
    if failure is None:
        tally.fill(simulation)
        return simulation, None
    simulation.passing = passed.passing()
    if verdicts[runs[0].start] is None:
        # Some cores that lack a reset hang: that is a wrong design, not a watchdog that is too short.
        failure.kind = "wrong_result"
        failure.message += " From random bits it was right, so a register probably lacks a reset."
        if verdicts.get("zeros") is None:
            failure.message += " If the core relies on the FPGA's zero start, set zero_start in its manifest."
    return simulation, failure


class _Passed:
    def __init__(self) -> None:
        self.groups: dict[int, bytearray] = {}
        self._cycles: dict[tuple[int, int], int] = {}
        """Of the measured cases, as they first ran alone."""
        self._wrong: set[tuple[int, int]] = set()
        """Unlike those that were never reached, since the core had hung."""

    def note(self, expectation: Expectation, reply: Reply | None, *, right: bool) -> None:
        packet, case = expectation.packet, expectation.case
        if case is None or (index := packet.index) is None:
            return
        cases = self.groups.setdefault(packet.group, bytearray())
        cases.extend([True] * (index + 1 - len(cases)))
        cases[index] &= right
        if reply and not right:
            self._wrong.add((packet.group, index))
        elif reply and case.measured and packet.run is Run.ALONE:
            self._cycles.setdefault((packet.group, index), reply.cycles)

    def passing(self) -> PassingCases | None:
        counts = [cycles for case, cycles in self._cycles.items() if case not in self._wrong]
        return PassingCases(cases=len(counts), cycles=cycles) if (cycles := Cycles.of(counts)) else None


def _judge_run(
    run: BenchRun, expected: Iterable[Expectation], chips: int, passed: _Passed, tally: Tally | None
) -> Failure | None:
    """The first thing that went wrong."""
    failure, replies, shown = None, iter(run.replies), iter(run.shown)
    for place, expectation in enumerate(expected):
        reply = next(replies, None)
        if reply is None and run.least is not None and place >= run.least:
            return failure
        what = expectation.describe(chips) + _STARTS[run.start]
        if isinstance(reply, Reply):
            if tally:
                tally.add(expectation, reply)
            wrong = _compare(expectation, reply, next(shown), what, run.start)
        else:
            wrong = _halted(reply or Halt(False, "the simulation ended before its reply"), what)
        passed.note(expectation, reply if isinstance(reply, Reply) else None, right=wrong is None)
        failure = failure or wrong
    if (extra := next(replies, None)) is not None:
        halt = extra if isinstance(extra, Halt) else Halt(False, "there was one reply too many")
        return failure or _halted(halt, f"After the last reply{_STARTS[run.start]}")
    return failure


def _halted(halt: Halt, what: str) -> Failure:
    message = f"{what}: {halt.message.rstrip('.')}."
    if halt.watchdog:
        return Failure(kind="timeout", message=f"{message} The core hangs, or needs a larger watchdog_cycles.")
    return Failure(kind="wrong_result", message=message)


def _compare(expectation: Expectation, reply: Reply, actual: Shown, what: str, start: StartState) -> Failure | None:
    packet, case = expectation.packet, expectation.case
    if case is None or packet.index is None:
        accepted = reply.status == STATUS_OK
        return None if accepted else Failure(kind="wrong_result", message=f"{what}: the core did not accept it.")
    if actual == case.output:
        return None
    mismatch = Mismatch(
        group=packet.group,
        index=packet.index,
        name=case.name,
        chip=packet.chip,
        run=packet.run.value,
        start=start,
        input=case.input,
        expected=case.output,
        actual=actual,
        first_cycle=reply.first_in,
        last_cycle=reply.last_out,
    )
    message = f"{what}: expected {_brief(case.output)}, actual {_brief(actual)}."
    return Failure(kind="wrong_result", message=message, mismatch=mismatch)


def _brief(value: Shown) -> str:
    if isinstance(value, str):
        return value
    text = ", ".join(f"{name} = {item if isinstance(item, str) else json.dumps(item)}" for name, item in value.items())
    return text if len(text) <= 600 else f"{text[:600]}..."
