"""Backups on SQLite: a restore is whole, or refused. `tests/hosting` has PostgreSQL, S3 and running services."""

import contextlib
import gzip
import io
import json
import os
import random
import shutil
import sqlite3
import subprocess
import tarfile
import tracemalloc
import zlib

import pytest

from pkbench_core.backup import archive
from pkbench_core.backup.restoring import check_backup, restore
from pkbench_core.backup.saving import back_up, backup_file
from pkbench_core.errors import BadRequestError
from pkbench_core.files.blobs import Folder, open_blobs
from pkbench_core.jobs.record import Result
from pkbench_core.settings import Settings
from pkbench_core.store.moving import replace_shipped
from pkbench_core.store.tables import JobRow
from pkbench_core.uploads.contents import read_folder
from tests.support import instances
from tests.support.backups import backup_of, everything
from tests.support.instances import open_instance
from tests.support.paths import DESIGNS
from tests.support.processes import PKBENCH, environment, wait_for
from tests.support.stored_results import result, store

pytestmark = pytest.mark.xdist_group("backup")
UNFINISHED = "SELECT id FROM jobs WHERE status IN ('queued', 'running')"


def sql(settings, statement):
    with contextlib.closing(sqlite3.connect(settings.home / "pkbench.db")) as connection, connection:
        return connection.execute(statement).fetchall()


def closed(instance):
    instance.database.engine.dispose()
    return instance.settings


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    """With jobs, sweeps, gates, tokens, an upload and files, and nothing unfinished."""
    instance = instances.released_instance(tmp_path_factory.mktemp("full"), "0003")
    for [job_id] in sql(instance.settings, UNFINISHED):
        instance.jobs.cancel(job_id)
    upload = instance.uploads.add(read_folder(DESIGNS / "probe")).upload
    store(instance, upload=upload, vectors=instance.artifacts.put_bytes(b"{}").sha256, labels={"note": 'it\'s "ü"'})
    for size in (0, 1, 30_000):
        instance.artifacts.put_bytes(random.Random(size).randbytes(size))
    open_blobs(instance.settings, "cache").put(f"{'a' * 64}.json", io.BytesIO(b"{}"))
    return closed(instance)


@pytest.fixture(scope="module")
def saved(full):
    return backup_of(full)


@pytest.fixture
def source(full, tmp_path):
    return Settings(home=shutil.copytree(full.home, tmp_path / "source"))


@pytest.fixture
def target(tmp_path):
    return Settings(home=tmp_path / "target")


def test_everything_comes_back(full, saved, target):
    summary, before = restore(target, io.BytesIO(saved)), everything(full)
    assert everything(target) == before
    assert all(before[name] for name in ("jobs", "points", "labels", "sweeps", "gates", "tokens", "cache", "sent"))
    counts = [len(before[name]) for name in ("jobs", "sweeps", "gates", "tokens", "artifacts")]
    assert [summary.jobs, summary.sweeps, summary.gates, summary.tokens, summary.files] == counts
    assert summary == check_backup(io.BytesIO(saved))


@pytest.mark.parametrize("revision", ["0001", "0003", "gates/0003"])
def test_an_earlier_release_is_backed_up_as_it_is_and_migrated_by_the_restore(tmp_path, target, revision):
    stored, earlier = instances.restore(tmp_path, revision), Settings(home=tmp_path)
    unfinished = {job_id for [job_id] in sql(earlier, UNFINISHED)}
    restore(target, io.BytesIO(backup_of(earlier)))
    assert sql(earlier, "SELECT * FROM alembic_version") == [(revision[-4:],)]
    upgraded, restored = open_instance(earlier.home), open_instance(target.home)
    for job_id in stored:
        job = restored.jobs.get(job_id)
        assert job.status == "queued" if job_id in unfinished else job == upgraded.jobs.get(job_id)
    assert restored.gates.page(limit=9, offset=0) == upgraded.gates.page(limit=9, offset=0)


