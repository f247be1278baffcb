"""What Verilator's lint and Yosys say of a design."""

import re
from collections.abc import Callable, Iterator

from pkbench_core.designs.design import Design
from pkbench_core.jobs.request import JobSpec
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.rtl.reading import Reading
from pkbench_core.rtl.wrapper import WRAPPER
from pkbench_core.targets.devices import DEVICES, Device
from pkbench_worker.check.faults import Fault, cited_faults
from pkbench_worker.flow.reading.primitives import explaining_primitives
from pkbench_worker.flow.reading.sources import for_simulation, in_its_shell
from pkbench_worker.flow.reading.wiring import refuse_bad_wiring
from pkbench_worker.flow.simulation.simulator import verilator_input
from pkbench_worker.flow.steps.design_code import prepared
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step
from pkbench_worker.flow.synthesis.storage import explaining_storage, odd_storage
from pkbench_worker.flow.synthesis.synthesize import netlist_of

_WARNING = re.compile(r"%Warning-\w+: (?P<file>[^\s:]+):\d+:")
_LINT = ("verilator", "--lint-only", "-Wall", "-Wno-fatal", "-Wno-DECLFILENAME", "-Wno-EOFNEWLINE")


def lint(runner: Runner, design: Design, spec: JobSpec) -> tuple[list[Fault], bool]:
    """The faults and the warnings of style, and whether the design compiles."""
    design, device = prepared(runner, design), DEVICES[spec.device]
    try:
        with explaining_primitives(runner, design, device):
            reading = in_its_shell(runner, design, device)
    except StageFailedError as error:  # Its VHDL does not convert, or its ports cannot be read.
        return cited_faults(design, "lint", error.failure.message), False
    faults = _faults(runner, design, device, lambda: _verilate(runner, design, device))
    warnings, known = list(_warnings(runner, design)), {(fault.file, fault.line) for fault in faults}
    more = _faults(runner, design, device, lambda: _read_with_yosys(runner, design, spec, reading))
    faults += [fault for fault in more if (fault.file, fault.line) not in known]
    return faults + warnings, not faults


def _faults(runner: Runner, design: Design, device: Device, read: Callable[[], None]) -> list[Fault]:
    try:
        with explaining_primitives(runner, design, device):
            read()
    except StageFailedError as error:
        return cited_faults(design, "lint", error.failure.message)
    return []


def _verilate(runner: Runner, design: Design, device: Device) -> None:
    if design.operation.checked:
        files, arguments = verilator_input(for_simulation(runner, design, device))
        runner.run(Step("lint", "simulate", _LINT[:1], files, [[*_LINT, "--top-module", "dut", *arguments]], {}))


def _warnings(runner: Runner, design: Design) -> Iterator[Fault]:
    """In the generated wrapper, a port of another width is a fault."""
    log = runner.outcome.artifacts.get("lint.log")
    for line in runner.lines(log) if log else ():
        if found := _WARNING.match(line):
            is_misfit = found["file"] == WRAPPER and line.startswith("%Warning-WIDTH") and "port" in line
            yield from cited_faults(design, "lint", line, style=not is_misfit)


def _read_with_yosys(runner: Runner, design: Design, spec: JobSpec, reading: Reading) -> None:
    """It goes on to synthesis only where that must say whether the device has the design's kinds of storage."""
    refuse_bad_wiring(runner, design, reading)
    if odd_storage(runner, design, device := DEVICES[spec.device]):
        with explaining_storage(runner, design, device):
            netlist_of(runner, design, spec, record=True)
