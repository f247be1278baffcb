"""A stored file that has changed is never used, and one that a user has just sent is never pruned."""

import io
import json
import os
import time

import pytest

from pkbench_core.errors import BadRequestError
from pkbench_core.files.artifacts import FRESH_S, DamagedFileError
from pkbench_core.files.blobs import CHUNK_BYTES, Folder, open_blobs
from pkbench_core.jobs.archive import read_results, restore_artifacts, write_archive
from pkbench_core.jobs.record import Job, Outcome
from pkbench_core.jobs.request import JobRequest
from pkbench_core.jobs.resolve import resolve
from pkbench_core.records.simulation import Simulation
from pkbench_core.store.moving import finished_jobs, import_job
from pkbench_core.upkeep import prune as pruning
from pkbench_core.upkeep.prune import prune
from tests.support.instances import PROBE
from tests.support.stored_files import FILE, damage


def send(instance):
    """As POST /vectors does."""
    return resolve(JobRequest(**PROBE, vectors=FILE), instance.catalogue, instance.artifacts)[0].vectors


def age(path, seconds):
    os.utime(path, (0, time.time() - seconds))


def names(instance):
    return {blob.name for blob in instance.artifacts.blobs.all()}


def test_no_reader_gets_all_of_a_damaged_file(instance):
    store, content = instance.artifacts, bytes(2 * CHUNK_BYTES + 1)
    artifact = store.put_bytes(content)
    damage(instance, artifact.sha256)
    assert store.holds(artifact)
    read = []
    for use in (store.read, store.open, lambda name: read.extend(store.chunks(name))):
        with pytest.raises(DamagedFileError):
            use(artifact.sha256)
    assert (len(b"".join(read)), store.holds(artifact)) == (2 * CHUNK_BYTES, False)
    assert store.read(store.put_bytes(content).sha256) == content
    assert store.holds(artifact)


def test_a_damaged_vector_file_is_refused_until_it_is_sent_again(instance):
    sha256 = send(instance)
    damage(instance, sha256, b'03"', b'04"')
    with pytest.raises(BadRequestError, match="is damaged; send the file again"):
        instance.submit(JobRequest(**PROBE, vectors=sha256))
    send(instance)
    assert instance.submit(JobRequest(**PROBE, vectors=sha256)).spec.vectors == sha256


def test_prune_spares_a_vector_file_for_a_day_after_it_was_last_sent(instance):
    sha256, made = send(instance), instance.artifacts.put_bytes(b"a log").sha256
    mark = open_blobs(instance.settings, "sent").path(sha256)
    for path in (mark, instance.artifacts.path(sha256)):
        age(path, FRESH_S + 1)
    assert prune(instance, 0, dry_run=True).files == 2
    assert names(instance) == {sha256, made}
    send(instance)
    assert (prune(instance, 0).files, names(instance)) == (1, {sha256})
    age(mark, FRESH_S + 1)
    assert (prune(instance, 0).kept_bytes, names(instance), mark.exists()) == (0, set(), False)


def test_prune_spares_what_is_sent_while_it_runs(instance, monkeypatch):
    old = instance.artifacts.put_bytes(b"sent long ago").sha256
    monkeypatch.setattr(pruning, "forget_steps", lambda *_: instance.artifacts.put(io.BytesIO(b"sent long ago")))
    assert (prune(instance, 0).files, names(instance)) == (0, {old})


def test_a_queued_job_keeps_only_its_own_files_from_a_prune(instance):
    job = instance.submit(JobRequest(**PROBE, until="synthesize"))
    claim = instance.queue.claim(*instance.queue.ready(job.id))
    own, other = map(instance.artifacts.put_bytes, (b"its log", b"another's"))
    for each in (own, other):  # A file's time is taken from a coarser clock.
        age(instance.artifacts.path(each.sha256), 0)
    assert prune(instance, 0).files == 0
    passed = Simulation(workload="model", cases=1, passed=1)
    instance.queue.finish(claim, Outcome(simulation=passed, artifacts={"simulate.log": own}), "")
    assert (prune(instance, 0).files, names(instance)) == (1, {own.sha256})


def test_prune_drops_what_killed_writers_left(instance):
    folder = Folder(instance.settings.home / "artifacts").path("ab").parent
    folder.mkdir(parents=True)
    for name, seconds in ((".old.partial", FRESH_S + 1), (".new.partial", 0)):
        (folder / name).touch()
        age(folder / name, seconds)
    prune(instance, 10**9)
    assert [path.name for path in folder.iterdir()] == [".new.partial"]


def changed(job, path, value):
    content = inner = job.model_dump(mode="json")
    *parents, last = path
    for name in parents:
        inner = inner[name]
    inner[last] = value
    return content


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        (("artifacts", "yosys.log", "sha256"), "zz", "'zz' is not a SHA-256"),
        (("spec", "vectors"), "../zz", "spec.vectors: '../zz' is not a SHA-256"),
        (("spec", "upload"), "", "spec.upload: '' is not a SHA-256"),
        (("spec", "scheme"), "a\0b", "spec.scheme: not text"),
        (("warnings",), ["\ud800"], "warnings"),
        (("utilization", "lut4", "used"), 2**31, "utilization.lut4.used: out of range"),
        (("utilization", "chips"), 2**30, "utilization: out of range"),
        (("simulation", "key_load_cycles"), 2**63, "key_load_cycles: out of range"),
        (("stages", 0, "attempts"), 10**30, r"stages\[0\].attempts: out of range"),
        (("timing", "fmax_mhz", "median"), float("nan"), "median: not a finite number"),
        (("created_at",), "9999-01-01T00:00:00Z", "created_at: out of range"),
    ],
)
def test_a_job_that_could_not_be_stored_or_read_back_is_refused(routed, tmp_path, path, value, words):
    (tmp_path / "job.json").write_text(json.dumps(changed(routed, path, value)))
    with pytest.raises(BadRequestError, match=f"entry 1 is not a job: .*{words}"):
        list(read_results(tmp_path / "job.json"))


@pytest.mark.parametrize("path", [("artifacts", "yosys.log", "sha256"), ("spec", "vectors")])
def test_a_database_that_holds_a_bad_hash_is_exported_and_pruned(routed, instance, tmp_path, path):
    import_job(instance.database, Job.model_validate(changed(routed, path, "zz")))
    jobs = finished_jobs(instance.database, None, {})
    exported = write_archive(tmp_path / "export.zip", jobs, instance.artifacts, with_artifacts=True)
    [job] = read_results(tmp_path / "export.zip")
    assert (exported.jobs, exported.artifacts, job.timing) == (1, 0, routed.timing)
    instance.artifacts.put_bytes(b"a log")
    assert prune(instance, 0).files == 1


def test_an_export_leaves_out_a_damaged_file_and_an_import_heals_it(instance, tmp_path):
    job = instance.submit(JobRequest(**PROBE, vectors=FILE))
    write_archive(tmp_path / "good.zip", [job], instance.artifacts, with_artifacts=True)
    damage(instance, job.spec.vectors)
    exported = write_archive(tmp_path / "bad.zip", [job], instance.artifacts, with_artifacts=True)
    assert (exported.artifacts, exported.missing) == (0, 1)
    restore_artifacts(tmp_path / "good.zip", instance.artifacts, {job.spec.vectors})
    assert json.loads(instance.artifacts.read(job.spec.vectors))["scheme"] == "probe"
