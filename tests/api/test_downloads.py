"""What the API answers for a stored file that is whole, damaged, gone, or out of reach."""

import contextlib
import io
import json
import zipfile

import pytest
from fastapi.testclient import TestClient

from pkbench_api.app import create_app
from pkbench_api.intake import Intake
from pkbench_api.turns import Turns
from pkbench_core.files.artifacts import Artifact
from pkbench_core.jobs.record import Outcome, StepRecord
from pkbench_core.jobs.request import JobRequest
from pkbench_core.records.simulation import Simulation
from pkbench_core.upkeep.prune import prune
from tests.support.archives import FILES
from tests.support.instances import PROBE, open_instance
from tests.support.stored_files import FILE, damage, refusing_bucket

CONTENTS = {"sources.json": json.dumps({"dut.sv": "module dut;"}).encode(), "registers.py": b"print(1)\n"}


@pytest.fixture(scope="module")
def app():
    return create_app()


@contextlib.contextmanager
def client_of(app, instance):
    """Only for routes that need no broker."""
    app.state.instance, app.state.intake, app.state.turns = instance, Intake(instance.settings), Turns()
    try:
        yield TestClient(app, base_url="http://localhost/api/v1")
    finally:
        app.state.intake.stop()


@pytest.fixture
def http(app, instance):
    with client_of(app, instance) as client:
        yield client


@pytest.fixture
def job(instance):
    job = instance.submit(JobRequest(**PROBE, until="simulate"))
    files = {name: instance.artifacts.put_bytes(content) for name, content in CONTENTS.items()}
    steps = [
        StepRecord(name=name, key="", cached=False, tools={}, commands=[command], seconds=0, peak_memory_mb=0)
        for name, command in (("stimulus", "python -m child"), ("registers", "python registers.py netlist.json"))
    ]
    files["imported.log"] = Artifact(sha256="zz", size=1)
    outcome = Outcome(simulation=Simulation(workload="model", cases=1, passed=1), artifacts=files, steps=steps)
    instance.queue.finish(instance.queue.claim(*instance.queue.ready(job.id)), outcome, "")
    return instance.jobs.refresh(job)


def test_an_artifact_is_served_whole_or_not_at_all(http, instance, job):
    paths = [f"/jobs/{job.id}/artifacts/sources.json", f"/jobs/{job.id}/bundle"]
    assert http.get(paths[0]).content == CONTENTS["sources.json"]
    assert http.get(paths[0], headers={"Range": "bytes=2-4"}).content == b"dut"
    assert http.get(f"/jobs/{job.id}/artifacts/imported.log").status_code == 404

    damage(instance, job.artifacts["sources.json"].sha256)
    for answer in map(http.get, paths):
        assert (answer.status_code, "is damaged" in answer.json()["detail"]) == (410, True)
    instance.artifacts.put_bytes(CONTENTS["sources.json"])
    assert [http.get(path).status_code for path in paths] == [200, 200]
    prune(instance, 0)
    assert [http.get(path).status_code for path in paths] == [404, 404]


def test_a_bundles_script_is_executable_and_moves_the_registers(http, job):
    bundle = zipfile.ZipFile(io.BytesIO(http.get(f"/jobs/{job.id}/bundle").content))
    modes = {member.filename.partition("/")[2]: member.external_attr >> 16 for member in bundle.infolist()}
    assert (modes["run.sh"], modes["registers.py"]) == (0o100755, 0o100644)
    script = bundle.read(f"pkbench-{job.id}/run.sh").decode()
    assert script.endswith("\n# registers\npython3 registers.py netlist.json\n")
    assert "child" not in script


@pytest.mark.slow
def test_a_damaged_upload_is_not_served_until_it_is_sent_again(http, instance):
    upload = instance.uploads.add(FILES).upload
    paths = [f"/designs/{upload}", f"/designs/{upload}/archive"]
    damage(instance, upload)
    assert [http.get(path).status_code for path in paths] == [410, 410]
    instance.uploads.add(FILES)
    assert [http.get(path).status_code for path in paths] == [200, 200]


@pytest.mark.slow
def test_vectors_that_were_just_uploaded_outlive_a_prune(http, instance):
    sent = http.post("/vectors", params=PROBE, content=json.dumps(FILE)).json()
    prune(instance, 0)
    assert instance.submit(JobRequest(**sent)).spec.vectors == sent["vectors"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("status", "code", "expected"), [(403, "AccessDenied", 503), (404, "NoSuchBucket", 503), (404, "NoSuchKey", 404)]
)
def test_a_bucket_that_refuses_is_not_taken_for_a_pruned_one(app, instance, job, monkeypatch, status, code, expected):
    with (
        refusing_bucket(monkeypatch, status, code) as url,
        client_of(app, open_instance(instance.settings.home, artifacts_url=url)) as http,
    ):
        for path in ("artifacts/sources.json", "bundle"):
            assert http.get(f"/jobs/{job.id}/{path}").status_code == expected
        if code != "NoSuchBucket":  # This asks with HEAD, whose answer has no code.
            assert http.get(f"/designs/{'0' * 64}").status_code == expected
        if expected == 503:
            assert http.post("/vectors", params=PROBE, content=json.dumps(FILE)).status_code == 503
