"""The strategy `pinned` gives the ECP5's hard blocks real sites, near the blocks that they are wired to."""

import itertools
import json
from random import Random

import pytest

from pkbench_core.files.artifacts import Artifact
from pkbench_core.jobs.request import JobRequest
from pkbench_core.targets.devices import DEVICES
from pkbench_core.targets.ecp5_sites import GRIDS, choose_sites
from pkbench_core.targets.families import router_of
from pkbench_worker.flow.route import route_step
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step
from tests.support.instances import PROBE

RAM, MULTIPLIER = "DP16KD", "MULT18X18D"
LARGE, SMALL = GRIDS["ecp5-85f"], GRIDS["ecp5-25f"]


def cell(kind, **connections):
    directions = {port: "output" if port == "Q" else "input" for port in connections}
    return {"type": kind, "attributes": {}, "parameters": {}, "port_directions": directions, "connections": connections}


def blocks(kind, count):
    return {f"{kind}{number}": cell(kind) for number in range(count)}


def pairs(count):
    """Each RAM feeds one multiplier through a register, and all share a clock. The order of the cells says nothing."""
    cells = []
    for pair in range(count):
        read, held = (list(range(first, first + 8)) for first in (16 * pair + 2, 16 * pair + 10))
        cells += [(f"ram{pair}", cell(RAM, CLKA=[1], Q=read)), (f"product{pair}", cell(MULTIPLIER, CLK0=[1], A=held))]
        cells += [(f"held{d}", cell("TRELLIS_FF", CLK=[1], DI=[d], Q=[q])) for d, q in zip(read, held, strict=True)]
    return dict(Random(1).sample(cells, len(cells)))


def test_blocks_lie_beside_those_that_they_feed():
    sites = choose_sites(pairs(12), LARGE, 1)
    assert len(set(sites.values())) == 24
    for ram, product in ((sites[f"ram{pair}"], sites[f"product{pair}"]) for pair in range(12)):
        assert (ram.name[:3], product.name[:4]) == ("EBR", "MULT")
        assert abs(ram.x - product.x) + abs(ram.y - product.y) <= 13  # Their rows are 12 apart.
    assert min(site.x for site in sites.values()) >= 58


def test_the_seed_decides():
    first, again, other = (choose_sites(pairs(2), LARGE, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_full_device_has_a_site_for_each_block():
    assert sorted(choose_sites(blocks(MULTIPLIER, 28), SMALL, 1).values()) == sorted(SMALL.sites("MULT18_"))


@pytest.mark.parametrize(
    "others",
    [
        {},
        blocks(MULTIPLIER, 29),
        blocks(MULTIPLIER, 2) | blocks("ALU54B", 1),
        blocks(MULTIPLIER, 2) | {"own": cell(MULTIPLIER) | {"attributes": {"BEL": "X4/Y13/MULT18_0"}}},
        {f"enabled{net}": cell(MULTIPLIER, CE0=["1"], CE1=[net]) for net in range(2, 6)},
    ],
    ids=["none", "too many", "with an ALU", "pinned by the design", "five enables"],
)
def test_multipliers_that_cannot_go_anywhere_are_left_to_nextpnr(others):
    assert choose_sites(others, SMALL, 1) == {}
    assert choose_sites(blocks(RAM, 2) | others, SMALL, 1).keys() == blocks(RAM, 2).keys()


def test_only_that_strategy_and_family_run_the_pass(instance):
    def programs(**request):
        spec = instance.submit(JobRequest(**PROBE, **request)).spec
        return [command[0] for command in route_step(Artifact(sha256="", size=0), spec, 1).commands]

    assert programs(strategy="pinned") == ["python", "nextpnr-ecp5"]
    assert programs(strategy="registered-static") == ["nextpnr-ecp5"]
    assert programs(strategy="pinned", device="ice40-hx8k") == ["nextpnr-ice40"]
    assert programs(strategy="pinned", device="lifcl-40") == ["nextpnr-nexus"]


@pytest.mark.slow
@pytest.mark.parametrize("device", [each for each in DEVICES.values() if each.family == "ecp5"], ids=lambda d: d.name)
def test_the_sites_are_all_those_that_nextpnr_has(lasting_instance, device):
    rams, multipliers = (GRIDS[device.name].sites(kind) for kind in ("EBR", "MULT18_"))
    top = {"attributes": {"top": 1}, "cells": blocks(RAM, len(rams)) | blocks(MULTIPLIER, len(multipliers))}
    router = router_of(device)
    step = Step(
        name="route",
        time_limit="route",
        tools=(router.program,),
        files={"netlist.json": json.dumps({"modules": {"top": top}}).encode()},
        commands=([*router.command(device), "--no-route", "--write", "placed.json", "--report", "report.json"],),
        products={"placed.json": None, "report.json": None},
    )
    runner = Runner(lasting_instance.settings, lasting_instance.artifacts)
    made = {name: json.loads(runner.read(file)) for name, file in runner.run(step).products.items()}
    [placed] = made["placed.json"]["modules"].values()
    bels = {placed["cells"][name]["attributes"]["NEXTPNR_BEL"] for name in top["cells"]}
    assert bels == {site.bel for site in itertools.chain(rams, multipliers)}
    assert sum(made["report.json"]["utilization"][kind]["available"] for kind in (RAM, MULTIPLIER)) == len(bels)
