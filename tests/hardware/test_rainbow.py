import shutil

import pytest

from pkbench_core.catalogue import HDL
from tests.support import open_instance, run_job

SIGN = {"scheme": "rainbow", "operation": "sign"}


@pytest.mark.parametrize(
    "parameters",
    [
        {"v1": 1, "o1": 2, "v2": 1, "o2": 2},
        {"v1": 5, "o1": 3, "v2": 4, "o2": 8, "polynomial": 0x11B},
        {"v1": 30, "o1": 4, "v2": 2, "o2": 2, "polynomial": 0x1F9},
    ],
)
def test_compact_signer_with_other_layers_and_fields(lasting_instance, parameters):
    job = run_job(lasting_instance, **SIGN, architecture="compact", parameters=parameters, until="simulate")
    assert job.failure is None
    assert job.simulation.constant_time
    assert job.published == []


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
def test_the_models_edge_cases_catch_a_broken_solver(tmp_path, sound, broken, case):
    source = shutil.copytree(HDL / "rainbow", tmp_path / "designs/rainbow") / "rtl/rainbow_pivot.sv"
    assert sound in source.read_text()
    source.write_text(source.read_text().replace(sound, broken))
    instance = open_instance(tmp_path / "home", designs=tmp_path / "designs")
    job = run_job(instance, **SIGN, set="n8", architecture="compact", cases=1, vector_seed=2)
    assert job.failure.kind == "wrong_result"
    assert job.failure.mismatch.name.endswith(case)
