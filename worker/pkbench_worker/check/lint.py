"""What Verilator's lint and Yosys's front end say of a design."""

import re
from collections.abc import Iterator

from pkbench_core.designs.design import Design
from pkbench_core.designs.rtl import compiled
from pkbench_core.jobs.stage_errors import StageFailedError
from pkbench_core.jobs.stages import SIMULATE
from pkbench_worker.check.faults import Fault, top_place
from pkbench_worker.flow.design_code import prepared
from pkbench_worker.flow.runner import Runner
from pkbench_worker.flow.simulator import with_waivers
from pkbench_worker.flow.step import Step
from pkbench_worker.flow.synthesize import read_command

_VERILATOR = re.compile(r"^%(?P<level>[\w-]+): (?P<file>[^\s:]+):(?P<line>\d+):(?:\d+:)? *(?P<text>.*)", re.MULTILINE)
_YOSYS = re.compile(r"^(?P<file>[^\s:]+):(?P<line>\d+):\d+: (?P<level>error): (?P<text>.*)", re.MULTILINE)


def lint(runner: Runner, design: Design) -> tuple[list[Fault], bool]:
    """The faults, and whether the design compiles."""
    design = prepared(runner, design)
    sources = with_waivers(design.sources)
    verilator = ["verilator", "--lint-only", "-Wall", "-Wno-fatal", "-Wno-DECLFILENAME", "-Wno-EOFNEWLINE"]
    commands = (
        (_VERILATOR, [*verilator, "--top-module", "dut", *compiled(sources)]),
        (_YOSYS, ["yosys", "-p", read_command(design.sources, "dut")]),
    )
    faults: list[Fault] = []
    for pattern, command in commands:
        failure = None
        try:
            runner.run(Step("lint", SIMULATE.kind, command[:1], sources, [command], {}))
        except StageFailedError as error:
            failure = error.failure
        log = runner.read(runner.outcome.artifacts["lint.log"]).decode(errors="replace")
        found = list(_faults(design, pattern.finditer(log)))
        faults += found
        if failure:
            return faults + ([] if found else [Fault.at(top_place(design), "lint", failure.message)]), False
    return faults, True


def _faults(design: Design, matches: Iterator[re.Match[str]]) -> Iterator[Fault]:
    paths = {file.name: file.path for file in design.rtl if file.path}
    for match in matches:
        text, name = f"{match['level']}: {match['text']}", match["file"].removeprefix("./")
        if name in paths:
            yield Fault.at((paths[name], int(match["line"])), "lint", text)
        else:  # In the generated wrapper.
            yield Fault.at(
                top_place(design), "lint", f"{text} (in joining {design.architecture.top} to the core interface)"
            )
