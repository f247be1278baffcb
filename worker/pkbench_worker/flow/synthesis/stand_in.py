"""The netlist that is checked where a family's cells have no models: the circuit from before those were chosen."""

import functools
from collections.abc import Mapping

from pkbench_core.designs.design import Design
from pkbench_core.files.artifacts import Artifact
from pkbench_core.targets.devices import Device
from pkbench_core.targets.families import family_of
from pkbench_core.targets.family import Family
from pkbench_core.targets.strategies import STRATEGIES
from pkbench_worker.flow.reading.primitives import models_for
from pkbench_worker.flow.reading.sources import for_synthesis
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step
from pkbench_worker.flow.synthesis import relaxing
from pkbench_worker.flow.synthesis.synthesize import UNMAPPED, WRITING, drop_prefix, relaxed_memories

_MODELS = "models.v"


def in_stand_in(
    runner: Runner, design: Design, made: Mapping[str, Artifact], device: Device, stand_in: Family
) -> Artifact:
    """``made`` is by Yosys, for the device.

    The primitives of a user's design make way for their models. Its memories stay Yosys's own cells, since the
    stand-in's RAM may lack a mode that the device's has.
    """
    reading, synth = (
        for_synthesis(runner, design, device),
        f"{stand_in.synth_command(device, wide_luts=False)} -top shell",
    )
    files: dict[str, bytes | Artifact] = {UNMAPPED: made[UNMAPPED]}
    script = [f"read_rtlil {UNMAPPED}", *STRATEGIES["quick"].yosys]
    if reading.lenient:
        if models := models_for(runner, reading, family_of(device)):
            files[_MODELS] = models
            script += [f"read_verilog -sv -defer {_MODELS}", "hierarchy -check -top shell", "proc", "flatten"]
            script += ["hierarchy -top shell"]
        script += [f"{synth} -run :map_ram"]
        if relaxed := [f"shell/c:{name}" for name in relaxed_memories(runner, made)]:
            script += [*(f"select -assert-any {cell}" for cell in relaxed), *relaxing.relax(" ".join(relaxed))]
        script += ["memory_narrow", "opt -fast -mux_undef -undriven -fine", f"{synth} -run map_gates:check"]
    else:
        script += [f"{synth} -run :check"]
    step = Step(
        name="replay-yosys",
        time_limit="synthesize",
        tools=("yosys",),
        files=files | {"check.ys": "".join(f"{line}\n" for line in (*script, *WRITING)).encode()},
        commands=(["yosys", "-s", "check.ys"],),
        products={"netlist.json": None},
        after=functools.partial(drop_prefix, runner.toolchain.prefix),
    )
    return runner.run(step).products["netlist.json"]
