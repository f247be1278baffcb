"""Yosys refuses a latch by the name of a cell that it made up. This finds the signal and the line."""

import contextlib
import json
import re
from collections.abc import Iterator

from pkbench_core.designs.design import Design
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.targets.devices import Device
from pkbench_worker.flow.reading.refusals import latch
from pkbench_worker.flow.reading.sources import in_its_shell
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step
from pkbench_worker.flow.synthesis.hierarchy import CORE


@contextlib.contextmanager
def explaining_latches(runner: Runner, design: Design, device: Device) -> Iterator[None]:
    try:
        yield
    except StageFailedError as error:
        if "'check -assert'" in error.failure.message and (found := _first_latch(runner, design, device)):
            raise latch(found, "yosys.log") from error
        raise


def _first_latch(runner: Runner, design: Design, device: Device) -> str | None:
    reading = in_its_shell(runner, design, device)
    script = [reading.yosys_command("shell"), "opt", "json -o latches.json t:$*dlatch* %co:+[Q]"]
    step = Step(
        name="latches",
        time_limit="synthesize",
        tools=("yosys",),
        files=reading.sources | {"latches.ys": "".join(f"{line}\n" for line in script).encode()},
        commands=(["yosys", "-s", "latches.ys"],),
        products={"latches.json": None},
    )
    found = json.loads(runner.read(runner.run(step, record=False).products["latches.json"]))["modules"].get("shell", {})
    for cell in found.get("cells", {}).values():
        nets = {name: net for name, net in found["netnames"].items() if cell["connections"]["Q"][0] in net["bits"]}
        for name, net in nets.items():
            if place := re.match(r"[^:|]+:\d+", cell["attributes"].get("src") or net["attributes"].get("src", "")):
                return f"{place[0]}: {name.removeprefix(CORE)}"
    return None
