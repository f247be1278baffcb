"""Verdicts on PostgreSQL, where writers do not take turns."""

import contextlib
import secrets
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, make_url, text

from pkbench_core.settings import Settings
from pkbench_core.store import database
from pkbench_core.trend.records import TrendQuery
from tests.support.instances import open_instance, released_instance, restore
from tests.support.teams import Team

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]


@pytest.fixture
def url(composed):
    """Of an empty database, which the cluster's worker does not serve."""
    api, name = composed.environment("api"), f"gates_{secrets.token_hex(4)}"
    settings = Settings(
        database_url=api["PKBENCH_DATABASE_URL"], database_password_file=api["PKBENCH_DATABASE_PASSWORD_FILE"]
    )
    login = make_url(settings.database_login())
    with connected(login, isolation_level="AUTOCOMMIT") as connection:
        connection.execute(text(f"CREATE DATABASE {name}"))
    return login.set(database=name).render_as_string(hide_password=False)


@contextlib.contextmanager
def connected(url, **options):
    engine = create_engine(url, **options)
    with engine.begin() as connection:
        yield connection
    engine.dispose()


def test_an_upgrade_records_the_verdicts(url, tmp_path):
    restore(tmp_path, "gates/0003")
    with connected(f"sqlite:///{tmp_path}/pkbench.db") as source, connected(url) as target:
        config = Config(attributes={"connection": target})
        config.set_main_option("script_location", str(Path(database.__file__).parent / "migrations"))
        command.upgrade(config, "0003")
        old, new = MetaData(), MetaData()
        old.reflect(source)
        new.reflect(target)
        for name in ("jobs", "stages", "points", "labels", "gates"):
            rows = source.execute(old.tables[name].select()).mappings()
            target.execute(new.tables[name].insert(), [dict(row) for row in rows])

    gates = open_instance(tmp_path, database_url=url).gates
    found = [(head.verdict, gates.get(head.id).jobs[0].gate.standing) for head in gates.page(limit=9, offset=0).gates]
    assert found == [("pass", "held"), ("pass", "held"), ("fail", "held"), ("inconclusive", "provisional")]


def test_jobs_that_end_at_once_leave_a_verdict(url, tmp_path):
    stored = released_instance(tmp_path, "0002")
    jobs = stored.jobs.page(status="succeeded", scheme="probe", limit=50, offset=0).jobs
    team = Team(tmp_path, next(job for job in jobs if job.timing), stored.inspector, database_url=url)
    suite = [{"until": "synthesize", "vector_seed": seed} for seed in range(6)]

    def gate(commit, lut4):
        started = team.start(commit, lut4, jobs=suite)
        with ThreadPoolExecutor(len(suite)) as pool:
            list(pool.map(lambda job: team.finish_job(job, lut4), started.jobs))
        return team.instance.gates.page(limit=1, offset=0).gates[0]

    heads = [gate("a", 1000), gate("b", 1000), gate("c", 1130), gate("c", 1130)]
    assert [head.verdict for head in heads] == ["inconclusive", "pass", "fail", "fail"]
    team.accept(heads[-1])
    assert gate("d", 1130).verdict == "pass"

    team.instance.gates.cancel(team.start("e", 900))
    queued = [team.start(commit, lut4, jobs=suite[:1]) for commit, lut4 in (("f", 900), ("g", 1000))]
    assert [team.finish(*each).verdict for each in zip(queued, (900, 1000), strict=True)] == ["pass", "fail"]
    points = team.instance.trends.trend(TrendQuery(limit=3)).points
    assert [(point.labels["commit"], point.unmeasured_before) for point in points[1:]] == [("f", ["e"]), ("g", [])]
