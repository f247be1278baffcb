"""A request's vector file: read once, with names that are safe to print, and with the right refusal past a limit."""

import json

import pytest

from pkbench_core.errors import BadRequestError, TooLargeError
from pkbench_core.gate.records import GateRequest
from pkbench_core.gate.suite import read_suite
from pkbench_core.jobs import own_vectors
from pkbench_core.jobs.request import JobRequest
from pkbench_core.sweep.expansion import expand
from pkbench_core.sweep.records import SweepRequest
from tests.support.archives import FILES, MINE, edited, written
from tests.support.instances import PROBE, open_instance
from tests.support.vector_files import HUGE, RSP, probe_file, vector_file

PMI = {"scheme": "pmi-plus", "operation": "encrypt"}


@pytest.fixture
def reads(monkeypatch):
    """Counts how often a file is opened, and how often it is written out."""
    counts = dict.fromkeys(("open_vectors", "write_canonical"), 0)

    def counted(name):
        function = getattr(own_vectors, name)

        def call(*args):
            counts[name] += 1
            return function(*args)

        return call

    for name in counts:
        monkeypatch.setattr(own_vectors, name, counted(name))
    return counts.values()


def test_a_sweep_reads_its_file_once(instance, reads):
    file = vector_file("pmi-plus.encrypt.n20")
    request = SweepRequest(**PMI, architecture="all", parameters={"columns": "1..4"}, vectors=file)
    jobs = expand(request, instance.catalogue, instance.artifacts, instance.inspector).jobs
    assert (len(jobs), list(reads)) == (8, [1, 1])
    assert {spec.vectors for spec, _ in jobs} == {instance.submit(JobRequest(**PMI, vectors=file)).spec.vectors}


def test_a_faulty_file_is_read_once_too(instance, reads):
    with pytest.raises(BadRequestError, match=r"^vectors\.scheme"):
        instance.plan_sweep(SweepRequest(**PROBE, seeds="1..9", vectors={"format": 1}))
    assert list(reads) == [1, 0]


def test_a_gate_reads_each_file_once(instance, reads):
    loaded = []
    jobs = (f'[[jobs]]\nscheme = "probe"\noperation = "add"\nvectors = "{name}"\n' for name in "1121")
    request = read_suite("".join(jobs).encode(), "suite", lambda name: loaded.append(name) or probe_file(int(name)))
    first, second, other, last = (job.spec.vectors for job in instance.submit_gate(request).jobs)
    assert (loaded, list(reads)) == (["1", "2"], [2, 2])
    assert first == second == last != other


def test_a_file_is_checked_again_for_other_fields(tmp_path, reads):
    """Here a parameter of the architecture narrows a field, and the scheme's own changes the stored file."""
    files = edited('input.x = { size = "bits" }', 'input.x = { size = "width" }')
    files["manifest.toml"] += b'parameters.width = { min = 1, max = 8, default = 8, help = "" }\n'
    instance = open_instance(tmp_path, designs=written(tmp_path / "mine", files | {"apply.rsp": b"x = 3\ny = 2\n"}))
    request = SweepRequest(**MINE, parameters={"width": "1,2", "bits": "8,16"}, seeds="1,2")
    expansion = expand(request, instance.catalogue, instance.artifacts)
    assert [each.choice["parameters.width"] for each in expansion.skipped] == [1] * 4
    assert (len({spec.vectors for spec, _ in expansion.jobs}), list(reads)) == (2, [1, 2])


@pytest.mark.parametrize(
    "file", [probe_file(1, 10_001), probe_file(101), json.dumps(probe_file(101))], ids=["cases", "groups", "text"]
)
def test_too_many_cases_or_groups_are_too_large(instance, file):
    with pytest.raises(TooLargeError, match="10,000 cases and 100 groups"):
        instance.submit_gate(GateRequest(jobs=[PROBE | {"vectors": file}]))


@pytest.mark.parametrize("asked", [{}, {"n": 20}])
def test_a_parameter_of_5000_digits_is_refused(instance, asked):
    for file in (vector_file("pmi-plus.encrypt.n20") | {"parameters": {"n": HUGE}}, f"[n = {HUGE}]\n"):
        with pytest.raises(BadRequestError, match="4,300 decimal digits"):
            instance.submit(JobRequest(**PMI, parameters=asked, vectors=file))


def test_a_cases_name_loses_its_control_characters(instance):
    file = probe_file()
    file["groups"][0]["cases"][0]["name"] = "é\x1b[2J\nVerdict: pass\u202e"
    for given, name in ((file, "é [2J Verdict: pass "), (f"count = \x1b[2J\0\n{RSP}", "count  [2J ")):
        stored = instance.artifacts.read(instance.submit(JobRequest(**PROBE, vectors=given)).spec.vectors)
        assert json.loads(stored)["groups"][0]["cases"][0]["name"] == name


def test_an_uploads_wide_fields_cannot_fill_the_disk(instance, monkeypatch):
    monkeypatch.setattr(own_vectors, "MAX_UPLOADS_CANONICAL_BYTES", 2**20)
    files = edited('input.x = { size = "bits" }', "input.x = { size = 1048576 }")
    upload = instance.uploads.add(files).upload
    assert instance.submit(JobRequest(**MINE, upload=upload)).spec.vectors
    with pytest.raises(TooLargeError, match="full width"):
        instance.submit(JobRequest(**MINE, upload=upload, vectors=FILES["apply.rsp"].decode() * 9))
