import runpy
from random import Random

import pytest

from pkbench_core.catalogue import HDL
from pkbench_hdl import gf2
from tests.support import design_of, run_job

ENCRYPT = {"scheme": "pmi-plus", "operation": "encrypt"}


def test_the_sets_get_their_stated_fields():
    modulus = runpy.run_path(HDL / "pmi-plus/model.py")["modulus"]
    assert modulus(20) == 2**20 + 2**3 + 1
    assert modulus(136) == 2**136 + 2**5 + 2**3 + 2**2 + 1


def test_public_key_is_the_private_map_expanded(lasting_instance):
    model = design_of(lasting_instance, **ENCRYPT, set="n20").model()
    private, public = model.private_key(Random(1)), model.generate_key(Random(1))
    x = gf2.to_bits(Random(2).sample(range(2**20), 100), 20)
    assert (gf2.evaluate(public["columns"], x, 26) == model.public_map(private, x)).all()


@pytest.mark.parametrize(
    ("architecture", "parameters"),
    [
        ("paper", {"columns": 1}),
        ("paper", {"columns": 256}),
        ("paper", {"n": 33, "theta": 1, "a": 31, "columns": 33}),
        ("fast", {"columns": 7, "group": 3}),
        ("fast", {"columns": 21, "group": 1}),
        ("fast", {"n": 6, "theta": 2, "a": 1, "columns": 256, "group": 4}),
    ],
)
def test_encryptor_at_awkward_sizes(lasting_instance, architecture, parameters):
    job = run_job(
        lasting_instance, **ENCRYPT, set="n20", architecture=architecture, parameters=parameters, until="simulate"
    )
    assert job.failure is None
    assert job.simulation.constant_time


def test_paper_encryptor_is_within_the_published_cycles(lasting_instance):
    job = run_job(lasting_instance, **ENCRYPT, set="n84", architecture="paper", until="simulate")
    assert job.simulation.compute_cycles.max <= job.published[0].compute_cycles == 497
