"""The paper's platform as a whole."""

import pytest

from tests.support.instances import run_job
from tests.support.vector_files import known_answers

pytestmark = pytest.mark.slow

SMALL = {"cores": 1, "max_bits": 256}


def activities(job):
    return {activity.name: activity for activity in job.simulation.activities}


def test_one_netlist_serves_all_three_cryptosystems(lasting_instance):
    cores = [
        {"scheme": "ceilidh", "operation": "multiply", "set": "p170q160", "architecture": "type-a"},
        {"scheme": "rsa", "operation": "exponentiate", "set": "rsa256", "architecture": "type-b"},
        {"scheme": "ecc", "operation": "multiply", "set": "secp160r1", "architecture": "type-b"},
    ]
    same = {"parameters": SMALL, "strategy": "narrow", "cases": 1, "until": "synthesize"}
    jobs = [run_job(lasting_instance, **core, **same) for core in cores]
    assert [(job.failure, job.warnings) for job in jobs] == [(None, [])] * 3
    assert len({job.artifacts["netlist.json"].sha256 for job in jobs}) == 1
    assert len({job.artifacts["firmware.bin"].sha256 for job in jobs}) == 3
    assert len({job.provenance.source_hash for job in jobs}) == 3
    assert jobs[0].utilization.dsp.used == 4 + 4  # the CPU's, and the core's


def test_the_types_differ_only_in_who_issues_the_field_operations(lasting_instance):
    core = {"scheme": "ceilidh", "operation": "multiply", "set": "p170q160"}
    a, b = (
        activities(run_job(lasting_instance, **core, architecture=name, until="simulate", vectors=known_answers(core)))
        for name in ("type-a", "type-b")
    )
    assert b["modular product"].starts == 6 + 18  # six enter the Montgomery domain
    assert b["modular sum"].starts + b["modular difference"].starts == 54
    assert all(a[name] == b[name] for name in ("modular product", "modular sum", "modular difference"))
    assert b["Fp6 product"].cycles <= 5908
    assert 1.5 * b["Fp6 product"].cycles < a["Fp6 product"].cycles <= 22348


@pytest.mark.vectors
def test_more_cores_make_a_long_product_faster(lasting_instance):
    core = {"scheme": "ceilidh", "operation": "multiply", "set": "p512", "until": "simulate"}
    jobs = [run_job(lasting_instance, **core, parameters={"cores": cores}) for cores in (1, 2, 4)]
    one, two, four = (activities(job)["modular product"].cycles for job in jobs)
    assert one > two > four
