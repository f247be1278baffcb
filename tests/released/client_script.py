"""A user's program, written against commit 0651dd0. It must never be edited to suit a later release."""

import sys

from pkbench_cli.client import Client
from pkbench_core.gate.records import Gate, GateRequest, SuiteJob
from pkbench_core.history import History, HistoryQuery
from pkbench_core.points import PointPage, PointQuery
from pkbench_core.results import FINISHED, Health, Job
from pkbench_core.spec import JobRequest, StageKind
from pkbench_core.sweeps import SweepPlan, SweepRequest

until: StageKind = "simulate"
with Client(sys.argv[1]) as client:
    health: Health = client.health()
    request = JobRequest(scheme="probe", operation="add", until=until, cases=3, labels={"script": "released"})
    job: Job = client.wait(client.submit(request))
    assert job.status in FINISHED
    assert job.simulation is not None
    assert job.simulation.cycles is not None
    kinds: list[StageKind] = [stage.kind for stage in job.stages]
    page: PointPage = client.results(PointQuery(scheme="probe", limit=1))
    history: History = client.history(HistoryQuery(over="script"))
    plan: SweepPlan = client.plan_sweep(SweepRequest(scheme="probe", operation="add", until=until, cases="3,4"))
    suite = [SuiteJob(scheme="probe", operation="add", until=until, cases=3, max={"cycles": 10})]
    gate: Gate = list(client.run_gate(GateRequest(jobs=suite)))[-1]
print(health.status, job.simulation.cycles.max, *kinds, len(page.points), len(history.points), plan.jobs, gate.verdict)
