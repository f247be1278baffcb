"""Strategies on the real tools."""

import pytest

from pkbench_core.targets.strategies import STRATEGIES
from tests.support.instances import PROBE, run_job


@pytest.mark.parametrize("strategy", STRATEGIES.values(), ids=STRATEGIES)
@pytest.mark.slow
def test_a_strategy_reaches_the_tools_and_is_recorded(lasting_instance, strategy):
    job = run_job(lasting_instance, **PROBE, strategy=strategy.name, until="synthesize")
    script = lasting_instance.artifacts.read(job.artifacts["synth.ys"].sha256).decode()
    assert (job.status, job.spec.strategy) == ("succeeded", strategy.name)
    assert ("-nowidelut" not in script, set(strategy.yosys) <= set(script.splitlines())) == (strategy.wide_luts, True)
    assert any(module.name == "u_port" for module in job.utilization.modules) == strategy.names_cells


@pytest.mark.parametrize("device", ["ecp5-25f", "ice40-hx8k"])
@pytest.mark.slow
def test_the_static_strategy_places_the_same_netlist_elsewhere(lasting_instance, device):
    request = PROBE | {"device": device, "seeds": 1}
    usual, static = (run_job(lasting_instance, **request, strategy=name) for name in ("narrow", "static"))
    assert (usual.status, static.status) == ("succeeded", "succeeded")
    assert usual.artifacts["netlist.json"] == static.artifacts["netlist.json"]
    assert usual.artifacts["floorplan-1.json"] != static.artifacts["floorplan-1.json"]
