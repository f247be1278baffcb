"""What a command leaves that ran jobs itself, and was killed."""

import os
import signal
import subprocess
import tempfile

import pytest

from pkbench_core.gate.records import GateRequest
from pkbench_core.jobs.request import JobRequest
from pkbench_core.processes.scratch import drop_abandoned_scratch, scratch_folder
from pkbench_core.sweep.records import SweepRequest
from pkbench_core.upkeep.prune import prune
from tests.support.instances import PROBE, open_instance
from tests.support.processes import PKBENCH, descendants, environment, living, wait_for


def statuses_after_the_next_command(instance):
    return open_instance(instance.settings.home).jobs.counts()


def leave_as_killed(instance, work):
    (instance.settings.home / "runs").mkdir(exist_ok=True)
    (instance.settings.home / "runs" / work.id).touch()


@pytest.mark.slow
def test_the_next_command_cancels_the_job_of_a_killed_run(instance):
    with subprocess.Popen([*PKBENCH, "run", "probe", "add"], env=environment(instance.settings.home)) as run:
        tools = wait_for(lambda: descendants(run.pid, "Vdut.mk"))
        run.send_signal(signal.SIGSTOP)
        assert statuses_after_the_next_command(instance) == {"running": 1}
        run.kill()
    wait_for(lambda: not living(tools))
    assert statuses_after_the_next_command(instance) == {"cancelled": 1}
    [job] = instance.jobs.page(status=None, scheme=None, limit=1, offset=0).jobs
    assert (job.warnings, {stage.status for stage in job.stages}) == (
        ["The command that ran this job was killed."],
        {"cancelled"},
    )
    pruned = prune(instance, 0)
    assert (pruned.files > 0, pruned.kept_bytes) == (True, 0)


def test_a_killed_sweep_and_a_killed_gate_end(instance):
    sweep = instance.submit_sweep(SweepRequest(**PROBE, seeds="1,2"), reserve_s=600)
    gate = instance.submit_gate(GateRequest(jobs=[PROBE]), reserve_s=600)
    instance.queue.claim(instance.queue.ready_in_sweep(sweep.id)[0])
    for work in (sweep, gate):
        leave_as_killed(instance, work)
    assert statuses_after_the_next_command(instance) == {"cancelled": 3}
    assert (instance.sweeps.get(sweep.id).status, instance.gates.refresh(gate).verdict) == ("cancelled", "inconclusive")
    assert not list((instance.settings.home / "runs").iterdir())


def test_without_a_file_only_a_lapsed_reservation_shows_that_a_run_is_gone(instance):
    servers, elsewhere, lapsed, suspended = (
        instance.submit(JobRequest(**PROBE), reserve_s=seconds) for seconds in (0, 600, 1e-5, 1e-5)
    )
    with instance.local_runs.running(suspended.id):
        open_instance(instance.settings.home)
    found = [instance.jobs.refresh(job).status for job in (servers, elsewhere, lapsed, suspended)]
    assert found == ["queued", "queued", "cancelled", "queued"]


def test_a_worker_gets_the_jobs_of_a_killed_run(instance):
    leave_as_killed(instance, instance.submit(JobRequest(**PROBE), reserve_s=600))
    instance.workers.beat("host:1")
    assert statuses_after_the_next_command(instance) == {"queued": 1}


def test_only_abandoned_scratch_folders_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    abandoned, starting, foreign = (tmp_path / name for name in ("pkbench-scratch-a", "pkbench-scratch-b", "pkbench-c"))
    with scratch_folder() as used:
        for folder in (abandoned, starting, foreign):
            (folder / "obj").mkdir(parents=True)
        for folder in (abandoned, foreign, used):
            os.utime(folder, (0, 0))
        drop_abandoned_scratch()
        assert set(tmp_path.iterdir()) == {starting, foreign, used}
