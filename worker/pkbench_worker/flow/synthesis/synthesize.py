"""The synthesize stage: Yosys maps the core in its shell, and the router packs it to count what it uses."""

import functools
import json
from collections.abc import Mapping
from pathlib import Path

from pkbench_core.designs.design import Design
from pkbench_core.files.artifacts import Artifact
from pkbench_core.jobs.request import JobSpec
from pkbench_core.records.failure import Failure
from pkbench_core.records.hardware import ModuleUse, Usage
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.targets import nextpnr
from pkbench_core.targets.devices import DEVICES, Device
from pkbench_core.targets.families import family_of, router_of
from pkbench_core.targets.family import Family, Script
from pkbench_core.targets.strategies import PLAIN, STRATEGIES, Strategy
from pkbench_worker.flow.reading.primitives import explaining_primitives
from pkbench_worker.flow.reading.sources import in_its_shell
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step
from pkbench_worker.flow.synthesis import memories, placement
from pkbench_worker.flow.synthesis.hierarchy import Hierarchy
from pkbench_worker.flow.synthesis.latches import explaining_latches
from pkbench_worker.flow.synthesis.netlist import Netlist
from pkbench_worker.flow.synthesis.shell import divide, signature_bits, start_unchecked

UNMAPPED = "unmapped.il"
_WRITING = ("hierarchy -check", "blackbox =A:whitebox", "write_json netlist.json")


def yosys_step(runner: Runner, design: Design, device: Device, strategy: Strategy = STRATEGIES[PLAIN]) -> Step:
    reading = in_its_shell(runner, design, device)
    wide_luts = design.architecture.wide_luts and strategy.wide_luts
    synth = f"{family_of(device).synth_command(device, wide_luts=wide_luts)} -top shell"
    own = family_of(device).script(synth)
    parts = own or Script([], [f"{synth} -run :map_ram"], f"{synth} -run map_ram:map_ffram", [])
    if own:
        ending = [*own.rest, *(["autoname"] if strategy.names_cells else []), *_WRITING]
    elif strategy.names_cells:
        ending = [f"{synth} -run map_ffram: -json netlist.json"]
    else:
        ending = [f"{synth} -run map_ffram:check", *_WRITING]
    script = [
        reading.yosys_command("shell"),
        f"dump -o {memories.ARRAYS} t:$*dff* t:$bmux t:$shiftx",
        *strategy.yosys,
        *([*own.first, f"dump -m -o {UNMAPPED} shell"] if own else []),
        *parts.coarse,
        f"json -o {memories.CELLS} t:$mem_v2",
        f"tee -o {memories.MAPPING} {parts.memories}",
        f"tee -q -o {memories.DECIDED} log The memories are mapped.",
        *ending,
        "tee -q -o cells.json stat -json",
    ]
    unlisted = dict.fromkeys([*memories.FILES, *([UNMAPPED] if own else [])])
    return Step(
        name="yosys",
        time_limit="synthesize",
        tools=("yosys",),
        files=reading.sources | {"synth.ys": "".join(f"{line}\n" for line in script).encode()},
        commands=(["yosys", "-s", "synth.ys"],),
        products={name: name for name in ("netlist.json", "cells.json", "synth.ys")} | unlisted,
        after=functools.partial(_drop_prefix, runner.toolchain.prefix),
        early_warnings=functools.partial(memories.warnings, family_of(device)),
    )


def _drop_prefix(prefix: Path, folder: Path) -> None:
    """Cells cite Yosys's own library files by absolute path; without it, equal inputs give equal netlists."""
    netlist = folder / "netlist.json"
    netlist.write_bytes(netlist.read_bytes().replace(bytes(prefix.resolve()), b""))


def _registers_step(script: Path, netlist: Artifact) -> Step:
    return Step(
        name="registers",
        time_limit="synthesize",
        tools=(),
        files={"registers.py": script.read_bytes(), "netlist.json": netlist},
        commands=(["python", "registers.py", "netlist.json"],),
        products={name: name for name in ("registers.py", "netlist.json")},
    )


