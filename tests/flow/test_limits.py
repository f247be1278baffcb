import subprocess
import sys
import threading
import time

import psutil
import pytest

from pkbench_core.processes.tool import run_tool
from tests.support.instances import PROBE, open_instance, run_job
from tests.support.processes import descendants, living, wait_for
from tests.support.small_core import CORE, small_core

pytestmark = pytest.mark.slow


def test_a_stage_past_its_time_limit_fails_and_is_not_cached(tmp_path):
    job = run_job(open_instance(tmp_path, route_timeout_s=0.2), **PROBE, seeds=1)
    assert job.failure.kind == "timeout"
    assert "PKBENCH_ROUTE_TIMEOUT_S" in job.failure.message
    assert "route-1.log" in job.artifacts
    assert job.simulation.cycles
    assert job.utilization
    assert run_job(open_instance(tmp_path), **PROBE, seeds=1).status == "succeeded"

    # Seed 1 is cached by now, and seed 2 runs out of time.
    partly = run_job(open_instance(tmp_path, route_timeout_s=0.2), **PROBE, seeds=2)
    assert partly.status == "succeeded"
    assert [seed.fmax_mhz is None for seed in partly.timing.seeds] == [False, True]
    assert partly.warnings[0].startswith("Seed 2 is left out")


def test_a_stage_past_its_memory_limit_fails(instance, tmp_path):
    """The core has no model, which would pass the limit as early as the submission."""
    job = run_job(small_core(instance, tmp_path / "core", "assign y = x + 7;", memory_limit_mb=1), **CORE)
    assert job.failure.kind == "tool_error"
    assert "PKBENCH_MEMORY_LIMIT_MB" in job.failure.message


def test_a_missing_native_nextpnr_is_named(tmp_path):
    job = run_job(open_instance(tmp_path, nextpnr_ecp5=tmp_path / "absent"), **PROBE)
    assert job.failure.kind == "tool_error"
    assert "absent does not run" in job.failure.message


@pytest.mark.parametrize(
    ("script", "reason"), [("sleep 600 & echo $!; wait", "time"), ("sleep 600 & echo $!", "exited")]
)
def test_a_tools_children_end_with_it(tmp_path, script, reason):
    with (tmp_path / "log").open("wb") as log:
        limits = {"deadline": time.monotonic() + 2, "memory_limit_mb": 1000, "stop": threading.Event()}
        ending = run_tool(["/bin/sh", "-c", script], folder=tmp_path, env={"PATH": "/bin:/usr/bin"}, log=log, **limits)
    child = int((tmp_path / "log").read_text())
    assert ending.reason == reason
    wait_for(lambda: not living(process for process in psutil.process_iter() if process.pid == child), 10)


def test_a_tool_dies_with_an_owner_that_is_killed():
    code = (
        "from pkbench_core.processes.group import *\nwith process_group(['/bin/sleep', '600'], env={}) as p: p.wait()"
    )
    with subprocess.Popen([sys.executable, "-c", code]) as owner:
        wait_for(lambda: any(process.name() == "sleep" for process in descendants(owner.pid)))
        children = descendants(owner.pid)
        owner.kill()
    wait_for(lambda: not living(children), 10)
