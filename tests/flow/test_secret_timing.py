"""Time that may vary with public data only, on a core that leaks to order."""

import json
import shutil
import subprocess
import zipfile

import pytest

from pkbench_cli.job_facts import job_facts, verdict_facts
from pkbench_core.instance import Instance
from pkbench_core.jobs.bundle import make_bundle
from pkbench_core.jobs.design_notes import design_notes
from pkbench_worker.flow.tools.toolchain import Toolchain
from tests.support.instances import MIX, PROBE, design_of, run_job
from tests.support.paths import SECRETIVE
from tests.support.vector_files import file_of

OVERHEAD = 7
"""The cycles of `mix` where it does not wait."""
DRIVER = """\
from pkbench_core.designs.plugin import Driver

class Own(Driver):
    def unpack_output(self, body):
        return {"y": int.from_bytes(body, "little")}

DRIVERS = {"mix": Own}
"""

pytestmark = pytest.mark.xdist_group("secretive")


def with_designs(base, folder):
    return Instance(base.settings.model_copy(update={"designs": folder}))


@pytest.fixture
def secretive(lasting_instance):
    return with_designs(lasting_instance, SECRETIVE)


@pytest.fixture
def varying(lasting_instance, tmp_path):
    """Makes an instance whose model has these lines as the body of `vary_secrets`."""

    def instance(*lines):
        folder = shutil.copytree(SECRETIVE, tmp_path / "secretive")
        with (folder / "model.py").open("a") as model:
            model.write("\n    ".join(["def vary(self, key, inputs, rng):", *lines]) + "\nMix.vary_secrets = vary\n")
        return with_designs(lasting_instance, folder)

    return instance


def facts(instance, job):
    rows = (*verdict_facts(job), *job_facts(job, design_notes(job, instance.catalogue)))
    return "\n".join(f"{label}: {text}" for label, text in rows)


def cases_in(instance, job, name):
    groups = json.loads(instance.artifacts.read(job.artifacts[name].sha256))["groups"]
    return [case for group in groups for case in group["cases"]]


def test_time_may_vary_with_public_data(secretive):
    job = run_job(secretive, **MIX)
    simulation = job.simulation
    assert (job.status, simulation.cases, simulation.passed) == ("succeeded", 20, 20)
    assert (simulation.constant_time, simulation.secret_independent_time) == (False, True)
    assert simulation.secret_comparison.model_dump() == {"inputs": 3, "variants": 9, "leak": None}
    assert "Secret timing: independent, in 9 variants of 3 inputs" in facts(secretive, job)


def test_a_leak_that_no_random_case_meets_is_found(secretive):
    job = run_job(secretive, **MIX, parameters={"flaw": 1})
    leak = job.simulation.secret_comparison.leak
    assert (job.status, job.simulation.secret_independent_time) == ("succeeded", False)
    assert (leak.span, leak.cycles - leak.original_cycles) == ("operation", 1)
    cases = cases_in(secretive, job, "secret-vectors.json")
    assert cases[leak.group]["input"] == cases[leak.original_group]["input"] | {"secret": "00000000"}
    assert f"a secret: the operation took {leak.cycles} cycles in group {leak.group} " in facts(secretive, job)


@pytest.mark.parametrize(("flaw", "constant"), [(0, True), (1, False)])
def test_a_time_that_only_the_variants_change_is_not_constant(varying, flaw, constant):
    instance = varying('yield from ((key, inputs | {"secret": secret}) for secret in range(3))')
    with (instance.settings.designs / "model.py").open("a") as model:
        model.write('Mix.random_input = lambda self, key, rng: {"public": 0, "secret": rng.getrandbits(32)}\n')
    simulation = run_job(instance, **MIX, parameters={"flaw": flaw}).simulation
    assert simulation.cycles.min == simulation.cycles.max
    assert (simulation.constant_time, simulation.secret_independent_time) == (constant, constant)


@pytest.mark.slow
@pytest.mark.parametrize(("flaw", "span"), [(2, "key_load"), (3, "before"), (4, "after")])
def test_a_leak_outside_the_operation_is_found(secretive, flaw, span):
    simulation = run_job(secretive, **MIX, parameters={"flaw": flaw}).simulation
    assert (simulation.secret_independent_time, simulation.secret_comparison.leak.span) == (False, span)


@pytest.mark.slow
@pytest.mark.parametrize(("flaw", "independent"), [(0, True), (4, False)])
def test_several_chips_with_a_driver_that_unpacks(lasting_instance, tmp_path, flaw, independent):
    folder = shutil.copytree(SECRETIVE, tmp_path / "secretive")
    manifest = folder / "manifest.toml"
    manifest.write_text(manifest.read_text().replace("overlaps = false", "overlaps = false\nchips = 2"))
    (folder / "driver.py").write_text(DRIVER)
    job = run_job(with_designs(lasting_instance, folder), **MIX, parameters={"flaw": flaw})
    assert (job.status, job.simulation.secret_independent_time) == ("succeeded", independent)
    assert {"unpack", "secret-unpack"} <= {step.name for step in job.provenance.steps}


@pytest.mark.slow
def test_a_cache_of_public_data_is_no_leak(secretive):
    assert run_job(secretive, **MIX, parameters={"flaw": 6}).simulation.secret_independent_time is True


