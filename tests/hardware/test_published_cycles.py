"""At the papers' own sets, the cores take no more cycles than they are meant to."""

import pytest

from tests.support.cores import every_core, has_pairing_cpu
from tests.support.instances import run_job
from tests.support.vector_files import known_answers

HAND_OVER = 2
"""The cycles to and from the streams, which the papers do not count."""

# The figure, and its bound.
BOUNDS = {
    ("pmi-plus", "encrypt", "n84", "paper"): ("compute_cycles", 497),
    ("pmi-plus", "power", "n84", "paper"): ("compute_cycles", 16 + HAND_OVER),
    ("pmi-plus", "power", "n84", "square-multiply"): ("compute_cycles", 84 + HAND_OVER),
    ("rainbow", "sign", "n42", "paper"): ("compute_cycles", 199),
    ("rainbow", "solve", "n42", "paper"): ("compute_cycles", 12 + HAND_OVER),
    ("rainbow", "verify", "n42", "fast"): ("cycles", 300),
    ("mqq", "encrypt", "n160", "paper"): ("compute_cycles", 82 + HAND_OVER),
    ("mqq", "decrypt", "n160", "paper"): ("compute_cycles", 100),
    ("ceilidh", "exponentiate", "p170q160", "type-b"): ("compute_cycles", 1_480_000),
    ("rsa", "exponentiate", "rsa1024", "type-b"): ("compute_cycles", 7_100_000),
    ("ecc", "multiply", "secp160r1", "type-b"): ("compute_cycles", 696_000),
    ("ecc", "multiply", "p256", "fast"): ("cycles", 170_000),
    ("eta-t", "multiply", "m97", "paper"): ("compute_cycles", 32 + HAND_OVER),
    ("eta-t", "pair", "m97", "software"): ("cycles", 10_000_000),
    ("eta-t", "pair", "m97", "bus-multiplier"): ("cycles", 1_080_000),
    ("eta-t", "pair", "m97", "specialized"): ("cycles", 600_000),
    ("eta-t", "pair", "m97", "generic"): ("cycles", 1_500_000),
}
FIELDS = ("scheme", "operation", "set", "architecture")


@pytest.mark.parametrize("core", every_core([dict(zip(FIELDS, core, strict=True)) for core in BOUNDS], has_pairing_cpu))
def test_cycles_are_within_their_bound(lasting_instance, core):
    figure, bound = BOUNDS[tuple(core.values())]
    assert getattr(run_job(lasting_instance, **core, until="simulate").simulation, figure).max <= bound


@pytest.mark.parametrize("core", every_core([dict(zip(FIELDS, ("pmi-plus", "decrypt", "n84", "paper"), strict=True))]))
@pytest.mark.parametrize(("name", "bound"), [("first guess", 438), ("last guess", 2915)])
def test_pmi_plus_decryption_at_either_end(lasting_instance, core, name, bound):
    file = known_answers(core)
    for group in file["groups"]:
        group["cases"] = [case for case in group["cases"] if case["name"] == name]
    assert run_job(lasting_instance, **core, until="simulate", vectors=file).simulation.compute_cycles.max <= bound
