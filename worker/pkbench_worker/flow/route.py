"""The route stage: the family's router places and routes the netlist with one seed."""

import dataclasses
import functools
import re
from collections.abc import Mapping
from typing import Any

from pkbench_core.designs.design import Design
from pkbench_core.files.artifacts import Artifact
from pkbench_core.jobs.request import JobSpec
from pkbench_core.jobs.stages import ROUTE
from pkbench_core.records.hardware import PathSegment, Route
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.targets import nextpnr
from pkbench_core.targets.devices import DEVICES
from pkbench_core.targets.families import family_of, router_of
from pkbench_core.targets.strategies import STRATEGIES
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step
from pkbench_worker.flow.synthesis import placement
from pkbench_worker.flow.synthesis.hierarchy import Hierarchy, signal_of
from pkbench_worker.flow.synthesis.netlist import PACKED_RAM
from pkbench_worker.flow.synthesis.synthesize import netlist_of

_PINNED = "pinned.json"
_SEGMENTS = {"clk-to-q": "clock_to_out", "logic": "logic", "routing": "routing", "setup": "setup", "clk-skew": "skew"}
_PACKED = re.compile(rf"({PACKED_RAM}|/\w+_CORE_\w+)$")
"""What a packer adds to the name of a hard block, or of one of its parts."""


def route_step(netlist: Artifact, spec: JobSpec, seed: int) -> Step:
    device, strategy = DEVICES[spec.device], STRATEGIES[spec.strategy]
    router, site_pass = router_of(device), family_of(device).site_pass if strategy.pins_blocks else None
    command = router.route_command(
        device,
        _PINNED if site_pass else nextpnr.NETLIST,
        "placed.json",
        options=strategy.nextpnr,
        grade=spec.speed_grade,
        target_mhz=spec.target_mhz,
        seed=seed,
    )
    step = Step(
        name=f"{ROUTE.name}-{seed}",
        time_limit="route",
        tools=(router.program,),
        files={nextpnr.NETLIST: netlist},
        commands=(command,),
        products={nextpnr.REPORT: f"route-{seed}.json", placement.DESIGN: None},
        after=functools.partial(placement.compress, "placed.json"),
    )
    if site_pass is None:
        return step
    return dataclasses.replace(
        step,
        files={**step.files, nextpnr.SITE_PASS: site_pass.read_bytes()},
        commands=(["python", nextpnr.SITE_PASS, device.name, str(seed), nextpnr.NETLIST, _PINNED], command),
        products={**step.products, nextpnr.SITE_PASS: nextpnr.SITE_PASS},
    )


def route(runner: Runner, design: Design, spec: JobSpec, seed: int) -> None:
    netlist, hierarchy = netlist_of(runner, design, spec), Hierarchy.of(design)
    if netlist.facts.obstacle:
        raise StageFailedError("tool_error", f"There is no Fmax: {netlist.facts.obstacle}.")
    try:
        made = runner.run(route_step(netlist.routable, spec, seed)).products
    except StageFailedError as error:
        if nextpnr.found_no_room(error.failure.message):
            message = f"The design is too dense to place on {spec.device}. {error.failure.message}"
            raise StageFailedError("does_not_fit", message) from error
        raise
    fmax_mhz, steps = nextpnr.timing(runner.read(made[nextpnr.REPORT]))
    path = [segment_of(step, netlist.facts.blocks) for step in steps]
    for segment in path:
        segment.source = netlist.facts.source_of(segment)
    family = family_of(DEVICES[spec.device])
    runner.outcome.artifacts[f"floorplan-{seed}.json"] = placement.floorplan(
        runner, made[placement.DESIGN], family, hierarchy
    )
    limit, cause = family.highest_clock(DEVICES[spec.device], spec.speed_grade, netlist.facts.modes)
    if capped := limit < fmax_mhz:
        reason = f"the limit of {cause}, which nextpnr does not time; it gave {fmax_mhz:.1f} MHz"
        runner.warn([f"Seed {seed} is capped at {limit:g} MHz, {reason}."])
    lower_bound = not capped and hierarchy.is_outside_the_datapath(path)
    runner.outcome.route = Route(
        fmax_mhz=min(limit, fmax_mhz), critical_path=path, lower_bound=lower_bound, capped=capped
    )


def segment_of(step: Mapping[str, Any], blocks: Mapping[str, str]) -> PathSegment:
    name = step.get("net") or step["to"]["cell"]
    return PathSegment.model_validate(
        {
            "kind": _SEGMENTS.get(step["type"], "logic"),
            "delay_ns": round(step["delay"], 3),
            "name": signal_of(name),
            "block": None if "net" in step else blocks.get(name) or blocks.get(_PACKED.sub("", name)),
            "tile": step["to"].get("loc"),
        }
    )
