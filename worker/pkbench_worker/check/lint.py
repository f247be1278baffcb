"""What Verilator's lint and Yosys's front end say of a design."""

import re
from collections.abc import Iterator

from pkbench_core.designs.design import Design
from pkbench_core.jobs.request import JobSpec
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.targets.devices import DEFAULT_DEVICE, DEVICES
from pkbench_worker.check.faults import Fault, cited_fault, top_place
from pkbench_worker.flow.reading.primitives import explaining_primitives
from pkbench_worker.flow.reading.sources import for_simulation, for_synthesis
from pkbench_worker.flow.simulation.simulator import verilator_input
from pkbench_worker.flow.steps.design_code import prepared
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step

_VERILATOR = re.compile(r"^%(?P<level>[\w-]+): (?P<file>[^\s:]+):(?P<line>\d+):(?:\d+:)? *(?P<text>.*)", re.MULTILINE)
_YOSYS = re.compile(r"^(?P<file>[^\s:]+):(?P<line>\d+):\d+: (?P<level>error): (?P<text>.*)", re.MULTILINE)
_LINT = ("verilator", "--lint-only", "-Wall", "-Wno-fatal", "-Wno-DECLFILENAME", "-Wno-EOFNEWLINE")


def lint(runner: Runner, design: Design, spec: JobSpec | None = None) -> tuple[list[Fault], bool]:
    """The faults and the warnings of style, and whether the design compiles."""
    design, device = prepared(runner, design), DEVICES[spec.device if spec else DEFAULT_DEVICE]
    steps = []
    try:
        with explaining_primitives(runner, design, device):
            synthesized = for_synthesis(runner, design, device)
    except StageFailedError as error:  # Its VHDL does not convert, or its ports cannot be read.
        return [cited_fault(design, "lint", error.failure.message)], False
    if design.operation.checked:
        files, arguments = verilator_input(for_simulation(runner, design, device))
        steps.append((_VERILATOR, files, [*_LINT, "--top-module", "dut", *arguments]))
    steps.append((_YOSYS, synthesized.sources, ["yosys", "-p", synthesized.yosys_command("dut")]))

    faults: list[Fault] = []
    for pattern, files, command in steps:
        failure = None
        try:
            with explaining_primitives(runner, design, device):
                runner.run(Step("lint", "simulate", command[:1], files, [command], {}))
        except StageFailedError as error:
            failure = error.failure
        log = runner.read(runner.outcome.artifacts["lint.log"]).decode(errors="replace")
        faults += _faults(design, pattern.finditer(log))
        if failure:
            # A message that does not open with the tool's name has more to say than its log.
            is_told = failure.message.startswith(command[0]) and not all(fault.style for fault in faults)
            faults += [] if is_told else [cited_fault(design, "lint", failure.message)]
            return sorted(faults, key=lambda fault: fault.style), False
    return faults, True


def _faults(design: Design, matches: Iterator[re.Match[str]]) -> Iterator[Fault]:
    paths = {file.name: file.path for file in design.rtl if file.path}
    for match in matches:
        level, name = match["level"], match["file"].removeprefix("./")
        text, is_warning = f"{level}: {match['text']}", level.startswith("Warning")
        if name in paths:
            yield Fault.at((paths[name], int(match["line"])), "lint", text, style=is_warning)
        else:  # In the generated wrapper, where a port of another width is a fault.
            text += f" (in joining {design.architecture.top} to the test bench)"
            is_style = is_warning and not (level.startswith("Warning-WIDTH") and "port" in match["text"])
            yield Fault.at(top_place(design), "lint", text, style=is_style)
