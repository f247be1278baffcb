from random import Random

import pytest
from flint import fmpz

from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.errors import BadRequestError
from tests.support.instances import design_of
from tests.support.vector_files import file_of

P32 = 0xDDBBF1FD


def model_of(instance, set_name):
    return design_of(instance, scheme="ceilidh", operation="agree", set=set_name).model()


@pytest.mark.parametrize("set_name", Catalogue().get("ceilidh").manifest.sets)
def test_both_sides_agree_in_a_subgroup_of_prime_order(lasting_instance, set_name):
    model, random = model_of(lasting_instance, set_name), Random(1)
    assert fmpz(model.p).is_probable_prime()
    assert fmpz(model.q).is_probable_prime()
    assert (model.p**2 - model.p + 1) % model.q == 0
    secrets = [random.randrange(1, model.q) for _ in range(2)]
    public = [model.compress(model.generator**secret) for secret in secrets]
    ours, theirs = (model.compute({}, {"secret": secrets[i], "peer": public[1 - i]}) for i in (0, 1))
    assert ours == theirs is not None


@pytest.mark.parametrize(
    ("operation", "inputs", "message"),
    [
        ("multiply", {"a": [0] * 6, "b": [0] * 5 + [P32]}, "input.b: each component must be less than p"),
        ("exponentiate", {"base": [2, 0, 0, 0, 0, 0], "exponent": 1}, "input.base: is not in the torus"),
        ("exponentiate", {"base": [0] * 6, "exponent": 1}, "input.base: is not in the torus"),
        ("exponentiate", {"base": [1] + [0] * 5, "exponent": 2**63 - 1}, "input.exponent: must be from 0 to q - 1"),
        ("agree", {"secret": 0, "peer": [1, 2]}, "input.secret: must be from 1 to q - 1"),
    ],
)
def test_an_input_outside_the_domain_is_a_bad_request(lasting_instance, operation, inputs, message):
    core = {"scheme": "ceilidh", "operation": operation, "set": "p32"}
    with pytest.raises(BadRequestError, match=message):
        design_of(lasting_instance, **core, vectors=file_of(core, [({}, [(inputs, None)])]))
