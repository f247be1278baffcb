"""Checks GHDL's conversion: each converted entity must do what GHDL's own simulator makes of the original VHDL.

VHDL starts from 'U', and an `if` on such a value still takes a branch. So a difference counts only where the Verilog
gives the same output from every start state.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pkbench_core.files.artifacts import Artifact
from pkbench_core.records.simulation import ConversionCheck
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.rtl.files import contents
from pkbench_core.rtl.reading import SUPPORT, Converted, Reading
from pkbench_worker.flow.reading.vhdl import ghdl, tap
from pkbench_worker.flow.reading.vhdl.bench import BENCH, bench_for
from pkbench_worker.flow.reading.vhdl.libraries import files_for, in_one_library
from pkbench_worker.flow.reading.vhdl.port_types import UnknownTypeError
from pkbench_worker.flow.reading.vhdl.units import units_of
from pkbench_worker.flow.simulation.simulator import make_executable
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step

_PLAYER = "pkbench_replay.vhd"
_OTHER_STARTS = (["+start=ones"], *([f"+state={number}"] for number in range(1, 11)))
_RESET_CYCLES = {True: 16, False: 4}
"""The bench's, by whether the core has ports of its own."""


@dataclass
class _Played:
    """What GHDL printed for the instances of one conversion."""

    differences: list[tuple[int, int, str]] = field(default_factory=list)
    """Each has a cycle, an instance, and its outputs."""
    cycles: dict[int, int] = field(default_factory=dict)
    ended: int = 0
    known: bool = False
    error: str | None = None


class _Difference(NamedTuple):
    entity: str
    path: str
    cycle: int
    port: str
    offset: int
    vhdl: str
    verilog: str
    """Both in binary."""

    def bits_in(self, instance: tap.Instance) -> str:
        width = len(self.vhdl)
        return f"{(instance.rising.at(self.cycle)[1] >> self.offset) % (1 << width):0{width}b}"

    def describe(self, cycle: int) -> str:
        vhdl, verilog = (bits if "x" in self.vhdl else f"{int(bits, 2):x}" for bits in (self.vhdl, self.verilog))
        return (
            f"GHDL's conversion of {self.entity} to Verilog differs from its simulation of the VHDL: in cycle {cycle},"
            f" {self.port} is {vhdl} in the VHDL and {verilog} in the Verilog. This is no verdict on the core. Rewrite"
            " what drives that port; or look for VHDL that simulates otherwise than it synthesizes, such as a"
            " sensitivity list that lacks a signal."
        )


