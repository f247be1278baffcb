from random import Random

import numpy as np
import pytest

from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.errors import BadRequestError
from pkbench_hdl import gf2
from tests.support.instances import design_of, run_job
from tests.support.vector_files import vector_file

ENCRYPT = {"scheme": "mqq", "operation": "encrypt"}
DECRYPT = {"scheme": "mqq", "operation": "decrypt"}
MODEL = Catalogue().get("mqq").module("model")


def test_dobbertins_map_is_the_stated_permutation():
    table = MODEL.dobbertin()
    assert (table[2], table[0x1FFF]) == (0x14D3, 0x02AB)
    assert sorted(table) == list(range(2**13))


@pytest.mark.parametrize(("affine_bit", "ranks"), [(True, [0, 8, 8, 8, 8]), (False, [8] * 5)])
def test_quasigroups_are_latin_squares_of_their_type(affine_bit, ranks):
    square = MODEL.random_quasigroup(Random(1), affine_bit=affine_bit)
    assert (np.sort(square) == np.arange(32)).all()
    assert (np.sort(square.T) == np.arange(32)).all()
    assert [MODEL.quadratic_rank(bit) for bit in gf2.to_bits(square.flatten().tolist(), 5).T] == ranks


@pytest.mark.parametrize("variant", [0, 1])
def test_the_private_key_undoes_the_public_key(lasting_instance, variant):
    """So the public map is quadratic: otherwise its expansion would be wrong at dense inputs."""
    request = {"set": "n75", "parameters": {"variant": variant}}
    encrypt, decrypt = (design_of(lasting_instance, **core, **request).model() for core in (ENCRYPT, DECRYPT))
    public, private = encrypt.generate_key(Random(1)), decrypt.generate_key(Random(1))
    assert set(private["schedule"]) == set(range(8))
    for seed in range(10):
        plaintext = encrypt.random_input(public, Random(seed))
        assert decrypt.compute(private, encrypt.compute(public, plaintext)) == plaintext


@pytest.mark.slow
def test_a_wrong_bit_is_blamed_on_the_chip_that_holds_its_row(lasting_instance):
    file = vector_file("mqq.encrypt.n45")
    expect = file["groups"][0]["cases"][3]["expect"]
    expect["ciphertext"] = f"{int(expect['ciphertext'], 16) ^ 1 << 44:x}"
    job = run_job(lasting_instance, **ENCRYPT, architecture="paper", vectors=file)
    mismatch = job.failure.mismatch
    assert (mismatch.chip, mismatch.index, job.simulation.passed) == (3, 3, 17)
    assert int(mismatch.expected["ciphertext"], 16) ^ int(mismatch.actual["ciphertext"], 16) == 1 << 44 - 3 * 12


@pytest.mark.slow
def test_the_area_of_every_chip_counts(lasting_instance):
    job = run_job(
        lasting_instance, **ENCRYPT, set="n45", parameters={"chips": 8, "columns": 4}, device="ecp5-25f", seeds=1
    )
    assert job.utilization.chips == 8
    assert job.performance.lut_seconds == pytest.approx(
        8 * job.utilization.lut4.used * job.performance.latency_us / 1e6
    )


@pytest.mark.slow
def test_blocks_share_the_keys_reads(lasting_instance):
    simulation = run_job(
        lasting_instance, **ENCRYPT, set="n45", architecture="fast", parameters={"blocks": 4}, until="simulate"
    ).simulation
    assert simulation.interval_cycles < simulation.compute_cycles.mean / 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("core", "parameters", "interval"),
    [(ENCRYPT, {"n": 65, "columns": 17}, 65 + 1), (DECRYPT, {"n": 75}, 16)],
    ids=["a lone bit and a lone table", "decrypt"],
)
def test_fast_cores_leave_one_cycle_between_blocks(lasting_instance, core, parameters, interval):
    job = run_job(lasting_instance, **core, set="n75", architecture="fast", parameters=parameters, until="simulate")
    assert job.failure is None
    assert job.simulation.interval_cycles == interval


@pytest.mark.slow
def test_a_short_sum_waits_for_the_reply_before_last(lasting_instance):
    """With 9 steps, a third block would start while the first one's reply is leaving."""
    job = run_job(
        lasting_instance, **ENCRYPT, architecture="fast", parameters={"n": 45, "columns": 64}, until="simulate"
    )
    assert job.failure is None
    assert 9 + 1 < job.simulation.interval_cycles < job.simulation.compute_cycles.mean


@pytest.mark.slow
def test_the_papers_matrices_may_end_inside_a_tile(lasting_instance):
    job = run_job(lasting_instance, **DECRYPT, architecture="paper", parameters={"n": 65}, until="simulate")
    assert job.failure is None
    assert job.simulation.compute_cycles.max == 3 * 12 + 7


@pytest.mark.slow
def test_the_papers_matrices_are_not_in_flip_flops(lasting_instance):
    job = run_job(lasting_instance, **DECRYPT, set="n45", architecture="paper", until="synthesize")
    assert job.netlist_check.passed
    assert job.utilization.ff.used < 45 * 45


def test_a_table_entry_of_six_bits_is_a_bad_request(instance):
    file = vector_file("mqq.decrypt.n45")
    file["groups"][0]["key"]["left_division"][7][31] = "20" * 32
    with pytest.raises(BadRequestError, match=r"left_division\[7\]\[31\]: found the byte 20"):
        design_of(instance, **DECRYPT, vectors=file)
