"""Refuses a design that the tools would quietly read as another: one with a stub in use, or with rival definitions."""

import json
from dataclasses import replace

from pkbench_core.designs.design import Design, shell_source
from pkbench_core.fingerprints.python import code_of
from pkbench_core.records.ports import Ports
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.rtl.files import VERILOG, SourceFile
from pkbench_core.rtl.reach import set_aside
from pkbench_core.rtl.reading import CONSTANT_STEPS, Reading
from pkbench_core.rtl.wrapper import PROBE
from pkbench_core.targets.family import Family
from pkbench_worker.flow.reading import elaboration
from pkbench_worker.flow.reading.elaboration import FINDINGS, Findings
from pkbench_worker.flow.reading.primitives import names_of_primitives, with_primitives
from pkbench_worker.flow.reading.refusals import no_body, rivalry
from pkbench_worker.flow.reading.vhdl.units import rivals_in_verilog
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step


def with_sound_definitions(runner: Runner, design: Design, reading: Reading, family: Family) -> Reading:
    """The design's own stubs of the family's primitives make way for the real cells.

    For a top without the core interface, this also finds its ports.
    """
    found = _findings(runner, design, with_primitives(runner, reading, family, simulated=False))
    for rivals in (*found["rivals"], *rivals_in_verilog(reading.files, found["modules"], found["used"])):
        raise rivalry(rivals)
    if found["misfits"]:
        raise StageFailedError("tool_error", " ".join(found["misfits"]))
    for stub in found["stubs"]:
        if stub["name"] not in names_of_primitives(runner, family):
            raise no_body(stub)
    own = [stub["name"] for stub in found["stubs"] if stub["file"] in reading.sources]
    files = tuple(set_aside(file, own, "_stub") if own and file.type in VERILOG else file for file in reading.files)
    return replace(reading, files=files, ports=Ports.model_validate(found["ports"]) if found["ports"] else None)


def _findings(runner: Runner, design: Design, reading: Reading) -> Findings:
    if design.takes_packets:
        reading = reading.plus(SourceFile("shell.sv", shell_source()))
    tops = ["checked" if design.operation.checked else "unchecked", "shell" if design.takes_packets else PROBE]
    generics = [] if design.takes_packets else [f"-G{name}={value}" for name, value in design.generics.items()]
    options = [*reading.slang_options, *CONSTANT_STEPS.split(), *generics]
    arguments = [*tops, design.architecture.top, *options, *reading.arguments]
    step = Step(
        name="definitions",
        time_limit="simulate",
        tools=(),
        files=reading.sources,
        commands=[["python", "-m", elaboration.__name__, *arguments]],
        products={FINDINGS: None},
        depends_on={"code": code_of(elaboration.__name__).digest},
    )
    found: Findings = json.loads(runner.read(runner.run(step, record=False).products[FINDINGS]))
    return found
