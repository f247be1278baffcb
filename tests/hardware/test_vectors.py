"""Every core against known answers from independent models, and against its own model's workload."""

import pytest

from pkbench_core.designs.secret_inputs import SecretModel
from pkbench_core.vectors.json_file import VectorFile
from tests.support.cores import (
    ML_KEM_UNITS,
    bundled_cores,
    every_core,
    has_pairing_cpu,
    is_long_hashing,
    is_slow_encryption,
)
from tests.support.instances import design_of, run_job
from tests.support.paths import VECTORS
from tests.support.vector_files import known_answers

PLATFORM = ("type-a", "type-b")
# Their known answers alone take the paper's platform hundreds of millions of cycles.
LONG_SETS = ("p170", "p256", "p512", "rsa2048")


def file_name(core):
    return f"{core['scheme']}.{core['operation']}.{core['set']}.json"


WITH_FILES = [core for core in bundled_cores(every_set=True) if (VECTORS / file_name(core)).exists()]


def test_every_file_has_a_core():
    assert {file_name(core) for core in WITH_FILES} == {path.name for path in VECTORS.iterdir()}


def is_long_on_the_cpu(core):
    """`type-b` checks the same hardware at these operations, in a fraction of the cycles."""
    return (core["scheme"], core["architecture"]) == ("ceilidh", "type-a") and core["operation"] != "multiply"


@pytest.mark.parametrize(
    "core", every_core(WITH_FILES, later=lambda core: is_slow_encryption(core) or is_long_on_the_cpu(core))
)
def test_core_gives_the_known_answers(lasting_instance, core):
    file = known_answers(core)
    job = run_job(lasting_instance, **core, until="simulate", vectors=file)
    assert job.failure is None
    assert job.simulation.passed == sum(len(group["cases"]) for group in file["groups"])


MODELLED = [
    core
    for core in bundled_cores(every_set=True)
    if not is_slow_encryption(core)
    and not is_long_hashing(core)
    and not (core["architecture"] in PLATFORM and core["set"] in LONG_SETS and core["operation"] != "multiply")
]


def takes_constant_time(core):
    """None where it may or may not vary, as with a CPU's caches and its polling."""
    if core["operation"].startswith("ibe-") or has_pairing_cpu(core):
        return None
    if core["scheme"] in ("ml-kem", "ml-dsa"):  # The matrix takes a time that depends on its public seed.
        return core["operation"] in ML_KEM_UNITS
    if core["scheme"] in ("ed25519", "slh-dsa"):  # The edge cases have messages of several lengths.
        return core["operation"] == "keygen"
    if core["architecture"] in PLATFORM:
        return None if (core["scheme"], core["operation"]) == ("ceilidh", "multiply") else False
    return (core["scheme"], core["operation"], core["architecture"]) != ("pmi-plus", "decrypt", "paper")


def test_the_standards_say_what_is_secret(lasting_instance):
    """Or the next test would ask nothing of their time."""
    for scheme, operations in {
        "ed25519": ("keygen", "sign"),
        "ml-kem": ("keygen", "encaps", "decaps"),
        "ml-dsa": ("sign",),
        "slh-dsa": ("keygen", "sign"),
        "x25519": ("multiply",),
    }.items():
        for operation in operations:
            assert isinstance(design_of(lasting_instance, scheme=scheme, operation=operation).model(), SecretModel)


def takes_a_minute(core):
    is_compact_hashing = (core["scheme"], core["architecture"]) == ("slh-dsa", "compact")
    return has_pairing_cpu(core) or is_long_on_the_cpu(core) or is_compact_hashing


@pytest.mark.parametrize("core", every_core(MODELLED, later=takes_a_minute))
def test_core_agrees_with_its_model(lasting_instance, core):
    signs_by_attempts = (core["scheme"], core["operation"]) == ("ml-dsa", "sign")  # Its own 300 cases are a benchmark.
    job = run_job(lasting_instance, **core, until="simulate", cases=10 if signs_by_attempts else None)
    assert job.failure is None
    assert job.simulation.measured == job.spec.cases
    if (constant := takes_constant_time(core)) is not None:
        # With few cases, equal times leave it unknown.
        assert job.simulation.constant_time is constant or (
            constant and job.simulation.constant_time is None and job.spec.cases < 8
        )
    has_secrets = isinstance(design_of(lasting_instance, **core).model(), SecretModel)
    assert job.simulation.secret_independent_time is (True if has_secrets else None)
    assert job.warnings == []


@pytest.mark.slow
@pytest.mark.parametrize("core", list({file_name(core): core for core in WITH_FILES}.values()), ids=file_name)
def test_model_gives_the_known_answers(lasting_instance, core):
    design = design_of(lasting_instance, **core)
    model = design.model()
    for group in VectorFile.of(known_answers(core)).read(design.signature):
        assert [model.compute(group.key, case.input) for case in group.cases] == [case.expect for case in group.cases]
