"""Recovery waits for no lock whose holder is gone, and for no empty queue. PostgreSQL and Redis are real."""

import contextlib
import time

import pytest
import redis
from sqlalchemy import text

from benchmarks.cluster import cluster, until
from pkbench_core.jobs.request import JobRequest
from pkbench_core.store import broker as brokers
from pkbench_core.store import database, queue
from pkbench_core.store.broker import Broker, create_celery
from pkbench_core.store.database import AWAY
from pkbench_core.sweep.records import SweepRequest
from tests.support.instances import PROBE
from tests.support.paths import DESIGNS
from tests.support.processes import wait_for

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("recovery")]


@pytest.fixture(scope="module")
def servers():
    """With no API and no worker."""
    with cluster(DESIGNS, lease_s=0.5) as running:
        for name in ("init", "postgres", "redis"):
            running.start(name)
        assert running.processes["init"].wait(180) == 0
        until(lambda: running.is_healthy("redis"), "Redis")
        yield running


@pytest.fixture
def instance(servers):
    opened = servers.instance()
    yield opened
    with opened.database.write() as session:
        session.execute(text("TRUNCATE jobs CASCADE"))
    redis.Redis.from_url(opened.settings.broker_login()).flushall()
    opened.database.engine.dispose()


def submitted(instance):
    [stage_id] = instance.queue.ready(instance.submit(JobRequest(**PROBE, until="simulate")).id)
    return stage_id


@pytest.mark.parametrize(
    "held",
    ["UPDATE stages SET log_tail = 'x' WHERE id = :stage", "SELECT 1 FROM jobs WHERE id = :job FOR UPDATE"],
    ids=["in renew", "in finish"],
)
def test_a_worker_that_vanishes_in_a_transaction_loses_its_stage(instance, held):
    vanished, dead = (instance.queue.claim(submitted(instance)) for _ in range(2))
    with instance.database.engine.connect() as holder, instance.database.engine.connect() as reader:
        holder.execute(text(held), {"stage": vanished.stage_id, "job": vanished.job_id})
        reader.execute(text("SELECT count(*) FROM stages"))
        time.sleep(0.6)
        instance.queue.reap()
        assert instance.queue.ready(dead.job_id) == [dead.stage_id]
        wait_for(lambda: instance.queue.reap() or instance.queue.ready(vanished.job_id), 20)
        with pytest.raises(AWAY):
            holder.commit()
        reader.commit()


def test_any_lock_of_a_silent_writer_is_freed(servers, instance, monkeypatch):
    monkeypatch.setattr(database, "SILENT_WRITER_S", 0.5)
    with contextlib.ExitStack() as silent:
        silent.enter_context(instance.database.write(lock="queue"))
        with instance.database.write(lock="queue"):
            pass
        with pytest.raises(AWAY):
            silent.close()


def test_a_start_waits_for_no_lock_and_both_ends_probe_an_idle_connection(servers, instance):
    with instance.database.write(lock="migrations") as session:
        started = time.monotonic()
        servers.instance()
        assert time.monotonic() - started < database.SILENT_WRITER_S
        assert session.scalar(text("SHOW tcp_keepalives_idle")) == "30"
        assert session.connection().connection.driver_connection.info.get_parameters()["keepalives_idle"] == "30"


def test_what_redis_has_lost_is_sent_again_while_other_work_waits(instance, monkeypatch):
    monkeypatch.setattr(queue, "STALE_S", 0.05)
    broker = Broker(create_celery(instance.settings), instance.queue)
    submitted(instance)
    instance.submit_sweep(SweepRequest(**PROBE, until="simulate"))
    broker.dispatch()
    redis.Redis.from_url(instance.settings.broker_login()).flushall()
    time.sleep(0.1)
    submitted(instance)
    broker.dispatch()
    assert broker.backlog() == 1
    broker.recover()
    assert broker.backlog() == 3
    time.sleep(0.1)
    broker.recover()
    assert broker.backlog() == 3


def test_a_lease_that_ran_out_while_the_database_was_away_can_be_renewed(servers, instance, monkeypatch):
    monkeypatch.setattr(brokers, "GRACE_S", 600)
    broker, claim = Broker(create_celery(instance.settings), instance.queue), instance.queue.claim(submitted(instance))
    servers.kill("postgres")
    with pytest.raises(AWAY):
        broker.recover()
    time.sleep(0.6)
    servers.start("postgres")
    until(lambda: servers.is_healthy("postgres"), "PostgreSQL")
    broker.recover()
    assert instance.queue.renew(claim, "")
