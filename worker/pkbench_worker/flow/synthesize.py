"""The synthesize stage: Yosys maps the core in its shell, and nextpnr packs it to count what it uses."""

import functools
import json
from collections.abc import Mapping
from pathlib import Path

from pkbench_core.designs.catalogue import HDL
from pkbench_core.designs.design import Design
from pkbench_core.designs.rtl import compiled
from pkbench_core.files.artifacts import Artifact
from pkbench_core.jobs.record import Failure, ModuleUse
from pkbench_core.jobs.request import JobSpec
from pkbench_core.jobs.stage_errors import StageFailedError
from pkbench_core.targets.devices import DEVICES, Device
from pkbench_core.targets.strategies import PLAIN, STRATEGIES, Strategy
from pkbench_worker.flow import layout, reports
from pkbench_worker.flow.runner import Runner
from pkbench_worker.flow.step import Step

_SIGNATURE_BITS = 35


def read_command(sources: Mapping[str, bytes], top: str) -> str:
    limits = "--unroll-limit 10000000 --max-constexpr-steps 1000000000"
    return f"read_slang -j 1 {limits} --top {top} {' '.join(compiled(sources))}"


def synth_command(device: Device, *, wide_luts: bool = True) -> str:
    if device.family == "ecp5":
        return "synth_ecp5" if wide_luts else "synth_ecp5 -nowidelut"
    return "synth_ice40 -device u -dsp" if device.has_dsp else "synth_ice40 -device hx"


def nextpnr_command(device: Device) -> list[str]:
    part = device.name.removeprefix(f"{device.family}-")
    option = f"--{part.removesuffix('f')}k" if device.family == "ecp5" else f"--{part}"
    return [f"nextpnr-{device.family}", option, "--package", device.package, "--json", "netlist.json"]


def shell_source() -> bytes:
    return (HDL / "lib/bench/shell.sv").read_bytes()


def yosys_step(runner: Runner, design: Design, device: Device, strategy: Strategy = STRATEGIES[PLAIN]) -> Step:
    sources = design.sources | {"shell.sv": shell_source()}
    synth = f"{synth_command(device, wide_luts=design.architecture.wide_luts and strategy.wide_luts)} -top shell"
    unnamed = [f"{synth} -run map_ram:check", "hierarchy -check", "blackbox =A:whitebox", "write_json netlist.json"]
    script = [
        read_command(sources, "shell"),
        *strategy.yosys,
        f"{synth} -run :map_ram",
        "json -o memories.json t:$mem_v2",
        *([f"{synth} -run map_ram: -json netlist.json"] if strategy.names_cells else unnamed),
        "tee -q -o cells.json stat -json",
    ]
    return Step(
        name="yosys",
        stage="synthesize",
        tools=("yosys",),
        files=sources | {"synth.ys": "".join(f"{line}\n" for line in script).encode()},
        commands=(["yosys", "-s", "synth.ys"],),
        products={
            "netlist.json": "netlist.json",
            "cells.json": "cells.json",
            "synth.ys": "synth.ys",
            "memories.json": None,
        },
        after=functools.partial(_drop_prefix, runner.toolchain.prefix),
    )


def _drop_prefix(prefix: Path, folder: Path) -> None:
    """Cells cite Yosys's own library files by absolute path; without it, equal inputs give equal netlists."""
    netlist = folder / "netlist.json"
    netlist.write_bytes(netlist.read_bytes().replace(bytes(prefix.resolve()), b""))


def _pack_step(netlist: Artifact, device: Device) -> Step:
    command = nextpnr_command(device)
    return Step(
        name="pack",
        stage="synthesize",
        tools=(command[0],),
        files={"netlist.json": netlist},
        commands=([*command, "--pack-only", "--report", "report.json", "--write", "packed.json"],),
        products={"report.json": "pack.json", "modules.json": None},
        after=functools.partial(layout.write_modules, device.family),
    )


def synthesize(runner: Runner, design: Design, spec: JobSpec) -> None:
    device = DEVICES[spec.device]
    yosys = runner.run(yosys_step(runner, design, device, STRATEGIES[spec.strategy]))
    log = "".join(line for line in runner.lines(yosys.log) if line.startswith("mapping memory"))
    runner.outcome.warnings += reports.memory_warnings(runner.read(yosys.products["memories.json"]), log)

    packed = runner.run(_pack_step(yosys.products["netlist.json"], device)).products
    report = runner.read(packed["report.json"])
    cells = reports.cell_counts(runner.read(yosys.products["cells.json"]))
    utilization = reports.utilization(report, device.family, cells)
    # Constant outputs can keep the shell's signature register, but nothing on the way in.
    if utilization.ff.used <= _SIGNATURE_BITS:
        raise StageFailedError("tool_error", "Synthesis removed the core: its outputs are constant.")
    utilization.modules = [ModuleUse(**row) for row in json.loads(runner.read(packed["modules.json"]))]
    utilization.chips = design.chips
    runner.outcome.utilization = utilization
    if exceeded := reports.exceeded(report, device.family):
        needs = "; ".join(f"{usage.used:,} {name}, and it has {usage.available:,}" for name, usage in exceeded.items())
        message = (
            f"The design does not fit {device.name}: it needs {needs}. Choose a larger device or a smaller design."
        )
        runner.outcome.failure = Failure(kind="does_not_fit", message=message, exceeded=exceeded)
