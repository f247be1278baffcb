"""The synthesize stage: Yosys maps the core in its shell, and the router packs it to count what it uses."""

import functools
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from pkbench_core.designs.design import Design
from pkbench_core.files.artifacts import Artifact
from pkbench_core.jobs.request import JobSpec
from pkbench_core.records.failure import Failure
from pkbench_core.records.figures import FIGURES
from pkbench_core.records.hardware import ModuleUse, Usage
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.rtl.reading import Reading
from pkbench_core.rtl.wrapper import CORE
from pkbench_core.targets import nextpnr
from pkbench_core.targets.devices import DEVICES, Device
from pkbench_core.targets.families import family_of, router_of
from pkbench_core.targets.family import Script
from pkbench_core.targets.strategies import STRATEGIES, Strategy
from pkbench_worker.flow.reading.primitives import explaining_primitives
from pkbench_worker.flow.reading.sources import in_its_shell
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step
from pkbench_worker.flow.synthesis import memories, placement, relaxing
from pkbench_worker.flow.synthesis.hierarchy import Hierarchy
from pkbench_worker.flow.synthesis.netlist import Netlist
from pkbench_worker.flow.synthesis.shell import divide, signature_bits, start_unchecked
from pkbench_worker.flow.synthesis.storage import explaining_storage

UNMAPPED = "unmapped.il"
WRITING = ("hierarchy -check", "blackbox =A:whitebox", "write_json netlist.json")


def _yosys_step(
    runner: Runner, design: Design, reading: Reading, device: Device, strategy: Strategy, *, relaxed: bool = False
) -> Step:
    wide_luts = design.architecture.wide_luts and strategy.wide_luts
    synth = f"{family_of(device).synth_command(device, wide_luts=wide_luts)} -top shell"
    own = family_of(device).script(synth)
    parts = own or Script([], [f"{synth} -run :map_ram"], f"{synth} -run map_ram:map_ffram", [])
    if own:
        ending = [*own.rest, *(["autoname"] if strategy.names_cells else []), *WRITING]
    elif strategy.names_cells:
        ending = [f"{synth} -run map_ffram: -json netlist.json"]
    else:
        ending = [f"{synth} -run map_ffram:check", *WRITING]
    mapping = f"tee -o {memories.MAPPING} {parts.memories}"
    script = [
        reading.yosys_command("shell"),
        f"dump -o {memories.ARRAYS} t:$*dff* t:$bmux t:$shiftx",
        *strategy.yosys,
        *([*own.first, f"dump -m -o {UNMAPPED} shell"] if own else []),
        *parts.coarse,
        f"json -o {memories.CELLS} t:$mem_v2",
        *(relaxing.around(mapping, parts.memories) if relaxed else [mapping, *[relaxing.GUARD] * reading.lenient]),
        f"tee -q -o {memories.DECIDED} log The memories are mapped.",
        *ending,
        "tee -q -o cells.json stat -json",
    ]
    unlisted = dict.fromkeys([*memories.FILES, *([UNMAPPED] if own else []), *[relaxing.MAPPING] * relaxed])
    return Step(
        name="yosys",
        time_limit="synthesize",
        tools=("yosys",),
        files=reading.sources | {"synth.ys": "".join(f"{line}\n" for line in script).encode()},
        commands=(["yosys", "-s", "synth.ys"],),
        products={name: name for name in ("netlist.json", "cells.json", "synth.ys")} | unlisted,
        after=functools.partial(drop_prefix, runner.toolchain.prefix),
        early_warnings=functools.partial(memories.warnings, family_of(device)),
    )


def drop_prefix(prefix: Path, folder: Path) -> None:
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


def _synthesized(
    runner: Runner, design: Design, device: Device, strategy: Strategy, record: bool
) -> dict[str, Artifact]:
    """The first attempt ends early if a memory needs relaxing. Later stages then find the second in the cache."""
    reading = in_its_shell(runner, design, device)
    exact, relaxed = (_yosys_step(runner, design, reading, device, strategy, relaxed=each) for each in (False, True))
    if reading.lenient and not runner.has_cached(relaxed):
        try:
            return runner.run(exact, record=record).products
        except StageFailedError:
            if not relaxing.may_help(_log(runner)):
                raise
    try:
        return runner.run(relaxed if reading.lenient else exact, record=record).products
    except StageFailedError:
        relaxing.refuse_unmappable(_log(runner), device.name)
        raise


def _log(runner: Runner) -> Iterable[str]:
    return runner.lines(log) if (log := runner.outcome.artifacts.get("yosys.log")) else ()


def netlist_of(runner: Runner, design: Design, spec: JobSpec, *, record: bool = False) -> Netlist:
    device, strategy = DEVICES[spec.device], STRATEGIES[spec.strategy]
    family, made = family_of(device), _synthesized(runner, design, device, strategy, record)
    if strategy.hard_registers and family.register_pass and _cell_counts(runner, made).keys() & family.blocks:
        made = made | runner.run(_registers_step(family.register_pass, made["netlist.json"]), record=record).products
    return Netlist(runner, family, made)


def relaxed_memories(runner: Runner, made: Mapping[str, Artifact]) -> list[str]:
    return list(memories.mapped(runner.read(made[relaxing.MAPPING]).decode())) if relaxing.MAPPING in made else []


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
    with explaining_primitives(runner, design, device), explaining_storage(runner, design, device):
        if not design.operation.checked:
            start_unchecked(runner, design, device)
        family, netlist = family_of(device), netlist_of(runner, design, spec, record=True)
    decisions = netlist.made.keys() & {*memories.FILES, relaxing.MAPPING}
    with runner.laid_out({name: netlist.made[name] for name in decisions}) as folder:
        runner.warn(memories.warnings(family, folder) or [])

    packed, modules, layout = _pack(runner, design, netlist.routable, device) if family.router else ({}, [], None)
    utilization = family.utilization(_cell_counts(runner, netlist.made), packed)
    # Constant outputs can keep the shell's signature register, but nothing on the way in.
    if utilization.ff.used <= signature_bits(design):
        raise StageFailedError("tool_error", "Synthesis removed the core: its outputs are constant.")
    if utilization.dsp.used and family.router and (lost := netlist.facts.lost_setting):
        raise StageFailedError("tool_error", f"The bitstream would not be this design: {lost}.")
    utilization.modules, utilization.chips = modules, design.chips
    utilization.relaxed_memories = [name.removeprefix(CORE) for name in relaxed_memories(runner, netlist.made)]
    if not design.takes_packets:
        divide(runner, family, utilization, netlist.routable, layout)
    runner.outcome.utilization, runner.outcome.netlist_hash = utilization, netlist.routable.sha256
    if exceeded := family.exceeded(packed or utilization.usages):
        needs = "; ".join(
            f"{usage.used:,} {FIGURES[name].noun if name in FIGURES else name}, and it has {usage.available:,}"
            for name, usage in exceeded.items()
        )
        message = (
            f"The design does not fit {device.name}: it needs {needs}. Choose a larger device or a smaller design."
        )
        runner.outcome.failure = Failure(kind="does_not_fit", message=message, exceeded=exceeded)
