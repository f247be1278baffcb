import shutil
from random import Random

import pytest

from pkbench_core.paths import HDL
from tests.support.instances import design_of, open_instance, run_job
from tests.support.packets import KEY, OK, REFUSED, check_exchanges, words_of

SIGN = {"scheme": "rainbow", "operation": "sign"}
UNEVEN = {"v1": 5, "o1": 3, "v2": 4, "o2": 5, "polynomial": 0x11B}


@pytest.mark.parametrize(
    "parameters",
    [
        {"v1": 1, "o1": 2, "v2": 1, "o2": 2},
        UNEVEN,
        {"v1": 30, "o1": 4, "v2": 2, "o2": 2, "polynomial": 0x1F9},
    ],
)
@pytest.mark.parametrize("architecture", ["compact", "paper", "fast"])
@pytest.mark.slow
def test_signer_with_other_layers_and_fields(lasting_instance, architecture, parameters):
    job = run_job(lasting_instance, **SIGN, architecture=architecture, parameters=parameters, until="simulate")
    assert job.failure is None
    assert job.simulation.constant_time
    assert job.published == []


def signing(design, key, random):
    """The key's packet, a request, and the whole reply to it."""
    model, driver = design.model(), design.driver()
    inputs = model.random_input(key, random)
    outputs = model.compute(key, inputs)
    signature = outputs and outputs["signature"] + bytes(-model.n % 4)
    reply = [*words_of(signature), OK] if signature else [REFUSED]
    return [KEY, *words_of(driver.pack_key(key))], [1, *words_of(driver.pack_input(inputs))], reply


@pytest.mark.parametrize("architecture", ["paper", "fast"])
@pytest.mark.slow
def test_sparse_systems_are_solved_or_refused_without_a_word(lasting_instance, architecture):
    """In a random system only one pivot in 256 needs another row."""
    design = design_of(lasting_instance, **SIGN, architecture=architecture, parameters=UNEVEN)
    model, random, exchanges = design.model(), Random(1), []
    for number in range(40):
        key = model.generate_key(random)
        for columns, (known, oil) in zip(key["layers"], model.layers, strict=True):
            # Only the oil variables' linear terms remain, so they are the matrix.
            matrix = [bytes(random.choice([0, random.randrange(256)]) for _ in range(oil)) for _ in range(oil)]
            columns[1 + known :] = matrix + [bytes(oil)] * (len(columns) - 1 - known - oil)
        key_packet, request, reply = signing(design, key, random)
        exchanges += [(f"key {number}", key_packet, [OK]), (f"request {number}", request, reply)]
    assert 5 <= sum(reply == [REFUSED] for _, _, reply in exchanges) <= 35
    check_exchanges(lasting_instance, design, exchanges, stalls=True)


@pytest.mark.parametrize("stalls", [False, True])
@pytest.mark.slow
def test_fast_signer_needs_a_whole_key_and_survives_bad_packets(lasting_instance, stalls):
    design, random = design_of(lasting_instance, **SIGN, architecture="fast", parameters=UNEVEN), Random(1)
    key, request, reply = signing(design, design.model().generate_key(random), random)
    assert reply[-1] == OK
    exchanges = [("a request before any key", request, [REFUSED]), ("a key", key, [OK])]
    for what, packet in {"short": request[:2], "one word short": request[:-1], "long": [*request, 1]}.items():
        exchanges += [(what, packet, [REFUSED]), (f"a request after a {what} one", request, reply)]
    exchanges += [
        ("too short a key", key[:-1], [REFUSED]),
        ("which leaves no key", request, [REFUSED]),
        ("a key again", key, [OK]),
        ("and it works again", request, reply),
    ]
    check_exchanges(lasting_instance, design, exchanges, stalls=stalls)


@pytest.mark.slow
def test_fast_signer_is_within_its_cycles(lasting_instance):
    job = run_job(lasting_instance, **SIGN, set="n42", architecture="fast", until="simulate")
    assert job.simulation.cycles.max <= 264


def test_the_public_key_verifies_the_signing_models_signatures(lasting_instance):
    sign, verify = (
        design_of(lasting_instance, scheme="rainbow", operation=name).model() for name in ("sign", "verify")
    )
    private, public = sign.generate_key(Random(1)), verify.generate_key(Random(1))
    inputs = sign.random_input(private, Random(2))
    signature = sign.compute(private, inputs)
    assert verify.compute(public, {"digest": inputs["digest"]} | signature) == {"valid": 1}
    assert verify.compute(public, {"digest": bytes(24)} | signature) == {"valid": 0}


def test_the_partial_inverters_factors_make_the_inverse(lasting_instance):
    model = design_of(lasting_instance, scheme="rainbow", operation="partial-invert").model()
    for b in range(1, 256):
        factors = model.compute({}, {"b": bytes([b])})["factors"]
        assert model.product(bytes([factor]) for factor in (b, *factors)) == b"\1"


@pytest.mark.slow
def test_compact_signer_is_within_its_area(lasting_instance):
    job = run_job(lasting_instance, **SIGN, set="n42", architecture="compact", until="synthesize")
    assert job.utilization.lut4.used <= 6000
    assert job.utilization.bram.used == 9
    assert job.warnings == []


@pytest.mark.parametrize(
    ("sound", "broken", "case"),
    [
        ("column_i[i] != '0 && !used_q[i]", "!used_q[i]", ("off the diagonal", "singular")),
        ("chosen_q && row_o == '0", "1'b0", ("singular",)),
    ],
    ids=["no row swaps", "no refusal"],
)
@pytest.mark.slow
def test_the_models_edge_cases_catch_a_broken_solver(tmp_path, sound, broken, case):
    source = shutil.copytree(HDL / "rainbow", tmp_path / "designs/rainbow") / "rtl/rainbow_pivot.sv"
    assert sound in source.read_text()
    source.write_text(source.read_text().replace(sound, broken))
    instance = open_instance(tmp_path / "home", designs=tmp_path / "designs")
    job = run_job(instance, **SIGN, set="n8", architecture="compact", cases=1, vector_seed=2)
    assert job.failure.kind == "wrong_result"
    assert job.failure.mismatch.name.endswith(case)
