"""Stored uploads, the jobs that name them, and the comparison of a server's own copy with a client's."""

import os
import shutil

import pytest

from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.errors import BadRequestError
from pkbench_core.files.artifacts import FRESH_S
from pkbench_core.files.blobs import open_blobs
from pkbench_core.gate.records import GateRequest
from pkbench_core.gate.uploaded_suites import on_upload
from pkbench_core.jobs.archive import restore_artifacts, write_archive
from pkbench_core.jobs.request import JobRequest
from pkbench_core.sweep.records import SweepRequest
from pkbench_core.upkeep.prune import prune
from pkbench_core.uploads.contents import read_folder
from pkbench_core.uploads.copies import marks_of
from pkbench_core.uploads.store import NoSuchUploadError
from tests.support.archives import FILES, MINE, edited, written
from tests.support.instances import PROBE, open_instance

OTHER = FILES | {"rtl/core.v": b"module core;\n  wire other;\nendmodule\n"}


def stored_jobs(instance):
    return instance.jobs.page(status=None, scheme=None, limit=50, offset=0).jobs


def test_each_job_measures_its_own_upload_and_not_the_servers_namesake(tmp_path):
    instance = open_instance(tmp_path / "home", designs=written(tmp_path / "mine"))
    same, other = (instance.uploads.add(files).upload for files in (FILES, OTHER))
    jobs = [instance.submit(JobRequest(**MINE, upload=upload)) for upload in (None, same, other)]
    assert [job.spec.upload for job in jobs] == [None, same, other]
    assert jobs[0].provenance.source_hash == jobs[1].provenance.source_hash != jobs[2].provenance.source_hash

    instance.submit_sweep(SweepRequest(**MINE, seeds="1,2", upload=other))
    assert {job.provenance.source_hash for job in stored_jobs(instance)[:2]} == {jobs[2].provenance.source_hash}


def test_a_request_that_does_not_fit_its_upload(instance):
    upload = instance.uploads.add(edited("apply.rsp", "absent.rsp")).upload
    with pytest.raises(BadRequestError, match="the upload is of mine, not of 'probe'"):
        instance.submit(JobRequest(**PROBE, upload=upload))
    with pytest.raises(BadRequestError, match=r"^vectors: cannot read absent\.rsp"):
        instance.submit(JobRequest(**MINE, upload=upload))
    with pytest.raises(NoSuchUploadError):
        instance.submit(JobRequest(**MINE, upload="0" * 64))


def test_a_suite_takes_from_an_upload_only_what_is_in_it(instance):
    scheme = instance.catalogue.uploaded(instance.uploads.add(FILES).upload)
    suite = GateRequest(jobs=[MINE | {"vectors": "./apply.rsp"}, {"scheme": "rsa", "operation": "exponentiate"}])
    own, bundled = on_upload(suite, scheme).jobs
    assert (own.upload, own.vectors.split(), bundled.upload) == (scheme.upload, [*"x=1y=2"], None)
    with pytest.raises(BadRequestError, match="leaves the design's folder"):
        on_upload(GateRequest(jobs=[MINE | {"vectors": "../../pkbench.db"}]), scheme)
    with pytest.raises(BadRequestError, match="the request is for 'probe'"):
        on_upload(GateRequest(jobs=[MINE, PROBE]), scheme)


def test_a_changed_copy_is_unpacked_again_and_a_damaged_upload_is_refused(instance):
    upload = instance.uploads.add(FILES).upload
    folder = written(instance.uploads.folder(upload), OTHER | {"model.py": b""})
    assert read_folder(open_instance(instance.settings.home).uploads.folder(upload)) == FILES

    shutil.rmtree(folder)
    blob = instance.artifacts.path(upload)
    blob.write_bytes(blob.read_bytes().replace(b"y = 2", b"y = 3"))
    with pytest.raises(NoSuchUploadError, match="is damaged; send it again"):
        instance.uploads.folder(upload)
    assert read_folder(instance.uploads.folder(instance.uploads.add(FILES).upload)) == FILES


def test_prune_spares_the_uploads_of_jobs_and_fresh_ones(instance):
    used, old, fresh = (instance.uploads.add(FILES | {"note": note}).upload for note in (b"1", b"2", b"3"))
    instance.jobs.cancel(instance.submit(JobRequest(**MINE, upload=used)).id)
    sent = open_blobs(instance.settings, "sent")
    for path in (sent.path(used), sent.path(old), instance.uploads.folder(old)):
        os.utime(path, (0, path.stat().st_mtime - FRESH_S - 1))
    prune(instance, 0)
    assert [instance.artifacts.path(each).exists() for each in (used, old, fresh)] == [True, False, True]
    assert [folder.name for folder in (instance.settings.home / "uploads").iterdir()] == [used]


def test_an_export_brings_the_upload_along(instance, tmp_path):
    job = instance.submit(JobRequest(**MINE, upload=instance.uploads.add(FILES).upload))
    write_archive(tmp_path / "export.zip", [job], instance.artifacts, with_artifacts=False)
    other = open_instance(tmp_path / "other")
    restore_artifacts(tmp_path / "export.zip", other.artifacts)
    assert other.submit(JobRequest(**job.spec.model_dump())).provenance.source_hash == job.provenance.source_hash


WITH_PYTHON = FILES | {
    "helper.py": b"from .maths import field\nTABLE = 'table.csv'\n",
    "maths/field.py": b"P = 7\n",
    "table.csv": b"1\n",
}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    return open_instance(tmp_path_factory.mktemp("home"), designs=written(tmp_path_factory.mktemp("own"), WITH_PYTHON))


def expecting(folder):
    return MINE | {"expect": {"mine": marks_of(Catalogue(folder).get("mine"))}}


@pytest.mark.parametrize(
    ("path", "added", "part"),
    [
        ("rtl/core.v", b"module other; endmodule\n", "the sources of apply only"),
        ("rtl/new.v", b"module core; endmodule\n", "the sources of apply only"),
        ("manifest.toml", b"watchdog_cycles = 9\n", "manifest.toml"),
        ("apply.rsp", b"\nx = 2\ny = 4\n", "apply.rsp"),
        ("model.py", b"MODELS = {}\n", "its Python"),
        ("maths/field.py", b"P = 11\n", "its Python"),
        ("table.csv", b"2\n", "the files that its Python names"),
    ],
)
def test_a_copy_that_differs_is_refused_before_anything_is_stored(host, tmp_path, path, added, part):
    request = expecting(written(tmp_path, WITH_PYTHON | {path: WITH_PYTHON.get(path, b"") + added}))
    before = stored_jobs(host)
    for submit, kind in ((host.submit, JobRequest(**request)), (host.submit_sweep, SweepRequest(**request))):
        with pytest.raises(BadRequestError, match=f"differs from yours in {part}"):
            submit(kind)
    with pytest.raises(BadRequestError, match=f"differs from yours in {part}"):
        host.submit_gate(GateRequest(jobs=[MINE, request]))
    assert stored_jobs(host) == before


def test_a_copy_may_differ_in_what_has_no_say(host, tmp_path):
    others = {"README.md": b"x", "gate.toml": b"", "rtl/core.v": b"// Mine\nmodule core;\nendmodule\n"}
    assert host.submit(JobRequest(**expecting(written(tmp_path, WITH_PYTHON | others)))).status == "queued"
