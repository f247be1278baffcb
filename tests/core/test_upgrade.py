"""A database that an earlier release wrote opens whole."""

import json
import zipfile

import pytest

from pkbench_core.backup import restoring
from pkbench_core.errors import BadRequestError, validated
from pkbench_core.gate.records import GateRequest
from pkbench_core.gate.reports import report
from pkbench_core.jobs.archive import read_results
from pkbench_core.jobs.request import JobRequest
from pkbench_core.ranking.records import PointQuery
from pkbench_core.records.figures import Figures
from pkbench_core.settings import Settings
from pkbench_core.store.moving import import_job
from pkbench_core.store.points import spec_key
from pkbench_core.store.tables import GateRow, PointRow
from tests.support.backups import holds
from tests.support.instances import PROBE, open_instance, released_instance, restore
from tests.support.paths import TESTS


@pytest.mark.parametrize("revision", sorted(path.stem for path in TESTS.glob("databases/*.sql")))
def test_every_job_is_whole(tmp_path, revision):
    stored = restore(tmp_path, revision)
    instance = open_instance(tmp_path)

    jobs = instance.jobs.page(status=None, scheme=None, limit=50, offset=0).jobs
    assert {job.id for job in jobs} == stored.keys()
    for job in jobs:
        spec = stored[job.id]["spec"]
        assert holds(job.model_dump(mode="json"), stored[job.id])
        assert job in instance.jobs.page(status=None, scheme=None, limit=50, offset=0, labels=spec["labels"]).jobs
        with instance.database.read() as session:
            point = session.get_one(PointRow, job.id)
        assert Figures.model_validate(point, from_attributes=True) == Figures.of(job)
        assert point.bus == ("packets" if job.simulation else None)
        assert (point.status, point.spec_key) == (job.status, spec_key(spec))

    explored = instance.points.page(PointQuery()).points
    verdicts = {spec_key(job.spec.model_dump(mode="json")) for job in jobs if job.status in ("succeeded", "failed")}
    assert 1 < len(explored) == len(verdicts) < len(jobs)
    assert any(point.fmax_mhz for point in explored)


def test_tokens_and_gates_are_whole(tmp_path):
    instance = released_instance(tmp_path, "0003")
    assert {token.name: token.revoked_at is None for token in instance.tokens.all()} == {"old": False, "ci": True}
    with instance.database.read() as session:
        [gate] = (instance.gates.get(row.id) for row in session.query(GateRow))
    assert {check.figure: check.verdict for check in gate.entries[0].checks}.items() >= {
        "cycles": "pass",
        "fmax_mhz": "inconclusive",
    }.items()


def baseline_for(instance, baseline):
    request = {"jobs": [PROBE | {"until": "simulate"}], "baseline": baseline}
    return instance.submit_gate(validated(GateRequest, request)).entries[0].baseline_commit


def test_a_gate_that_failed_is_held_back_with_those_that_passed_against_it(tmp_path):
    instance, main = released_instance(tmp_path, "gates/0003"), {"labels": {"branch": "main"}}
    heads = instance.gates.page(limit=9, offset=0).gates[::-1]
    gates = [instance.gates.get(head.id) for head in heads]
    assert [(head.labels["commit"], head.verdict) for head in heads] == [
        ("a", "inconclusive"),
        ("b", "fail"),
        ("b", "pass"),
        ("c", "pass"),
    ]
    assert [gate.jobs[0].gate.standing for gate in gates] == ["provisional", "held", "held", "held"]
    assert baseline_for(instance, main) == "a"
    assert f"pkbench accept {gates[-1].id}" in report(gates[-1], "text")
    instance.gates.accept(gates[-1].id)
    assert baseline_for(instance, main) == "c"


def test_a_backup_of_revision_0008_is_whole(tmp_path):
    """Commit c5fbbc4 wrote it and the export, of a job on an upload, one with a vector file, and a gate's."""
    folder = TESTS / "databases/0008"
    with (folder / "pkbench.backup").open("rb") as backup:
        restoring.restore(Settings(home=tmp_path), backup)
    instance = open_instance(tmp_path)
    exported = zipfile.Path(folder / "export.zip", "jobs.jsonl").read_text(encoding="utf-8").splitlines()
    stored = list(map(json.loads, exported))
    uploaded, with_vectors, gated = jobs = [instance.jobs.get(each["id"]) for each in stored]
    assert holds([job.model_dump(mode="json") for job in jobs], stored)
    assert {"manifest.toml", "probe.sv"} <= instance.uploads.files(uploaded.spec.upload).keys()
    again = instance.submit(JobRequest(**PROBE, vectors=with_vectors.spec.vectors))
    assert again.spec.skipped == with_vectors.spec.skipped != []
    [gate] = instance.gates.page(limit=9, offset=0).gates
    assert (gate.verdict, gated.netlist_check.cases, gated.netlist_check.total) == ("pass", 24, 24)
    assert baseline_for(instance, {"labels": {"branch": "main"}}) == "a"


@pytest.mark.parametrize(
    ("name", "commit"),
    [("gates/baseline.json", "a"), ("gates/export.zip", "c"), ("0008/baseline.json", "a"), ("0008/export.zip", "a")],
)
def test_saved_results_still_serve_as_baselines(stored, instance, name, commit):
    instance.inspector = stored.inspector
    jobs = list(read_results(TESTS / "databases" / name))
    assert baseline_for(instance, {"jobs": [job.model_dump(mode="json") for job in jobs]}) == commit
    assert all(import_job(instance.database, job) for job in jobs)
    assert baseline_for(instance, {"labels": {"branch": "main"}}) == commit


def test_a_database_from_a_newer_release_is_refused_by_name(instance):
    with instance.database.write() as session:
        session.connection().exec_driver_sql("UPDATE alembic_version SET version_num = '9000'")
    with pytest.raises(BadRequestError, match="a newer pkbench has migrated it to revision 9000"):
        open_instance(instance.settings.home)
