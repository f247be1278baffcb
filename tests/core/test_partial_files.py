"""What a killed writer has left is cleared by the next, and what a living one holds is not."""

import io
import subprocess
import sys

import pytest

from pkbench_core.backup.restoring import check_backup, restore
from pkbench_core.backup.saving import back_up, backup_file
from pkbench_core.errors import BadRequestError
from pkbench_core.files.atomic import output_file
from pkbench_core.files.blobs import write_atomically
from pkbench_core.jobs.archive import write_archive
from pkbench_core.settings import Settings
from tests.support.backups import backup_of

WRITER = """
import pathlib, sys
from pkbench_core.files.atomic import output_file
with output_file(pathlib.Path(sys.argv[1])) as file:
    print(file.write(b"half"), flush=True)
    sys.stdin.read()
"""


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def backup(instance, path):
    with backup_file(path) as file:
        back_up(instance.settings, file)


WRITERS = {
    "backup": backup,
    "export": lambda instance, path: write_archive(path, [], instance.artifacts, with_artifacts=True),
    "any": lambda _, path: write_atomically(path, io.BytesIO(b"whole")),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_the_next_clears_the_part_of_a_killed_one_under_any_name(instance, tmp_path_factory, write):
    folder = tmp_path_factory.mktemp("output")
    (folder / ".another-program.12345678.partial").touch()
    command = [sys.executable, "-c", WRITER, folder / "monday"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline() == b"4\n"
        writer.kill()
    (folder / ".tuesday.k3_x81ab.partial").touch()
    assert len(names_in(folder)) == 3
    write(instance, folder / "tuesday")
    assert names_in(folder) == {".another-program.12345678.partial", "tuesday"}


def test_a_running_backup_keeps_its_part(instance, tmp_path_factory):
    path = tmp_path_factory.mktemp("output") / "backup"
    with backup_file(path) as slow:
        backup(instance, path)
        assert len(names_in(path.parent)) == 2
        instance.tokens.create("later", "read")
        back_up(instance.settings, slow)
    with path.open("rb") as file:
        assert (check_backup(file).tokens, names_in(path.parent)) == (1, {"backup"})


def test_a_restore_clears_the_parts_of_a_killed_one(instance, tmp_path_factory):
    home = tmp_path_factory.mktemp("target")
    (home / "artifacts/ab").mkdir(parents=True)
    (home / "artifacts/ab/.pkbench-0123.partial").touch()
    restore(Settings(home=home), io.BytesIO(backup_of(instance.settings)))
    assert names_in(home / "artifacts/ab") == set()


def test_an_export_of_nothing_leaves_an_earlier_one(instance, tmp_path):
    (path := tmp_path / "jobs.zip").write_bytes(b"earlier")
    with pytest.raises(BadRequestError, match="no job matches"):
        write_archive(path, [], instance.artifacts, with_artifacts=True)
    assert path.read_bytes() == b"earlier"


def test_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "baseline.json").touch(0o600)
    with output_file(path) as file:
        file.write(b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)
