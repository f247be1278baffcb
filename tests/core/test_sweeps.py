import time

import pytest

from pkbench_core.errors import BadRequestError, TooLargeError
from pkbench_core.jobs.record import Outcome
from pkbench_core.jobs.request import JobRequest
from pkbench_core.ranking.records import PointQuery
from pkbench_core.records.failure import Failure
from pkbench_core.records.simulation import Simulation
from pkbench_core.sweep.expansion import expand
from pkbench_core.sweep.records import SweepRequest
from tests.support.instances import PROBE

PMI = {"scheme": "pmi-plus", "operation": "encrypt", "set": "n20"}
PASSED = Outcome(simulation=Simulation(workload="model", cases=1, passed=1))


def expanded(instance, **request):
    return expand(SweepRequest(**request), instance.catalogue, instance.artifacts)


def finish(instance, job_id, outcome=PASSED):
    [stage_id] = instance.queue.ready(job_id)
    instance.queue.finish(instance.queue.claim(stage_id), outcome, "")


@pytest.mark.parametrize(
    ("given", "values"),
    [
        (7, [7]),
        ([3, "0x10", "1..2"], [3, 16, 1, 2]),
        (" 4, 2,4,", [4, 2]),
        ("1 .. 9 : 4", [1, 5, 9]),
        ("1..20*2", [1, 2, 4, 8, 16]),
        ("ALL", list(range(1, 201))),
    ],
)
def test_lists_and_ranges(instance, given, values):
    jobs = expanded(instance, **PROBE, parameters={"wait": given}).jobs
    assert [spec.parameters["wait"] for spec, _ in jobs] == values


def test_a_knob_applies_to_the_architectures_that_have_it(instance):
    jobs = expanded(instance, **PMI, architecture="all", parameters={"columns": [4, 8], "group": "1..2"}).jobs
    found = [(spec.architecture, spec.parameters["columns"], spec.parameters.get("group")) for spec, _ in jobs]
    assert found == [("paper", 4, None), ("paper", 8, None), *(("fast", c, g) for c in (4, 8) for g in (1, 2))]


def test_impossible_combinations_are_skipped_with_their_reason(instance):
    expansion = expanded(instance, **PROBE, device="ecp5-25f,ice40-hx8k", speed_grade=6, target_mhz="50,62.5")
    assert [(spec.device, spec.target_mhz) for spec, _ in expansion.jobs] == [("ecp5-25f", 50), ("ecp5-25f", 62.5)]
    assert expansion.skipped[0].choice == {"device": "ice40-hx8k", "target_mhz": 50}
    assert all("not a grade of ice40-hx8k" in each.reason for each in expansion.skipped)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"device": "ecp5-25f,ecp5-99f"}, "device: unknown name 'ecp5-99f'"),
        ({"parameters": {"wiat": "1..2"}}, "parameters: unknown name 'wiat'"),
        ({"parameters": {"wait": "9..1"}}, "parameters.wait: the range '9..1' must rise"),
        ({"parameters": {"wait": "0..9*2"}}, "must rise"),
        ({"parameters": {"wait": "1..9:0"}}, "must rise"),
        ({"parameters": {"wait": "1-9"}}, "parameters.wait: '1-9' is not a whole number"),
        ({"parameters": {"wait": "300,400"}}, "parameters.wait: out of range"),
        ({"seeds": ","}, "seeds: lists no value"),
    ],
)
def test_mistakes_are_refused(instance, request_, message):
    with pytest.raises(BadRequestError, match=message):
        expanded(instance, **PROBE, **request_)


@pytest.mark.parametrize("parameters", [{"wait": f"1..{10**30}"}, {"wait": "all", "fault": "all"}, {"depth": "all"}])
def test_too_many_combinations_are_refused_quickly(instance, parameters):
    started = time.monotonic()
    with pytest.raises(TooLargeError, match="at most 500"):
        expanded(instance, **PROBE, parameters=parameters)
    assert time.monotonic() - started < 10


def test_only_verdicts_count_as_cached_and_only_the_latest_is_explored(instance):
    def run(wait, outcome):
        job = instance.submit(JobRequest(**PROBE, until="simulate", parameters={"wait": wait}, labels={"n": str(wait)}))
        finish(instance, job.id, outcome)
        return job.id

    run(1, PASSED)
    latest = [
        run(1, PASSED),
        run(2, Outcome(failure=Failure(kind="wrong_result", message=""))),
        run(3, Outcome(failure=Failure(kind="tool_error", message=""))),
    ]
    plan = instance.plan_sweep(SweepRequest(**PROBE, until="simulate", parameters={"wait": "1..4"}))
    assert (plan.jobs, plan.cached) == (4, 2)
    assert [point.id for point in instance.points.page(PointQuery(order="asc")).points] == latest
    assert [point.id for point in instance.points.page(PointQuery(parameter=["wait=2"])).points] == latest[1:2]


def test_cancelling_keeps_what_has_finished(instance):
    sweep = instance.submit_sweep(SweepRequest(**PROBE, until="simulate", parameters={"wait": "1..3"}))
    finish(instance, instance.points.page(PointQuery(sweep=sweep.id)).points[0].id)
    assert instance.sweeps.get(sweep.id).status == "running"
    instance.sweeps.cancel(sweep.id)
    after = instance.sweeps.get(sweep.id)
    assert (after.status, after.counts) == ("cancelled", {"succeeded": 1, "cancelled": 2})
    assert instance.queue.take_unsent() == []
