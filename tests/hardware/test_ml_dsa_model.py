"""ML-DSA's model against other people's implementations, and its edge cases against their names."""

from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import mldsa
from dilithium_py import ml_dsa

from tests.support.cores import part_of
from tests.support.instances import design_of

PEERS = {"ml-dsa-44": ml_dsa.ML_DSA_44, "ml-dsa-65": ml_dsa.ML_DSA_65, "ml-dsa-87": ml_dsa.ML_DSA_87}
PRIVATE_KEYS = (mldsa.MLDSA44PrivateKey, mldsa.MLDSA65PrivateKey, mldsa.MLDSA87PrivateKey)
ACCEPTED = ("random", "a message of", "z at", "a hint where", "no hints", "omega hints", "hints at both ends")


@pytest.fixture
def model_of(lasting_instance):
    return lambda operation, name: design_of(lasting_instance, scheme="ml-dsa", operation=operation, set=name).model()


def cases_of(model):
    random = Random(1)
    return {"random": model.random_input({}, random), **dict(model.edge_inputs({}, random))}


def peer_answer(peer, operation, inputs):
    if operation == "keygen":
        return dict(zip(("pk", "sk"), peer.key_derive(inputs["seed"]), strict=True))
    if operation == "sign":
        return {"signature": peer._sign_internal(inputs["sk"], inputs["message"], inputs["rnd"])}
    return {"valid": int(peer._verify_internal(inputs["pk"], inputs["message"], inputs["signature"]))}


@pytest.mark.slow
@pytest.mark.parametrize("operation", ["keygen", "sign", "verify"])
@pytest.mark.parametrize("name", PEERS)
def test_the_model_agrees_with_dilithium_py(model_of, name, operation):
    model = model_of(operation, name)
    for case, inputs in cases_of(model).items():
        assert model.compute({}, inputs) == peer_answer(PEERS[name], operation, inputs), case


@pytest.mark.parametrize(("name", "private_key"), list(zip(PEERS, PRIVATE_KEYS, strict=True)))
def test_the_model_agrees_with_cryptography(model_of, name, private_key):
    def compute(operation, **fields):
        return model_of(operation, name).compute({}, fields)

    random = Random(2)
    seed, rnd = random.randbytes(32), random.randbytes(32)
    theirs, ours = private_key.from_seed_bytes(seed), compute("keygen", seed=seed)
    assert ours["pk"] == theirs.public_key().public_bytes_raw()
    theirs.public_key().verify(compute("sign", sk=ours["sk"], rnd=rnd, message=b"\0\0text")["signature"], b"text")
    for message, valid in ((b"\0\0text", 1), (b"\0\0next", 0)):
        assert compute("verify", pk=ours["pk"], signature=theirs.sign(b"text"), message=message) == {"valid": valid}


@pytest.mark.parametrize("name", PEERS)
def test_the_hard_seeds_are_what_their_names_say(model_of, name):
    model = model_of("keygen", name)
    cases, properties = cases_of(model), part_of(model, "hard_keys").PROPERTIES
    assert [case for case, holds in properties.items() if not holds(cases[case]["seed"], model.set)] == []


@pytest.mark.parametrize("name", PEERS)
def test_only_the_signatures_within_every_limit_are_valid(model_of, name):
    model = model_of("verify", name)
    for case, inputs in cases_of(model).items():
        assert model.compute({}, inputs) == {"valid": case.startswith(ACCEPTED)}, case


def test_a_signature_past_a_limit_has_no_other_fault(model_of, monkeypatch):
    """So a verifier that lacked the check would accept it."""
    model = model_of("verify", "ml-dsa-44")
    cases, dsa = cases_of(model), part_of(model, "dsa")
    two = dsa.unpack_hints(bytes([3, 7]).ljust(80, b"\0") + bytes([2] * 4), model.set)
    monkeypatch.setattr(dsa, "unpack_hints", lambda *_: two)
    for case in ("hints out of order", "a hint twice", "padding that begins with 1", "lengths that fall"):
        assert model.compute({}, cases[case]) == {"valid": 1}, case


@pytest.mark.slow
def test_the_first_attempt_is_rejected_only_past_an_edge(model_of):
    model = model_of("sign", "ml-dsa-44")
    cases, dsa = cases_of(model), part_of(model, "dsa")
    for case in part_of(model, "hard_signing").edges(model.set, Random(1)):
        key = dsa.SecretKey.of(cases[case]["sk"], model.set)
        attempts = list(dsa.attempts(key, cases[case]["rnd"], cases[case]["message"], model.set))
        assert (len(attempts) > 1) == ("past" in case or "too many" in case), case
