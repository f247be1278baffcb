import struct
from random import Random

import pytest

from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.errors import BadRequestError
from tests.support.cores import larger
from tests.support.instances import design_of, run_job
from tests.support.packets import KEY, OK, REFUSED, check_exchanges, firmware_packet, replies_to, words_of
from tests.support.vector_files import file_of, known_answers

SCHEME = Catalogue().get("eta-t")
constants, curve, ibe = (SCHEME.module(name) for name in ("constants", "curve", "ibe"))


def core_of(operation, architecture="fast"):
    return {"scheme": "eta-t", "operation": operation, "set": "m97", "architecture": architecture}


def codes(point):
    return [curve.encode(coordinate) for coordinate in point]


def outputs_of(instance, core, key, inputs):
    """What the hardware answers, with no model to say what it should; None for a refusal."""
    design = design_of(instance, **core)
    driver = design.driver()
    setup = [firmware_packet(instance, design), *([[KEY, *words_of(driver.pack_key(key))]] if key else [])]
    requests = [[design.operation.number, *words_of(driver.pack_input(fields))] for fields in inputs]
    replies = replies_to(instance, design, setup + requests, stalls=False)[len(setup) :]
    return [driver.unpack_output(reply.body) if reply.status == OK else None for reply in replies]


@pytest.mark.parametrize("architecture", ["fast", "specialized"])
@pytest.mark.slow
def test_the_hardware_is_bilinear_and_not_degenerate(lasting_instance, architecture):
    random = Random(1)
    a, b, c = (random.randrange(2, constants.ORDER) for _ in range(3))
    p, q = ibe.BASE, ibe.multiple(c)
    ap, bq = ibe.multiple(a, p), ibe.multiple(b, q)
    pairs = [(p, q), (ap, q), (p, bq), (ap, bq), (curve.add(p, ap), q), (q, p)]
    inputs = [{"p": codes(first), "q": codes(second)} for first, second in pairs]
    outputs = outputs_of(lasting_instance, core_of("pair", architecture), {}, inputs)
    e, e_a, e_b, e_ab, e_sum, swapped = (curve.Sextic.of(output["value"]) for output in outputs)
    assert (e_a, e_b, e_ab) == (e**a, e**b, e_a**b)
    assert e_sum == e * e_a
    assert swapped == e
    assert e != e**0 == e**constants.ORDER


@pytest.mark.slow
def test_what_the_hardware_encrypts_only_its_addressee_decrypts(lasting_instance):
    random, secret = Random(2), 12345
    # H3 hashes 38 bytes more than the message, so these end on either side of SHA-256's limits of 55 and 64.
    messages = [random.randbytes(size) for size in (1, 17, 18, 25, 26, 27, 33)]
    inputs = [{"identity": b"alice", "message": message, "seed": random.randbytes(32)} for message in messages]
    master_public = ibe.multiple(secret)
    sent = outputs_of(lasting_instance, core_of("ibe-encrypt"), {"master_public": codes(master_public)}, inputs)
    alice, bob = (ibe.extract(secret, identity) for identity in (b"alice", b"bob"))

    def decrypt(key, ciphertexts):
        return outputs_of(lasting_instance, core_of("ibe-decrypt"), {"private_key": codes(key)}, ciphertexts)

    assert decrypt(alice, sent) == [{"message": message} for message in messages]
    assert [ibe.decrypt(alice, tuple(map(curve.decode, each["u"])), each["v"], each["w"]) for each in sent] == messages
    assert decrypt(bob, sent[:1]) == [None]


def test_the_generator_is_the_hash_of_its_name():
    assert ibe.hash_identity(b"generator") == ibe.BASE


@pytest.mark.slow
def test_the_device_refuses_a_length_past_its_limit(lasting_instance):
    design = design_of(lasting_instance, **core_of("ibe-encrypt"))
    seed = [0] * 8
    exchanges = [
        ("firmware", firmware_packet(lasting_instance, design), [OK]),
        ("a key", [KEY, *words_of(design.driver().pack_key({"master_public": codes(ibe.BASE)}))], [OK]),
        ("too long an identity", [4, 257, *[0] * 65, 0, *seed], [REFUSED]),
        ("too long a message", [4, 0, 1025, *[0] * 257, *seed], [REFUSED]),
        ("a length that would wrap round", [4, 2**32 - 1, 0, *seed], [REFUSED]),
        ("fewer bytes than stated", [4, 0, 64, *seed], [REFUSED]),
    ]
    check_exchanges(lasting_instance, design, exchanges, stalls=False)


def test_bytes_of_any_length_go_on_the_stream_after_their_number(lasting_instance):
    fields = design_of(lasting_instance, **core_of("ibe-encrypt")).signature.input
    values = {"identity": b"", "message": b"abcde", "seed": bytes(32)}
    body = fields.pack(values)
    assert body == struct.pack("<II8s32s", 0, 5, b"abcde", b"")
    assert fields.size_in(body) == len(body)
    assert fields.unpack(body) == values


GOOD = {"identity": b"a", "message": b"", "seed": bytes(32)}
MASTER = {"master_public": codes(ibe.BASE)}


@pytest.mark.parametrize(
    ("operation", "key", "inputs", "message"),
    [
        ("cube", {}, {"a": 0b1100}, "input.a: holds the bits 11"),
        ("pair", {}, {"p": codes(ibe.BASE), "q": [0, 1]}, "input.q: is not a point of the curve's subgroup"),
        ("pair", {}, {"p": [0, 0], "q": codes(ibe.BASE)}, "input.p: is not a point of the curve's subgroup"),
        ("ibe-encrypt", {"master_public": [0, 1]}, GOOD, "key.master_public: is not a point"),
        ("ibe-encrypt", MASTER, GOOD | {"identity": bytes(257)}, "identity: found 257 bytes; at most 256 are allowed"),
        ("ibe-encrypt", MASTER, GOOD | {"message": bytes(1025)}, "message: found 1,025 bytes; at most 1,024"),
        ("ibe-encrypt", MASTER, GOOD | {"message": 0xABC}, "message: expected two digits for each byte, found 3"),
    ],
)
def test_malformed_values_are_bad_requests(lasting_instance, operation, key, inputs, message):
    file = file_of(core_of(operation), [(key, [(inputs, None)])])
    with pytest.raises(BadRequestError, match=message):
        design_of(lasting_instance, scheme="eta-t", operation=operation, vectors=file)


@pytest.mark.parametrize(("digit", "steps"), [(14, 7), larger(1, 97), larger(31, 4)])
@pytest.mark.slow
def test_the_multiplier_takes_a_cycle_a_digit(lasting_instance, digit, steps):
    job = run_job(lasting_instance, **core_of("multiply", "paper"), parameters={"digit": digit}, until="simulate")
    assert job.failure is None
    assert job.simulation.compute_cycles.max == steps + 1


@pytest.mark.vectors
@pytest.mark.parametrize("digit", [4, 31])
def test_the_engine_pairs_at_either_end_of_its_digits(lasting_instance, digit):
    core = core_of("pair")
    job = run_job(lasting_instance, **core, parameters={"digit": digit}, until="simulate", vectors=known_answers(core))
    assert job.failure is None
    assert job.simulation.cycles.min == job.simulation.cycles.max
