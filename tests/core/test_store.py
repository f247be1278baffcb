import subprocess
import time

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from pkbench_core.jobs.record import Outcome
from pkbench_core.jobs.request import JobRequest
from pkbench_core.records.simulation import Simulation
from pkbench_core.store.tables import Base
from tests.support.instances import PROBE, open_instance
from tests.support.processes import PKBENCH, environment

PASSED = Outcome(simulation=Simulation(workload="model", cases=1, passed=1))


def queued(instance, **options):
    job = instance.submit(JobRequest(**PROBE, until="simulate"), **options)
    [stage_id] = instance.queue.ready(job.id)
    return job, stage_id


def test_migrations_give_the_tables(instance):
    with instance.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_second_delivery_does_nothing(instance):
    _, stage_id = queued(instance)
    assert instance.queue.claim(stage_id)
    assert instance.queue.claim(stage_id) is None
    assert instance.queue.claim(stage_id + 1) is None


def test_a_live_lease_is_left_alone(instance):
    job, stage_id = queued(instance)
    claim = instance.queue.claim(stage_id)
    instance.queue.reap()
    assert instance.queue.renew(claim, "so far")
    assert instance.jobs.log_tails(job.id) == {"simulate": "so far"}


def test_an_expired_lease_is_retried_a_bounded_number_of_times(tmp_path):
    instance = open_instance(tmp_path, lease_s=0.001, max_attempts=2)
    job, stage_id = queued(instance)
    for _ in range(2):
        claim = instance.queue.claim(stage_id)
        assert instance.queue.hold_step(claim, "key")
        time.sleep(0.01)
        instance.queue.reap()
        # The old holder can neither renew nor report.
        assert not instance.queue.renew(claim, "")
        instance.queue.finish(claim, PASSED, "")
    job = instance.jobs.refresh(job)
    assert (job.status, job.failure.kind, job.simulation) == ("failed", "worker_lost", None)


def test_one_stage_at_a_time_holds_a_step(instance):
    first, second = (instance.queue.claim(queued(instance)[1]) for _ in range(2))
    assert instance.queue.hold_step(first, "key")
    assert not instance.queue.hold_step(second, "key")
    instance.queue.finish(first, PASSED, "")
    assert instance.queue.hold_step(second, "key")


def test_a_stage_that_waits_for_a_step_is_not_sent_until_that_is_made(instance):
    maker, waiter = (instance.queue.claim(queued(instance)[1]) for _ in range(2))
    instance.queue.hold_step(maker, "key")
    instance.queue.defer(waiter, "key")
    _, other = queued(instance)
    assert instance.queue.take_unsent() == [other]
    instance.queue.hold_step(maker, None)
    assert instance.queue.take_unsent() == [waiter.stage_id]


def test_a_stage_is_sent_once_and_not_while_it_is_reserved(instance):
    queued(instance, reserve_s=600)
    _, stage_id = queued(instance)
    assert instance.queue.take_unsent() == [stage_id]
    assert instance.queue.take_unsent() == []


def test_cancel_before_during_and_after(instance):
    (before, before_stage), (during, during_stage), (after, after_stage) = (queued(instance) for _ in range(3))
    claim = instance.queue.claim(during_stage)
    instance.queue.finish(instance.queue.claim(after_stage), PASSED, "")
    for job in (before, during, after):
        instance.jobs.cancel(job.id)

    assert instance.queue.claim(before_stage) is None
    assert instance.jobs.refresh(during).status == "running"
    assert not instance.queue.renew(claim, "")
    instance.queue.finish(claim, Outcome(), "")
    assert [instance.jobs.refresh(job).status for job in (before, during, after)] == [
        "cancelled",
        "cancelled",
        "succeeded",
    ]


def test_first_starts_at_once_share_one_database_and_print_one_token(tmp_path):
    starts = [subprocess.Popen([*PKBENCH, "init"], env=environment(tmp_path), stdout=subprocess.PIPE) for _ in range(3)]
    printed = b"".join(start.communicate()[0] for start in starts)
    assert ([start.returncode for start in starts], printed.count(b"pkb_")) == ([0, 0, 0], 1)