class _Check:
    def __init__(
        self, runner: Runner, reading: Reading, files: Mapping[str, bytes | Artifact], bench: Sequence[str]
    ) -> None:
        self._runner, self._reading, self._files, self._bench = runner, reading, files, bench
        self._vhdl = in_one_library([file for file in reading.files if file.type == "vhdl"])
        self._reset_cycles = _RESET_CYCLES[reading.ports is not None]

    def _tapped(self, *options: str) -> tap.Tapped:
        command = [*self._bench, *options, "+tap=1"]
        step = Step("tap", "simulate", (), self._files, [command], {tap.FILE: None}, before=make_executable)
        return tap.read_tap(self._runner.lines(self._runner.run(step, record=False).products[tap.FILE]))

    def run(self) -> ConversionCheck:
        gaps, compared = [], []
        is_checkable = not all(converted.foreign for converted in self._reading.conversions)
        tapped = self._tapped("+start=zeros") if is_checkable else tap.Tapped()
        for number, converted in enumerate(self._reading.conversions, 1):
            if converted.foreign:
                gaps.append(f"{converted.entity} instantiates {converted.foreign[0]}, which is not VHDL.")
                continue
            if not (instances := [each for each in tapped.instances.values() if each.key == converted.key]):
                continue
            try:
                played = self._play(f"ghdl-replay-{number}", converted, instances, tapped.cycles)
            except UnknownTypeError as error:
                gaps.append(f"{converted.entity} has a port whose type the check cannot drive: {error}.")
                continue
            found = self._confirmed(list(_differences(converted, instances, played)))
            reached = max(0, (found.cycle if found else min(played.cycles.values(), default=0)) - self._reset_cycles)
            compared.append(reached)
            if found and (tapped.collision is None or tapped.collision > found.cycle):
                note = found.describe(reached) + ghdl.advice(self._runner)
                return ConversionCheck(passed=False, cycles=reached, note=note)
            if found:
                why = "two processes had used one word of a shared variable at once, which VHDL leaves to their order"
                gaps.append(f"{converted.entity} agreed until cycle {reached:,}. By then {why}.")
            elif played.ended < len(instances):
                why = played.error or "too many of its outputs depend on the start state."
                gaps.append(f"The simulation of {converted.entity} ended after {reached:,} cycles or more: {why}")
            elif not played.known:
                gaps.append(f"No output of {converted.entity} was ever 0 or 1 in GHDL's simulator.")
        note = " ".join(dict.fromkeys(gaps))
        return ConversionCheck(
            passed=None if gaps or not compared else True, cycles=min(compared, default=0), note=note
        )

    def _play(self, name: str, converted: Converted, instances: Sequence[tap.Instance], cycles: int) -> _Played:
        own = files_for(converted.entity, self._vhdl)
        bench = {
            _PLAYER: (SUPPORT / _PLAYER).read_bytes(),
            f"{BENCH}.vhd": bench_for(converted, units_of(own), len(instances)),
        }
        sources = contents(own) | bench
        recorded = {
            f"instance-{n}.txt": "".join(_lines(converted, each, cycles)).encode() for n, each in enumerate(instances)
        }
        commands = ghdl.simulating(converted.standard, list(sources), BENCH, converted.generics)
        played = _Played()
        try:
            self._runner.run(Step(name, "simulate", ("ghdl",), sources | self._reading.data | recorded, commands, {}))
        except StageFailedError as error:
            played.error = error.failure.message
        for line in self._runner.lines(self._runner.outcome.artifacts[f"{name}.log"]):
            match line.split():
                case ["pkbench", "differs", index, cycle, outputs]:
                    played.differences.append((int(cycle), int(index), outputs))
                case ["pkbench", "at" | "end" as word, index, cycle, known]:
                    played.cycles[int(index)] = int(cycle)
                    played.ended += word == "end"
                    played.known |= known == "true"
        return played

    def _confirmed(self, differences: list[_Difference]) -> _Difference | None:
        """The first that no start state explains."""
        for options in _OTHER_STARTS if differences else ():
            tapped = self._tapped(*options).instances
            if not (differences := [each for each in differences if each.bits_in(tapped[each.path]) == each.verilog]):
                break
        return next(iter(differences), None)


def _differences(converted: Converted, instances: Sequence[tap.Instance], played: _Played) -> Iterator[_Difference]:
    for cycle, index, outputs in sorted(played.differences):
        start, instance = 0, instances[index]
        for port, width in converted.outputs.items():
            original, start = outputs[start : start + width], start + width
            found = _Difference(converted.entity, instance.path, cycle, port, len(outputs) - start, original, "")
            verilog = found.bits_in(instance)
            if any(right not in ("x", given) for right, given in zip(original, verilog, strict=True)):
                yield found._replace(verilog=verilog)


def _lines(converted: Converted, instance: tap.Instance, cycles: int) -> Iterator[str]:
    inputs, outputs = max(1, sum(converted.inputs.values())), sum(converted.outputs.values())
    single_bits = "".join("1" if width == 1 else "0" * width for width in converted.inputs.values())
    yield f"{instance.clocks(int(single_bits or '0', 2)):0{inputs}b}\n"
    for length, rising, falling, expected in instance.spells(cycles):
        yield f"{length} {rising:0{inputs}b} {falling:0{inputs}b} {expected:0{outputs}b}\n"


def check_conversion(
    runner: Runner, reading: Reading, files: Mapping[str, bytes | Artifact], bench: Sequence[str]
) -> None:
    """``bench`` runs the simulator among ``files``, from any start state. A difference fails the stage."""
    if not reading.conversions:
        return
    check = runner.outcome.conversion_check = _Check(runner, reading, files, bench).run()
    if check.passed is False:
        raise StageFailedError("tool_error", check.note)
    if check.passed is None:
        runner.warn([f"The conversion of the VHDL is not fully checked. {check.note}"])
