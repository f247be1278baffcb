"""A synthesis that runs ahead of its simulation, and the helpers of a netlist check, as the queue sees them."""

import pytest

from pkbench_cli.live import show_progress
from pkbench_cli.render import create_console
from pkbench_core.jobs.record import Outcome, StepRecord
from pkbench_core.jobs.request import JobRequest
from pkbench_core.jobs.stages import HELPER, SYNTHESIZE
from pkbench_core.records.failure import Failure
from pkbench_core.records.hardware import NetlistCheck, Usage, Utilization
from pkbench_core.records.simulation import Simulation
from pkbench_core.store.tables import PointRow
from tests.support.instances import PROBE

USAGE = Usage(used=70, available=100)


def step(name):
    return StepRecord(name=name, key=name, cached=False, tools={}, commands=[], seconds=1, peak_memory_mb=1)


PASSED = Outcome(simulation=Simulation(workload="model", cases=1, passed=1), steps=[step("simulate")])
AREA = Outcome(utilization=Utilization(lut4=USAGE, ff=USAGE, bram=USAGE, dsp=USAGE), steps=[step("yosys")])
WRONG = Outcome(failure=Failure(kind="wrong_result", message=""))
TOO_LARGE = AREA.model_copy(update={"failure": Failure(kind="does_not_fit", message="")})


class Simulating:
    """A job whose simulation is under way on a worker, and has offered its synthesis."""

    def __init__(self, instance, slots=2):
        self.instance, self.queue = instance, instance.queue
        instance.workers.beat("worker", concurrency=slots)
        self.id = instance.submit(JobRequest(**PROBE, seeds=1)).id
        self.simulation = self.take()
        self.queue.offer(self.simulation, SYNTHESIZE)

    def take(self):
        [stage_id] = self.queue.take_unsent()
        return self.queue.claim(stage_id)

    @property
    def job(self):
        return self.instance.jobs.get(self.id)

    @property
    def statuses(self):
        return [stage.status for stage in self.job.stages]

    def listed(self, name):
        with self.instance.database.read() as session:
            return getattr(session.get(PointRow, self.id), name)


def test_area_is_held_back_until_the_simulation_has_passed(instance, capsys):
    run = Simulating(instance)
    synthesis = run.take()
    assert not run.queue.warn(synthesis, ["early"])
    run.queue.finish(synthesis, AREA, "")
    assert (run.job.utilization, run.listed("lut4"), run.job.warnings) == (None, None, [])
    assert run.statuses == ["running", "succeeded", "waiting", "waiting"]
    run.queue.finish(run.simulation, PASSED, "")
    assert (run.job.figures.lut4, run.listed("lut4"), run.listed("netlist")) == (70, 70, "pending")
    show_progress([run.job, run.job], instance.jobs.progress, create_console(stderr=True))
    [area] = [line for line in capsys.readouterr().err.splitlines() if "Area" in line]
    assert "LUT4 70" in area
    assert area.endswith("its netlist check is pending")
    assert [each.name for each in run.job.provenance.steps] == ["simulate", "yosys"]

    check, _ = map(run.queue.claim, run.queue.ready(run.id))
    run.queue.finish(check, Outcome(netlist_check=NetlistCheck(passed=True, cases=1, total=1, cycles=9)), "")
    assert (run.job.status, run.listed("netlist")) == ("running", "passed")


@pytest.mark.parametrize("found", [None, AREA, TOO_LARGE])
def test_a_failed_simulation_stops_the_synthesis_and_leaves_nothing_of_it(instance, found):
    run = Simulating(instance)
    synthesis = run.take()
    run.queue.offer(run.simulation, HELPER)
    if found:
        run.queue.finish(synthesis, found, "log")
    run.queue.finish(run.simulation, WRONG, "")
    assert not run.queue.renew(synthesis, "log")
    run.queue.finish(synthesis, AREA, "log")
    assert (run.job.failure.kind, run.job.utilization, run.job.provenance.steps) == ("wrong_result", None, [])
    assert (run.statuses, instance.jobs.log_tails(run.id)) == (["failed", "skipped", "skipped", "skipped"], {})


def test_a_failed_synthesis_waits_for_the_simulations_figures(instance):
    run = Simulating(instance)
    run.queue.offer(run.simulation, HELPER)
    run.queue.finish(run.take(), TOO_LARGE, "")
    assert (run.job.status, run.job.failure) == ("running", None)
    run.queue.finish(run.simulation, PASSED, "")
    assert (run.job.failure.kind, run.job.simulation.passed) == ("does_not_fit", 1)
    assert run.statuses == ["succeeded", "failed", "skipped", "skipped"]


def test_a_job_that_is_cancelled_before_its_verdict_shows_no_area(instance):
    run = Simulating(instance)
    synthesis = run.take()
    run.queue.defer(run.simulation)
    instance.jobs.cancel(run.id)
    run.queue.finish(synthesis, AREA, "")
    assert (run.job.status, run.job.utilization, set(run.statuses)) == ("cancelled", None, {"cancelled"})


def test_spare_work_needs_a_free_slot(instance):
    run = Simulating(instance, slots=1)
    assert run.queue.take_unsent() == run.queue.ready(run.id) == []
    run.queue.finish(run.simulation, PASSED, "")
    assert run.take().type is SYNTHESIZE


def test_spare_work_gives_way_and_comes_back(instance):
    run = Simulating(instance)
    synthesis = run.take()
    instance.submit(JobRequest(**PROBE, until="simulate"))
    other = run.take()
    assert not run.queue.renew(synthesis, "")
    assert (run.queue.take_unsent(), run.job.stages[1].attempts) == ([], 0)
    run.queue.finish(other, PASSED, "")
    assert run.take().stage_id == synthesis.stage_id


def test_a_helper_decides_nothing_and_leaves_no_stage(instance):
    run = Simulating(instance)
    run.queue.offer(run.simulation, HELPER)
    run.queue.finish(run.take(), AREA, "")
    run.queue.finish(run.take(), WRONG, "")
    second = run.take()
    run.queue.finish(run.simulation, PASSED, "")
    check = run.queue.claim(run.queue.ready(run.id)[0])
    passed = NetlistCheck(passed=True, cases=1, cycles=9)
    run.queue.finish(check, Outcome(netlist_check=passed), "")
    assert run.statuses == ["succeeded", "succeeded", "succeeded", "queued"]
    assert not run.queue.renew(second, "")
