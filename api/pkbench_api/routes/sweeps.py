"""Sweeps, and the results of all jobs as rows."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from pkbench_api.access import NOBODY, require_upload
from pkbench_api.body import JsonRoute
from pkbench_api.dependencies import TheBroker, TheCaller, TheInstance, TheSender, TheSweep
from pkbench_api.errors import documented
from pkbench_core.studies.sweeps import Sweep, SweepPage, SweepPlan, SweepRequest
from pkbench_core.studies.table_rows import PointPage, PointQuery

router = APIRouter(tags=["sweeps"], route_class=JsonRoute, responses=documented(422))


@router.get("/results")
def list_results(query: Annotated[PointQuery, Query()], instance: TheInstance) -> PointPage:
    """A row for each job, with its headline figures. Failures are results too.

    `contests` says which of them compete, and with `front`, which of those no other beats.
    """
    return instance.points.page(query)


@router.post("/sweeps/preview", responses=documented(413))
def preview_sweep(request: SweepRequest, instance: TheInstance, caller: TheCaller = NOBODY) -> SweepPlan:
    """What submitting it would do. Nothing is queued."""
    if request.upload:
        require_upload(caller)
    return instance.plan_sweep(request)


@router.post("/sweeps", status_code=202, responses=documented(413))
def submit_sweep(
    request: SweepRequest,
    instance: TheInstance,
    broker: TheBroker,
    sender: TheSender,
    response: Response,
    caller: TheCaller = NOBODY,
) -> Sweep:
    """Queues a job for each possible combination, behind any single job. `/results?sweep=ID` lists them."""
    if request.upload:
        require_upload(caller)
    sweep = sender.once(
        request, lambda admission: instance.submit_sweep(request, admission=admission), instance.sweeps.get
    )
    broker.dispatch()
    response.headers["Location"] = f"/api/v1/sweeps/{sweep.id}"
    return sweep


@router.get("/sweeps")
def list_sweeps(
    instance: TheInstance,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> SweepPage:
    """The newest first."""
    return instance.sweeps.page(limit=limit, offset=offset)


@router.get("/sweeps/{id}", responses=documented(404))
def get_sweep(sweep: TheSweep) -> Sweep:
    return sweep


@router.post("/sweeps/{id}/cancel", responses=documented(404))
def cancel_sweep(sweep: TheSweep, instance: TheInstance) -> Sweep:
    """Cancels the jobs that have not finished. It stays `running` until their tools have been killed."""
    instance.sweeps.cancel(sweep.id)
    return instance.sweeps.get(sweep.id) or sweep