def test_what_a_newer_release_wrote_is_refused(source, saved, target):
    head = check_backup(io.BytesIO(saved)).model_dump(mode="json")
    for change in ({"revision": "9999"}, {"format": 2}):
        with archive.writing(newer := io.BytesIO(), json.dumps(head | change).encode()):
            pass
        with pytest.raises(BadRequestError, match="a newer pkbench"):
            restore(target, io.BytesIO(newer.getvalue()))
    assert not target.home.exists()
    sql(source, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(BadRequestError, match="a newer pkbench"):
        backup_of(source)
    with pytest.raises(BadRequestError, match="a newer pkbench"):
        restore(source, io.BytesIO(saved))


def repacked(data, change):
    """A sound tar file, in which `change` gives each member's content, or None to leave it out."""
    with (
        tarfile.open(fileobj=io.BytesIO(data)) as old,
        tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz", compresslevel=1) as new,
    ):
        for header in old:
            if (content := change(header.name, old.extractfile(header).read())) is not None:
                new.addfile(header, io.BytesIO(content))
    return packed.getvalue()


def unpacked(data):
    try:
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error):
        return None


def test_any_damage_is_noticed(saved):
    # The first ten bytes are gzip's header, most of which means nothing.
    places = [*random.Random(1).sample(range(10, len(saved)), 25), len(saved) - 1, len(saved) - 8]
    damaged = [saved[:at] for at in (0, *places)]
    flipped = (saved[:at] + bytes([saved[at] ^ 0x10]) + saved[at + 1 :] for at in places)
    # About one bit in 600 only points at another copy of the same bytes, and so damages nothing.
    damaged += [data for data in flipped if unpacked(data) != unpacked(saved)]
    damaged += [saved + saved, saved + b"\n", gzip.decompress(saved), b"PK\x03\x04"]
    damaged += [repacked(saved, lambda name, content: None if name.startswith("tables/points") else content)]
    damaged += [repacked(saved, lambda name, content: content.replace(b"succeeded", b"cancelled"))]
    check_backup(io.BytesIO(repacked(saved, lambda name, content: content)))
    for data in damaged:
        with pytest.raises(BadRequestError, match=r"damaged or cut short|does not begin"):
            check_backup(io.BytesIO(data))


def test_a_target_after_its_first_start_is_replaced_whole_or_left_as_it_was(full, saved, target):
    instance = open_instance(target.home)
    first = instance.tokens.create_first()
    replace_shipped(instance.database, [result(provenance={"shipped": True})])
    instance.artifacts.put_bytes(b"{}")
    before = everything(closed(instance))
    with pytest.raises(BadRequestError, match="cut short"):
        restore(target, io.BytesIO(saved[:-1]))
    assert everything(target) == before
    restore(target, io.BytesIO(saved))
    assert everything(target) == everything(full)
    assert instance.tokens.find(first) is None


def test_a_backup_without_tokens_does_not_open_the_server(source, target):
    sql(source, "DELETE FROM tokens")
    instance = open_instance(target.home)
    first = instance.tokens.create_first()
    restore(closed(instance), io.BytesIO(backup_of(source)))
    assert instance.tokens.find(first)


@pytest.mark.parametrize(
    ("use", "found"), [(store, "it has jobs"), (lambda instance: instance.tokens.create("ci", "read"), "it has tokens")]
)
def test_a_target_that_has_been_used_is_refused(saved, instance, use, found):
    use(instance)
    before = everything(closed(instance))
    with pytest.raises(BadRequestError, match=found):
        restore(instance.settings, io.BytesIO(saved))
    assert everything(instance.settings) == before


@pytest.mark.slow
def test_a_target_that_is_open_is_refused(saved, instance):
    with pytest.raises(BadRequestError, match="another process has it open"):
        restore(instance.settings, io.BytesIO(saved))
    assert restore(closed(instance), io.BytesIO(saved)).jobs


def test_unfinished_jobs_begin_again_and_cancelled_ones_end(source, target):
    instance, finished = open_instance(source.home), result()
    found = Result.model_validate(finished.model_dump())
    running, cancelled = (instance.jobs.create(finished.spec, found, 999).id for _ in range(2))
    for job_id in (running, cancelled):
        instance.queue.hold_step(instance.queue.claim(*instance.queue.ready(job_id)), job_id)
    with instance.database.write() as session:
        row = session.get_one(JobRow, running)
        row.stages[0].attempts = source.max_attempts
    instance.jobs.cancel(cancelled)

    assert restore(target, io.BytesIO(backup_of(source))).unfinished == 2
    restored = open_instance(target.home)
    job = restored.jobs.get(running)
    assert (job.status, job.simulation, job.artifacts, job.stages[0].attempts) == ("queued", None, {}, 0)
    assert restored.queue.take_unsent() == restored.queue.ready(running) != []
    assert restored.jobs.get(cancelled).status == "cancelled"
    assert restored.jobs.counts().get("running") is None


