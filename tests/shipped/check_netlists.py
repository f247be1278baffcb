"""Today's synthesis still gives the shipped netlists. `make reference-check` runs this.

No source hash covers Yosys's script or the register pass, so one core is synthesized for each way of running them.
"""

import pytest

from pkbench_core.designs.design import Design
from pkbench_core.jobs import reference
from pkbench_core.targets.strategies import STRATEGIES
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.synthesis.synthesize import netlist_of


def preference(job):
    """First those with both kinds of hard block, and of those the quickest."""
    seconds = next(step.seconds for step in job.provenance.steps if step.name == "yosys")
    return not job.utilization.bram.used, not job.utilization.dsp.used, seconds


def samples():
    chosen = {}
    for job in sorted((job for job in reference.read() if job.utilization), key=preference):
        options = STRATEGIES[job.spec.strategy].model_dump_json(exclude={"name", "summary", "pins_blocks", "nextpnr"})
        chosen.setdefault((job.spec.device, options), job)
    return list(chosen.values())


@pytest.mark.parametrize("job", samples(), ids=lambda job: ".".join(reference.name_of(job.spec)))
def test_synthesis_gives_the_shipped_netlist(lasting_instance, job):
    runner = Runner(lasting_instance.settings, lasting_instance.artifacts)
    netlist = netlist_of(runner, Design.of(job.spec, lasting_instance.catalogue), job.spec)
    assert netlist.routable.sha256 == job.provenance.netlist_hash, "Run `benchmarks.reference measure --again`."
