"""Every core against known answers from independent models, and against its own model's workload."""

import pytest

from pkbench_core.vectors import VectorFile
from tests.support import bundled_cores, core_id, design_of, run_job, vector_file

SMALL = bundled_cores(every_set=False)
CORES = [
    pytest.param(core, id=core_id(core), marks=() if core in SMALL else pytest.mark.vectors)
    for core in bundled_cores(every_set=True)
]


def known_answers(core):
    return vector_file(f"{core['scheme']}.{core['operation']}.{core['set']}")


@pytest.mark.parametrize("core", CORES)
def test_core_gives_the_known_answers(lasting_instance, core):
    file = known_answers(core)
    job = run_job(lasting_instance, **core, until="simulate", vectors=file)
    assert job.failure is None
    assert job.simulation.passed == sum(len(group["cases"]) for group in file["groups"])


@pytest.mark.parametrize("core", CORES)
def test_core_agrees_with_its_model(lasting_instance, core):
    job = run_job(lasting_instance, **core, until="simulate")
    assert job.failure is None
    assert job.simulation.measured == 20
    assert job.warnings == []


@pytest.mark.parametrize("core", bundled_cores(every_set=True), ids=core_id)
def test_model_gives_the_known_answers(lasting_instance, core):
    design = design_of(lasting_instance, **core)
    model = design.model()
    for group in VectorFile.of(known_answers(core)).read(design.signature):
        assert [model.compute(group.key, case.input) for case in group.cases] == [case.expect for case in group.cases]