@pytest.mark.slow
def test_a_wrong_answer_to_a_variant_fails_the_job(secretive):
    job = run_job(secretive, **MIX, parameters={"flaw": 5})
    simulation, mismatch = job.simulation, job.failure.mismatch
    assert (job.failure.kind, mismatch.name) == ("wrong_result", "input 0, variant 0")
    assert cases_in(secretive, job, "secret-vectors.json")[mismatch.group]["input"] == mismatch.input
    assert job.wrong_cases.count == simulation.cases - simulation.passed == 3
    assert (simulation.cycles, simulation.median_cycles, simulation.secret_independent_time) == (None, None, None)
    ports = json.loads(secretive.artifacts.read(job.artifacts["failure-ports.json"].sha256))
    assert int(mismatch.actual["y"], 16) in [row[-1] for row in ports]

    again = run_job(secretive, **MIX, parameters={"flaw": 5}, vectors=job.artifacts["secret-vectors.json"].sha256)
    assert (again.failure.mismatch.name, again.wrong_cases.count) == (mismatch.name, 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "variants"),
    [
        ("return []", 0),
        ("return [(key, inputs)] * 20", 0),
        ("return [(key, inputs | {'secret': REFUSED})]", 0),
        ("return [(key, inputs | {'secret': 5})] * 20 if inputs['public'] % 2 else []", range(1, 8)),
    ],
)
def test_too_few_real_variants_prove_nothing(varying, body, variants):
    job = run_job(instance := varying(body), **MIX, parameters={"flaw": 1})
    assert (job.status, job.simulation.secret_independent_time) == ("succeeded", None)
    assert job.simulation.secret_comparison.variants in (variants or [0])
    assert "Secret timing: unknown" in facts(instance, job)


@pytest.mark.slow
def test_a_model_may_change_its_arguments_without_end(varying):
    instance = varying("for inputs['secret'] in __import__('itertools').count():", "    yield key, inputs")
    simulation = run_job(instance, **MIX, parameters={"flaw": 1}).simulation
    assert (simulation.secret_independent_time, simulation.secret_comparison.variants) == (False, 96)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("yield key, {'secret': 1}", "'public' is missing"),
        ("yield key, inputs | {'secret': 2**32}", "secret: the value has 33 bits"),
        ("yield 1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_faulty_variant_is_the_fault_of_the_model(varying, body, fault):
    job = run_job(varying(body), **MIX)
    assert (job.failure.kind, job.simulation) == ("tool_error", None)
    assert fault in job.failure.message


@pytest.mark.slow
def test_an_operation_whose_model_names_no_secrets_is_not_compared(secretive):
    job = run_job(secretive, **MIX | {"operation": "expand"}, cases=2)
    assert (job.status, job.simulation.secret_independent_time) == ("succeeded", None)
    assert job.simulation.secret_comparison is None
    assert "secret-vectors.json" not in job.artifacts
    assert "Secret" not in facts(secretive, job)


def test_only_a_scheme_that_imports_the_secret_model_depends_on_the_comparison(lasting_instance, secretive):
    assert design_of(secretive, **MIX).may_name_secrets
    assert not design_of(lasting_instance, **PROBE).may_name_secrets


@pytest.mark.slow
def test_the_bundle_repeats_the_comparison(secretive, tmp_path):
    job = run_job(secretive, **MIX)
    (tmp_path / "bundle.zip").write_bytes(make_bundle(job, secretive.artifacts))
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        bundle.extractall(tmp_path)
    folder = tmp_path / f"pkbench-{job.id}"
    subprocess.run(
        ["sh", "run.sh"], cwd=folder, env=Toolchain.ensure(secretive.settings, print).environment(folder), check=True
    )
    assert (folder / "secret-replies.txt").read_bytes() == secretive.artifacts.read(
        job.artifacts["secret-replies.txt"].sha256
    )


def test_the_statistics_are_exact(secretive):
    waits = [0] * 10 + [1] * 8 + [4, 15]
    cases = [({"public": wait, "secret": 0}, {"y": wait}) for wait in waits]
    refused = [({"public": 15, "secret": 2**32 - 1}, None)]
    file = file_of(MIX | {"set": "sound"}, [({"flaw": 0, "k": 0}, cases + refused)], flaw=0)
    job = run_job(secretive, **MIX, vectors=file)
    simulation = job.simulation
    assert (simulation.cycles.min, simulation.cycles.max) == (OVERHEAD, OVERHEAD + 15)
    assert (simulation.median_cycles, simulation.p95_cycles) == (OVERHEAD + 0.5, OVERHEAD + 4)
    assert simulation.cycles_standard_error == pytest.approx(((249 - 27**2 / 20) / 19 / 20) ** 0.5)
    assert "median 7.5, 95th percentile 11; standard error of the mean 0.7479" in facts(secretive, job)
    assert simulation.secret_independent_time is True


@pytest.mark.slow
def test_a_long_output_is_shown_by_its_first_wrong_byte(secretive):
    words = b"".join(number.to_bytes(4, "little") for number in range(512))
    tail = words[48:1248] + b"\xff" + words[1249:]
    outputs = [{"head": words[:48], "tail": tail}, None]
    cases = [({"public": 0, "secret": number}, output) for number, output in enumerate(outputs)]
    core = MIX | {"operation": "expand"}
    job = run_job(secretive, **core, vectors=file_of(core | {"set": "sound"}, [({}, cases)], flaw=0))
    shown = (
        "tail first differs at byte 1,200 (1 of 2,000 wrong): "
        "expected ...3601000037010000[ff]010000390100003a..., actual ...3601000037010000[38]010000390100003a..."
    )
    assert job.failure.message.endswith(f"run alone, at full rate: {shown}.")
    assert job.failure.mismatch.expected["tail"] == tail.hex()
    assert [case.difference and case.difference.offset for case in job.wrong_cases.listed] == [1200, None]
    assert f"index 0): {shown}\n" in facts(secretive, job)
    assert "expected refused, actual head of 48 bytes, tail of 2,000 bytes\n" in facts(secretive, job)
