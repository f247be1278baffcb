"""Nothing of a deleted upload can be downloaded or is still stored, after the real tools have run on it."""

import io
import subprocess

import pytest

from pkbench_core.backup.restoring import check_backup
from pkbench_core.jobs.archive import write_archive
from pkbench_core.jobs.deleted import DELETED
from pkbench_core.jobs.record import Outcome
from pkbench_core.jobs.request import JobRequest
from pkbench_core.upkeep.erasing import delete_upload
from pkbench_core.uploads.contents import read_folder
from pkbench_core.uploads.store import NoSuchUploadError
from tests.support.archives import FILES, MINE
from tests.support.backups import backup_of
from tests.support.instances import PROBE, run_job
from tests.support.paths import DESIGNS
from tests.support.processes import PKBENCH, environment
from tests.support.servers import api, refused

SECRET = b"swordfish"


@pytest.mark.slow
def test_no_route_and_no_stored_file_has_its_content(instance, tmp_path_factory):
    files = read_folder(DESIGNS / "probe")
    manifest = files["manifest.toml"].replace(b'name = "probe"', b'name = "mine"')
    secrets = {"manifest.toml": manifest.replace(b'help = "', b'help = "' + SECRET), "deploy.env": SECRET}
    secrets["probe.sv"] = files["probe.sv"] + b"// " + SECRET + b"\n"
    leaky = instance.uploads.add(files | secrets).upload
    job = run_job(instance, **PROBE | {"scheme": "mine"}, until="simulate", upload=leaky)
    kept = run_job(instance, **PROBE, until="simulate")
    assert kept.artifacts["stimulus.txt"] == job.artifacts["stimulus.txt"]
    home = instance.settings.home

    def holding():
        return [path for path in home.rglob("*") if path.is_file() and SECRET in path.read_bytes()]

    with api(home) as http:
        paths = [f"/designs/{leaky}", f"/designs/{leaky}/archive", f"/jobs/{job.id}/bundle", f"/jobs/{job.id}/package"]
        paths += [f"/jobs/{job.id}/artifacts/{name}" for name in job.artifacts]
        assert {http.get(path).status_code for path in paths} == {200}
        assert SECRET in http.get("/overview/mine").content
        assert len(holding()) > 2

        ran = subprocess.run([*PKBENCH, "delete-upload", leaky], env=environment(home), capture_output=True, text=True)
        assert "the files of 1 job; 0 had to be cancelled" in ran.stdout
        assert {refused(http.get(path)) for path in paths} == {404}
        for path in ("/overview", "/overview/mine", f"/jobs/{job.id}/notes", f"/jobs/{job.id}/events"):
            assert SECRET not in http.get(path).content
        assert holding() == []

    after = instance.jobs.get(job.id)
    assert (after.simulation, after.artifacts, after.warnings[-1]) == (job.simulation, {}, DELETED)
    assert instance.jobs.log_tails(job.id) == {}
    assert all(map(instance.artifacts.is_intact, kept.artifacts.values()))
    assert check_backup(io.BytesIO(backup_of(instance.settings))).missing == []
    export = tmp_path_factory.mktemp("export") / "jobs.zip"
    assert write_archive(export, [kept, after], instance.artifacts, with_artifacts=True).missing == 0


def test_a_running_job_is_cancelled_and_its_worker_adds_nothing(instance):
    upload = instance.uploads.add(FILES).upload
    job = instance.submit(JobRequest(**MINE, upload=upload))
    claim = instance.queue.claim(instance.queue.ready(job.id)[0])
    assert instance.queue.renew(claim, "a line of the source")

    assert delete_upload(instance, upload).model_dump() == {"upload": upload, "jobs": 1, "cancelled": 1}
    assert not instance.queue.renew(claim, "another")
    instance.queue.finish(claim, Outcome(artifacts={"late.log": instance.artifacts.put_bytes(b"late")}), "late")
    after = instance.jobs.get(job.id)
    assert (after.status, after.artifacts, instance.jobs.log_tails(job.id)) == ("cancelled", {}, {})
    with pytest.raises(FileNotFoundError):
        instance.artifacts.read(job.spec.vectors)
    for again in (lambda: delete_upload(instance, upload), lambda: instance.submit(JobRequest(**MINE, upload=upload))):
        with pytest.raises(NoSuchUploadError):
            again()
    assert instance.submit(JobRequest(**MINE, upload=instance.uploads.add(FILES).upload)).status == "queued"
