"""A result's source hash has the bench's version in place of its code. So the version must rise when the bench changes.

If a digest here changes on purpose, raise BENCH_VERSION and VERSION, put in the new digests, and run `make reference`.
"""

import hashlib
import json

import pytest

from pkbench_core.bench.version import BENCH_VERSION
from pkbench_core.designs.code import tasks
from pkbench_core.designs.code.task import Task
from pkbench_core.instance import Instance
from tests.support.instances import PROBE, design_of, run_job
from tests.support.paths import TESTS

VERSION = 2
# The stimulus, and what the judge expects of it, for each kind of core: chips, firmware, a CPU, bytes of any length.
STIMULI = {
    "mqq encrypt n45 paper": "f31f51ee1d63",
    "ceilidh multiply p32 fast": "16c8b7d40190",
    "ecc multiply secp160r1 type-b": "0924f9b18984",
    "ml-dsa verify ml-dsa-44 fast": "06a484fadcf5",
}
# The replies of every run with their cycles, and the verdict and the figures, for each fault that the probe can have.
VERDICTS = {
    0: "60925b7b3c6f",
    1: "25d38da552ec",
    2: "1244bfa2c9d7",
    3: "42a98c026d09",
    4: "216a5f1b5733",
    5: "ffcee56ad8cf",
    6: "25f3ddd51071",
    7: "ff4316158682",
}
SECRETS = "6a5fb162a135"


def digest(*parts):
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def values(record):
    """Without the fields' names, which may change."""
    if isinstance(record, dict):
        return [values(each) for each in record.values()]
    return [values(each) for each in record] if isinstance(record, list) else record


def outcome(instance, **request):
    job = run_job(instance, **request, until="simulate", cases=8)
    runs = (name for name in sorted(job.artifacts) if name.endswith(".txt") and ("replies" in name or "stim" in name))
    files = [instance.artifacts.read(job.artifacts[name].sha256) for name in runs]
    simulation, failure = job.simulation, job.failure
    figures = simulation.model_dump(
        include={"cases", "passed", "measured", "cycles", "compute_cycles", "interval_cycles", "key_load_cycles"}
        | {"constant_time", "activities", "median_cycles", "secret_independent_time", "secret_comparison"}
    )
    place = failure and failure.mismatch and failure.mismatch.model_dump(include={"group", "index", "start"})
    return digest(*files, json.dumps(values([figures, failure and failure.kind, place])).encode())


def test_the_digests_are_of_this_version():
    assert BENCH_VERSION == VERSION


@pytest.mark.parametrize("core", STIMULI)
def test_the_stimulus(instance, tmp_path, core):
    design = design_of(instance, **dict(zip(("scheme", "operation", "set", "architecture"), core.split(), strict=True)))
    (tmp_path / tasks.IMAGE).write_bytes(b"firmware")
    asked = tasks.Workload(set="any", cases=3, seed=1).model_dump()
    tasks.make_stimulus(Task(folder=design.python_folder, contract=design.contract, arguments=asked), tmp_path)
    cases = (json.loads(line)["case"] for line in (tmp_path / tasks.EXPECTED).read_text().splitlines())
    answers = json.dumps([case and [case["measured"], case["output"]] for case in cases])
    assert digest((tmp_path / tasks.STIMULUS).read_bytes(), answers.encode()) == STIMULI[core]


@pytest.mark.parametrize("fault", VERDICTS)
def test_the_verdict(lasting_instance, fault):
    assert outcome(lasting_instance, **PROBE, parameters={"fault": fault}) == VERDICTS[fault]


def test_the_comparison_of_secrets(lasting_instance):
    instance = Instance(lasting_instance.settings.model_copy(update={"designs": TESTS / "secretive"}))
    assert outcome(instance, scheme="secretive", operation="mix") == SECRETS
