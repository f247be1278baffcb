"""The route stage: nextpnr places and routes the netlist with one seed."""

import functools
import json
import re

from pkbench_core.designs.design import Design
from pkbench_core.jobs.request import JobSpec
from pkbench_core.jobs.stage_errors import StageFailedError
from pkbench_core.targets.devices import DEVICES
from pkbench_core.targets.strategies import STRATEGIES
from pkbench_worker.flow import layout, reports
from pkbench_worker.flow.runner import Runner
from pkbench_worker.flow.step import Step
from pkbench_worker.flow.synthesize import nextpnr_command, yosys_step

# How the placer gives up on a design that fits by the counts, but not by the rules for sharing a slice.
_NO_ROOM = re.compile(r"Unable to find legal placement|Unable to place cell|Failed to expand region")


def route(runner: Runner, design: Design, spec: JobSpec, seed: int) -> None:
    device, strategy = DEVICES[spec.device], STRATEGIES[spec.strategy]
    netlist = runner.run(yosys_step(runner, design, device, strategy), record=False).products["netlist.json"]
    command = [*nextpnr_command(device), *strategy.nextpnr]
    if spec.speed_grade is not None:
        command += ["--speed", str(spec.speed_grade)]
    command += ["--freq", f"{spec.target_mhz:g}", "--timing-allow-fail", "--seed", str(seed), "--report", "report.json"]
    step = Step(
        name=f"route-{seed}",
        stage="route",
        tools=(command[0],),
        files={"netlist.json": netlist},
        commands=([*command, "--write", "placed.json"],),
        products={"report.json": f"route-{seed}.json", "floorplan.json": f"floorplan-{seed}.json", "lines.json": None},
        after=functools.partial(layout.write_floorplan, device.family),
    )
    try:
        entry = runner.run(step)
    except StageFailedError as error:
        if _NO_ROOM.search(error.failure.message):
            message = f"The design is too dense to place on {device.name}. {error.failure.message}"
            raise StageFailedError("does_not_fit", message) from error
        raise
    lines = json.loads(runner.read(entry.products["lines.json"]))
    runner.outcome.route = reports.route(runner.read(entry.products["report.json"]), lines)
