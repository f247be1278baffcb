"""Backups of services that run, on PostgreSQL and S3, and from one kind of database to the other."""

import io
import json
import subprocess
import uuid

import pytest
from sqlalchemy import create_engine, text

from pkbench_core.backup import archive
from pkbench_core.backup.restoring import restore
from pkbench_core.errors import BadRequestError
from pkbench_core.instance import Instance
from pkbench_core.settings import Settings
from tests.support import instances
from tests.support.backups import backup_of, everything
from tests.support.cluster_jobs import assert_right, finished, frozen, submit, thaw
from tests.support.paths import DESIGNS
from tests.support.processes import PKBENCH
from tests.support.servers import serving
from tests.support.stored_results import store

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]


@pytest.fixture
def new_database(composed, tmp_path):
    """Makes settings for an empty database on the cluster's server, with a home folder of its own."""
    environment = composed.environment("api")
    url, password = environment["PKBENCH_DATABASE_URL"], environment["PKBENCH_DATABASE_PASSWORD_FILE"]

    def make(**settings):
        name = f"restored_{uuid.uuid4().hex}"
        engine = create_engine(
            Settings(database_url=url, database_password_file=password).database_login(), isolation_level="AUTOCOMMIT"
        )
        with engine.connect() as connection:
            connection.execute(text(f"CREATE DATABASE {name}"))
        engine.dispose()
        own = f"{url.rpartition('/')[0]}/{name}"
        (tmp_path / name).mkdir()
        return Settings(home=tmp_path / name, database_url=own, database_password_file=password, **settings)

    return make


def test_a_running_service_is_restored_and_its_unfinished_job_ends(composed, new_database, tmp_path):
    done = assert_right(composed, submit(composed, until="simulate", parameters={"wait": 5}))
    under_way = submit(composed, until="simulate")
    tools = frozen(composed, "simulate")
    try:
        command = [*PKBENCH, "backup", tmp_path / "backup", "--json"]
        summary = json.loads(subprocess.check_output(command, env=composed.environment("api")))
    finally:
        thaw(tools)
    expected = assert_right(composed, under_way)
    assert (summary["unfinished"], summary["jobs"]) == (1, composed.http.get("/jobs").json()["total"])

    target = new_database()
    started = Instance(target)
    first = started.tokens.create_first()
    with (tmp_path / "backup").open("rb") as file, pytest.raises(BadRequestError, match="another process"):
        restore(target, file)
    started.database.engine.dispose()
    with (tmp_path / "backup").open("rb") as file:
        restore(target, file)

    login = {name: getattr(target, name) for name in ("database_url", "database_password_file")}
    with serving(target.home, **login) as server:
        assert server.http.get("/jobs", headers={"Authorization": f"Bearer {first}"}).status_code == 401
        server.http.headers["Authorization"] = composed.http.headers["Authorization"]
        assert finished(server, done) == done
        for name in done["artifacts"]:
            path = f"/jobs/{done['id']}/artifacts/{name}"
            assert server.http.get(path).raise_for_status().content == composed.http.get(path).content
        assert assert_right(server, under_way)["simulation"] == expected["simulation"]
        # Its stages need ids that no restored one has.
        assert_right(server, submit(server, until="simulate", parameters={"wait": 5}, cases=3))


def test_from_sqlite_to_postgresql_with_a_bucket_and_back(new_database, bucket, tmp_path, monkeypatch):
    (home := tmp_path / "released").mkdir()
    instances.restore(home, "gates/0003")
    released = backup_of(Settings(home=home))
    earlier = Instance(Settings(home=home, designs=DESIGNS))
    restore(upgraded := new_database(), io.BytesIO(released))
    assert Instance(upgraded).jobs.counts() == earlier.jobs.counts()
    assert Instance(upgraded).gates.page(limit=9, offset=0) == earlier.gates.page(limit=9, offset=0)

    for content in (b"", b"a log", bytes(12 * 2**20)):
        earlier.artifacts.put_bytes(content)
    data, before = backup_of(earlier.settings), everything(earlier.settings)
    bucket()
    hosted = new_database(artifacts_url=f"s3://results/{uuid.uuid4().hex}")
    empty = everything(hosted)
    with pytest.raises(BadRequestError, match="cut short"):
        restore(hosted, io.BytesIO(data[:-1]))
    assert everything(hosted) == empty
    restore(hosted, io.BytesIO(data))
    assert everything(hosted) == before

    add, instance = archive.Writer.add, Instance(hosted)

    def add_while_jobs_end(writer, member):
        if member.name.startswith("tables/jobs"):
            store(instance)
        add(writer, member)

    monkeypatch.setattr(archive.Writer, "add", add_while_jobs_end)
    restore(back := Settings(home=tmp_path / "back"), io.BytesIO(backup_of(hosted)))
    assert everything(back) == before != everything(hosted)
