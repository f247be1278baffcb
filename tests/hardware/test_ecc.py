import shutil
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from pkbench_core.errors import BadRequestError
from pkbench_core.instance import Instance
from pkbench_core.paths import HDL
from tests.support.cores import larger
from tests.support.instances import design_of, run_job
from tests.support.packets import OK, REFUSED, check_exchanges, firmware_packet, words_of
from tests.support.vector_files import file_of, known_answers

ECC = {"scheme": "ecc", "operation": "multiply"}


def openssl_point(scalar):
    numbers = ec.derive_private_key(scalar, ec.SECP256R1()).public_key().public_numbers()
    return [numbers.x, numbers.y]


@pytest.mark.parametrize("architecture", ["type-b", larger("type-a"), larger("fast")])
@pytest.mark.slow
def test_p256_products_are_those_of_openssl(lasting_instance, architecture):
    core, n, random = ECC | {"set": "p256", "architecture": architecture}, ec.SECP256R1.group_order, Random(1)
    ours, theirs = random.randrange(1, n), random.randrange(1, n)
    case = ({"scalar": ours, "point": openssl_point(theirs)}, {"product": openssl_point(ours * theirs % n)})
    job = run_job(lasting_instance, **core, until="simulate", vectors=file_of(core, [({}, [case])]))
    assert job.failure is None
    assert job.simulation.passed == 1


@pytest.mark.parametrize("architecture", ["type-b", "fast"])
@pytest.mark.slow
def test_sums_of_equal_and_opposite_points_are_never_wrong(lasting_instance, architecture):
    """In the binary method only a scalar from n upward leads to them, which a vector file may not hold."""
    design = design_of(lasting_instance, **ECC, architecture=architecture)
    model, driver = design.model(), design.driver()
    n, point = model.n, list(model.generator)

    def request(scalar):
        return [1, *words_of(driver.pack_input({"scalar": scalar, "point": point}))]

    def reply(scalar):
        return [*words_of(driver.output.pack(model.compute({}, {"scalar": scalar % n, "point": point}))), OK]

    # The last bit adds the point to n + 1 times itself. On the engine, a row is added to itself for any lone digit.
    equal = n + 2
    exchanges = [
        ("firmware", firmware_packet(lasting_instance, design), [OK]),
        ("nothing but infinity", request(0), [REFUSED]),
        ("opposite points", request(n), [REFUSED]),
        ("equal points", request(equal), [REFUSED] if architecture == "type-b" else reply(equal)),
        ("afterwards", request(3), reply(3)),
    ]
    check_exchanges(lasting_instance, design, exchanges, stalls=False)


@pytest.mark.slow
def test_a_users_engine_runs_on_the_datapath_with_its_default_timing(lasting_instance, tmp_path):
    folder = shutil.copytree(HDL / "ecc", tmp_path / "ecc")
    engine = (HDL / "lib/rtl/engine/montgomery_engine.sv").read_text()
    assert ".Relaxed(1'b1)" in engine
    (folder / "own.sv").write_text(engine.replace(".Relaxed(1'b1)", ".Relaxed(1'b0)"))
    manifest, top = folder / "manifest.toml", 'top = "montgomery_engine"'
    manifest.write_text(manifest.read_text().replace(top, f'{top}\nsources = ["own.sv"]'))
    instance = Instance(lasting_instance.settings.model_copy(update={"designs": folder}))
    core = ECC | {"set": "secp160r1", "architecture": "fast"}
    assert "own.sv" in design_of(instance, **core).sources
    job = run_job(instance, **core, until="simulate", vectors=known_answers(core))
    assert job.failure is None


@pytest.mark.parametrize("scalar", [0, ec.SECP256R1.group_order])
def test_a_scalar_out_of_range_is_a_bad_request(lasting_instance, scalar):
    core = ECC | {"set": "p256"}
    file = file_of(core, [({}, [({"scalar": scalar, "point": openssl_point(1)}, None)])])
    with pytest.raises(BadRequestError, match=r"cases\[0\].input.scalar: must be from 1 to n - 1"):
        design_of(lasting_instance, **core, vectors=file)