def _cell_counts(runner: Runner, made: Mapping[str, Artifact]) -> dict[str, int]:
    return dict(json.loads(runner.read(made["cells.json"]))["design"]["num_cells_by_type"])


def netlist_of(runner: Runner, design: Design, spec: JobSpec, *, record: bool = False) -> Netlist:
    device, strategy = DEVICES[spec.device], STRATEGIES[spec.strategy]
    family, made = family_of(device), runner.run(yosys_step(runner, design, device, strategy), record=record).products
    if strategy.hard_registers and family.register_pass and _cell_counts(runner, made).keys() & family.blocks:
        made = made | runner.run(_registers_step(family.register_pass, made["netlist.json"]), record=record).products
    return Netlist(runner, family, made)


def in_stand_in(runner: Runner, netlist: Netlist, device: Device, stand_in: Family) -> Artifact:
    """The circuit as it was before the device's own cells were chosen, in cells that have models."""
    synth = f"{stand_in.synth_command(device, wide_luts=False)} -top shell"
    script = [f"read_rtlil {UNMAPPED}", *STRATEGIES["quick"].yosys, f"{synth} -run :check", *_WRITING]
    step = Step(
        name="replay-yosys",
        time_limit="synthesize",
        tools=("yosys",),
        files={UNMAPPED: netlist.made[UNMAPPED], "check.ys": "".join(f"{line}\n" for line in script).encode()},
        commands=(["yosys", "-s", "check.ys"],),
        products={"netlist.json": None},
        after=functools.partial(_drop_prefix, runner.toolchain.prefix),
    )
    return runner.run(step).products["netlist.json"]


def _pack(
    runner: Runner, design: Design, netlist: Artifact, device: Device
) -> tuple[dict[str, Usage], list[ModuleUse], Artifact]:
    router = router_of(device)
    step = Step(
        name="pack",
        time_limit="synthesize",
        tools=(router.program,),
        files={nextpnr.NETLIST: netlist},
        commands=(router.pack_command(device, "packed.json"),),
        products={nextpnr.REPORT: "pack.json", placement.DESIGN: None},
        after=functools.partial(placement.compress, "packed.json"),
    )
    made = runner.run(step).products
    modules = placement.modules(runner, made[placement.DESIGN], family_of(device), Hierarchy.of(design))
    return nextpnr.usages(runner.read(made[nextpnr.REPORT])), modules, made[placement.DESIGN]


def synthesize(runner: Runner, design: Design, spec: JobSpec) -> None:
    device = DEVICES[spec.device]
    with explaining_primitives(runner, device), explaining_latches(runner, design, device):
        if not design.operation.checked:
            start_unchecked(runner, design, device)
        family, netlist = family_of(device), netlist_of(runner, design, spec, record=True)
    with runner.laid_out({name: netlist.made[name] for name in memories.FILES}) as folder:
        runner.warn(memories.warnings(family, folder) or [])

    packed, modules, layout = _pack(runner, design, netlist.routable, device) if family.router else ({}, [], None)
    utilization = family.utilization(_cell_counts(runner, netlist.made), packed)
    # Constant outputs can keep the shell's signature register, but nothing on the way in.
    if utilization.ff.used <= signature_bits(design):
        raise StageFailedError("tool_error", "Synthesis removed the core: its outputs are constant.")
    if utilization.dsp.used and family.router and (lost := netlist.facts.lost_setting):
        raise StageFailedError("tool_error", f"The bitstream would not be this design: {lost}.")
    utilization.modules, utilization.chips = modules, design.chips
    if not design.takes_packets:
        divide(runner, family, utilization, netlist.routable, layout)
    runner.outcome.utilization, runner.outcome.netlist_hash = utilization, netlist.routable.sha256
    if exceeded := family.exceeded(packed or utilization.usages):
        needs = "; ".join(f"{usage.used:,} {name}, and it has {usage.available:,}" for name, usage in exceeded.items())
        message = (
            f"The design does not fit {device.name}: it needs {needs}. Choose a larger device or a smaller design."
        )
        runner.outcome.failure = Failure(kind="does_not_fit", message=message, exceeded=exceeded)
