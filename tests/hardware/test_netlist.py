"""Simulator and synthesizer read the RTL alike: Yosys's netlist, before device mapping, passes the vectors."""

import pytest

from pkbench_core.designs.design import Design
from pkbench_core.jobs.request import JobRequest
from pkbench_core.jobs.resolve import resolve
from pkbench_core.targets.devices import DEVICES
from pkbench_worker.flow.runner import Runner
from pkbench_worker.flow.simulate import simulate
from pkbench_worker.flow.step import Step
from pkbench_worker.flow.synthesize import read_command, synth_command
from tests.support import bundled_cores, core_id, every_core, known_answers, run_job

# Between them these hold the logic of their schemes, whose other cores differ mostly in firmware.
CHOSEN = {
    "ceilidh": ("multiply.p32.type-b", "exponentiate.p32.fast"),
    "ecc": (),
    "eta-t": ("multiply.m97.paper", "polynomial.m97.paper", "pair.m97.fast"),
    "rsa": ("exponentiate.rsa256.fast",),
}


def is_chosen(core):
    scheme, rest = core_id(core).split(".", 1)
    return rest in CHOSEN[scheme] if scheme in CHOSEN else known_answers(core)


QUICK = ("mqq.encrypt.n45.fast", "rainbow.sign.n8.compact")
CORES = list(filter(is_chosen, bundled_cores(every_set=False)))


@pytest.mark.parametrize("core", every_core(CORES, later=lambda core: core_id(core) not in QUICK))
def test_netlist_gives_the_known_answers_in_the_same_cycles(lasting_instance, core):
    file = known_answers(core)
    request = JobRequest(**core, vectors=file)
    spec, design = resolve(request, lasting_instance.catalogue, lasting_instance.artifacts)
    runner = Runner(lasting_instance.settings, lasting_instance.artifacts)
    script = [
        read_command(design.sources, "dut"),
        # Without hard multipliers, these passes put no cell of the device in the netlist.
        f"{synth_command(DEVICES['ecp5-85f'])} -nodsp -top dut -run :map_ram",
        "techmap t:$alu t:$macc* t:$lut; techmap t:$alu t:$fa t:$lcu",
        "bmuxmap; bwmuxmap; demuxmap; splitnets; opt_clean -purge",
        "write_verilog -noattr netlist.v",
    ]
    yosys = Step(
        "netlist", "synthesize", ["yosys"], design.sources, [["yosys", "-p", "; ".join(script)]], {"netlist.v": None}
    )
    netlist = runner.read(runner.run(yosys).products["netlist.v"])

    class Synthesized(Design):
        sources = {"netlist.v": netlist}

    simulate(runner, Synthesized(design.scheme, spec.operation, spec.architecture, spec.parameters), spec)

    assert runner.outcome.failure is None
    assert runner.outcome.simulation == run_job(lasting_instance, **core, until="simulate", vectors=file).simulation