def test_rows_are_of_one_moment_and_files_may_be_pruned_meanwhile(source, target, monkeypatch):
    instance, before = open_instance(source.home), everything(source)
    log = instance.artifacts.put_bytes(b"a log").sha256
    add, listed = archive.Writer.add, Folder.all

    def add_while_jobs_end(writer, member):
        if member.name.startswith("tables/jobs"):
            store(instance)
        add(writer, member)

    def listed_before_a_prune(folder):
        blobs = list(listed(folder))
        folder.delete(log)
        return blobs

    with monkeypatch.context() as patch:
        patch.setattr(archive.Writer, "add", add_while_jobs_end)
        patch.setattr(Folder, "all", listed_before_a_prune)
        data = backup_of(source)
    restore(target, io.BytesIO(data))
    assert everything(target) == before != everything(source)


def test_files_that_are_damaged_or_gone_are_named(source, saved):
    instance = open_instance(source.home)
    [spec] = (job.spec for job in instance.jobs.page(status=None, scheme="pmi-plus", limit=1, offset=0).jobs)
    instance.artifacts.path(spec.vectors).write_bytes(b"[]")
    instance.artifacts.blobs.delete(spec.upload)
    summary, earlier = back_up(source, io.BytesIO()), check_backup(io.BytesIO(saved))
    assert (summary.damaged, summary.files) == ([spec.vectors], earlier.files - 2)
    assert set(summary.missing) - set(earlier.missing) == {spec.vectors, spec.upload}


def test_a_backup_replaces_only_a_backup_and_only_when_it_is_whole(source, saved, tmp_path):
    (path := tmp_path / "nightly").write_bytes(saved)
    with pytest.raises(BadRequestError, match="no database"), backup_file(path) as file:
        back_up(Settings(home=tmp_path / "mistyped"), file)
    assert (path.read_bytes(), sorted(each.name for each in tmp_path.iterdir())) == (saved, ["nightly", "source"])
    with backup_file(path) as file:
        back_up(source, file)
    assert (path.read_bytes() != saved, path.stat().st_mode & 0o777) == (True, 0o600)
    for other in (source.home / "pkbench.db", source.home, tmp_path / "no/folder"):
        with pytest.raises(BadRequestError), backup_file(other):
            pass


@pytest.mark.slow
def test_memory_grows_with_neither_the_size_nor_the_number_of_files(source, target, tmp_path):
    instance = open_instance(source.home)
    instance.artifacts.put_bytes(bytes(100 * 2**20))
    tracemalloc.start()
    try:
        with backup_file(tmp_path / "backup") as file:
            back_up(source, file)
        with (tmp_path / "backup").open("rb") as file:
            restore(target, file)
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20

        with (tmp_path / "many").open("w+b") as file:
            tracemalloc.clear_traces()
            with archive.writing(file, b"") as writer:
                for number in range(2000):
                    writer.add_bytes(str(number), b"")
            file.seek(0)
            assert sum(1 for _ in archive.members(file)) == 2001
        assert tracemalloc.get_traced_memory()[1] < 2**20 * 1.5
    finally:
        tracemalloc.stop()


@pytest.mark.slow
def test_through_pipes_and_after_a_restore_that_was_killed(source, target):
    def pkbench(settings, *words, **options):
        return subprocess.run([*PKBENCH, *words], env=environment(settings.home), capture_output=True, **options)

    artifacts = open_instance(source.home).artifacts
    for _ in range(4):
        artifacts.put_bytes(os.urandom(2**19))
    data = pkbench(source, "backup", "-", check=True).stdout
    with subprocess.Popen([*PKBENCH, "restore", "-"], env=environment(target.home), stdin=subprocess.PIPE) as killed:
        killed.stdin.write(data[: len(data) * 3 // 4])
        killed.stdin.flush()
        wait_for(lambda: list(target.home.glob("artifacts/*/[!.]*")))
        killed.kill()
    assert sql(target, "SELECT name FROM sqlite_master") == []

    assert pkbench(target, "restore", "--check", "-", input=data[:-9]).returncode == 2
    summary = json.loads(pkbench(target, "restore", "-", "--json", input=data, check=True).stdout)
    assert everything(target) == everything(source)
    assert summary["jobs"] == len(everything(source)["jobs"])
