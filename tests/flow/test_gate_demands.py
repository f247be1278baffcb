"""What a gate demands with no baseline, of designs that the real tools measure."""

import pytest

from pkbench_core.designs.scaffold import scaffold
from pkbench_core.gate.records import GateRequest
from pkbench_core.instance import Instance
from pkbench_worker.local import gate_locally
from tests.support.small_core import CORE
from tests.support.teams import objections

pytestmark = pytest.mark.slow

SECRETS = """(SecretModel):
    def vary_secrets(self, key, inputs, rng):
        for b in (0, 1, 2, rng.randrange(key["modulus"])):
            yield key, inputs | {"b": b}
"""


def gate(instance, **job):
    *_, finished = gate_locally(instance, GateRequest(jobs=[job]), print)
    return objections(finished)


def test_a_wrong_netlist_does_not_pass_by_outlasting_the_budget(own_core):
    instance = own_core("`ifdef SYNTHESIS\nassign y = x;\n`else\nassign y = x + 7;\n`endif")
    job = CORE | {"device": "ecp5-25f", "until": "synthesize"}
    assert gate(instance, **job, netlist_cycles=1) == {"netlist": "inconclusive"}
    assert gate(instance, **job) == {"job": "fail"}
    assert gate(instance, **job, netlist_cycles=0) == {}


def test_a_core_that_is_quicker_for_one_secret_fails(lasting_instance, tmp_path):
    scaffold(folder := tmp_path / "leaky")
    model, source = folder / "model.py", folder / "rtl/leaky_core.sv"
    text = model.read_text().replace("plugin import Model", "secret_inputs import SecretModel")
    model.write_text(text.replace("(Model):\n", SECRETS))
    source.write_text(source.read_text().replace("<= CountBits'(Steps)", "<= b == 0 ? 1 : CountBits'(Steps)"))
    instance = Instance(lasting_instance.settings.model_copy(update={"designs": folder}))
    job = {"scheme": "leaky", "operation": "multiply", "until": "simulate"}
    assert gate(instance, **job) == {"secret_independent_time": "fail"}
    assert gate(instance, **job, allow_leak=True) == {}
