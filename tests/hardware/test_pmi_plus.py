from random import Random

import pytest

from pkbench_hdl import gf2
from pkbench_hdl.gf2n import sparse_modulus, standard_modulus
from tests.support.instances import design_of, run_job

ENCRYPT = {"scheme": "pmi-plus", "operation": "encrypt"}
DECRYPT = {"scheme": "pmi-plus", "operation": "decrypt"}


def test_the_sets_get_their_stated_fields():
    assert sparse_modulus(84) == 2**84 + 2**5 + 1
    assert standard_modulus(20) == 2**20 + 2**3 + 1
    assert standard_modulus(136) == 2**136 + 2**5 + 2**3 + 2**2 + 1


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
@pytest.mark.slow
def test_encryptor_at_awkward_sizes(lasting_instance, architecture, parameters):
    job = run_job(
        lasting_instance, **ENCRYPT, set="n20", architecture=architecture, parameters=parameters, until="simulate"
    )
    assert job.failure is None
    assert job.simulation.constant_time


@pytest.mark.parametrize("architecture", ["paper", "fast"])
@pytest.mark.parametrize(
    "parameters", [{"n": 7, "theta": 1, "r": 1, "a": 1}, {"n": 33, "theta": 7, "r": 5, "a": 3}], ids=["least", "odd"]
)
@pytest.mark.slow
def test_decryptor_with_other_exponents(lasting_instance, architecture, parameters):
    job = run_job(
        lasting_instance, **DECRYPT, set="n20", architecture=architecture, parameters=parameters, until="simulate"
    )
    assert job.failure is None


@pytest.mark.parametrize("parameters", [{"checks": 1}, {"checks": 2, "columns": 220}], ids=["one check", "one step"])
@pytest.mark.slow
def test_an_overrun_of_the_fast_decryptor_is_slower_but_right(lasting_instance, parameters):
    job = run_job(
        lasting_instance,
        **DECRYPT,
        set="n20",
        architecture="fast",
        parameters=parameters,
        cases=100,
        until="simulate",
    )
    assert job.failure is None
    assert job.simulation.cycles.max > job.simulation.cycles.min


def test_the_decryption_model_undoes_the_public_key(lasting_instance):
    encrypt, decrypt = (design_of(lasting_instance, **core, set="n84").model() for core in (ENCRYPT, DECRYPT))
    public, private = encrypt.generate_key(Random(1)), decrypt.generate_key(Random(1))
    plaintext = encrypt.random_input(public, Random(2))
    assert decrypt.compute(private, encrypt.compute(public, plaintext)) == plaintext
