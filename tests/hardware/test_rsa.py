import hashlib
from random import Random

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from pkbench_core.designs.design import Design
from pkbench_core.errors import BadRequestError
from tests.support.cores import larger
from tests.support.instances import design_of, run_job
from tests.support.vector_files import file_of

RSA = {"scheme": "rsa", "operation": "exponentiate"}
SHA256_PREFIX = bytes.fromhex("3031300d060960864801650304020105000420")


def powers_file(bits, keys):
    """`keys` has a modulus, an exponent and bases."""
    groups = [
        ({"modulus": n, "exponent": e}, [({"base": base}, {"power": pow(base, e, n)}) for base in bases])
        for n, e, bases in keys
    ]
    return file_of(RSA | {"set": "rsa256"}, groups, bits=bits)


def carry_patterns(bits, random):
    """Words of all ones and all zeros, through which a carry runs."""
    return sum(random.choice([0, 1, 2**31, 2**32 - 2, 2**32 - 1, 2**32 - 1]) << i for i in range(0, bits, 32))


@pytest.mark.parametrize(
    ("architecture", "bits", "knobs"),
    [
        ("fast", 256, {}),
        ("fast", 96, {"window": 5}),
        larger("fast", 128, {"window": 3}),
        *(("type-b", bits, {}) for bits in (64, 192, 256, 416)),
        ("type-b", 256, {"cores": 1, "max_bits": 256}),
        larger("fast", 64, {}),
        larger("fast", 1024, {}),
        larger("type-b", 256, {"cores": 2}),
        larger("type-b", 1024, {"cores": 1}),
        larger("type-b", 2048, {"cores": 2, "max_bits": 2048}),
    ],
)
@pytest.mark.slow
def test_carries_and_products_equal_to_the_modulus(lasting_instance, architecture, bits, knobs):
    random, top, root = Random(bits), 2**bits - 1, 2 ** (bits // 2) - 1
    keys = [
        (top, 3, [0, 1, top - 1, top // 2, top // 3]),
        # The square of `root` is a multiple of the modulus, so before its last subtraction Z = P.
        (root**2, 2, [root, 5 * root]),
        (root**2, 0x35, [root]),
        (3, 0, [0, 2]),
        (2 ** (bits - 1) + 1, 1, [2 ** (bits - 1)]),
    ]
    for _ in range(6):
        modulus = carry_patterns(bits, random) | 3
        keys.append((modulus, 7, [carry_patterns(bits, random) % modulus for _ in range(3)]))
    file = powers_file(bits, keys)
    job = run_job(lasting_instance, **RSA, architecture=architecture, parameters=knobs, until="simulate", vectors=file)
    assert job.failure is None
    assert job.simulation.passed == 29


@pytest.mark.parametrize(
    ("architecture", "set_name"),
    [("type-b", "rsa1024"), larger("fast", "rsa1024"), larger("fast", "rsa2048"), larger("type-b", "rsa2048")],
)
@pytest.mark.slow
def test_signatures_are_those_of_openssl(lasting_instance, architecture, set_name):
    core = RSA | {"set": set_name, "architecture": architecture}
    key = design_of(lasting_instance, **core).model().generate_key(Random(1))
    n, d = key["modulus"], key["exponent"]
    p, q = rsa.rsa_recover_prime_factors(n, 65537, d)
    numbers = rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), rsa.RSAPublicNumbers(65537, n))
    signature = numbers.private_key().sign(b"pkbench", padding.PKCS1v15(), hashes.SHA256())
    digest = b"\0" + SHA256_PREFIX + hashlib.sha256(b"pkbench").digest()
    padded = b"\0\1" + digest.rjust(len(signature) - 2, b"\xff")

    file = file_of(core, [(key, [({"base": int.from_bytes(padded)}, {"power": int.from_bytes(signature)})])])
    job = run_job(lasting_instance, **core, until="simulate", vectors=file)
    assert job.failure is None
    assert job.simulation.passed == 1


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ((1000, 3, [5]), r"groups\[0\].key.modulus: must be odd"),
        ((1, 3, [0]), r"groups\[0\].key.modulus: must be odd, and at least 3"),
        ((1001, 3, [5, 1001]), r"groups\[0\].cases\[1\].input.base: must be less than the modulus"),
    ],
)
def test_malformed_numbers_are_bad_requests(lasting_instance, key, message):
    with pytest.raises(BadRequestError, match=message):
        design_of(lasting_instance, **RSA, vectors=powers_file(256, [key]))


def test_a_modulus_longer_than_the_memories_is_a_bad_request(lasting_instance):
    with pytest.raises(BadRequestError, match="max_bits must be at least bits"):
        design_of(lasting_instance, **RSA, set="rsa2048", parameters={"max_bits": 1024})


def test_a_job_that_names_no_window_keeps_four_bits(lasting_instance):
    scheme = lasting_instance.catalogue.get("rsa")
    older, today = (Design(scheme, "exponentiate", "fast", {"bits": 1024} | more) for more in ({}, {"window": 4}))
    assert older.generics == today.generics
