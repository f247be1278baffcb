"""Sweeps, and the results of all jobs as rows."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from pkbench_api import pages, submissions
from pkbench_api.answers import Writer, file_response, in_turn, more_rows_than, paged
from pkbench_api.dependencies import TheBroker, TheCaller, TheInstance, TheSender, TheSweep
from pkbench_api.errors import documented
from pkbench_api.json_body import Body, submitted
from pkbench_core.ranking.records import PointPage, PointQuery
from pkbench_core.sweep.records import Sweep, SweepPage, SweepPlan, SweepRequest

router = APIRouter(tags=["sweeps"], responses=documented(422))

_SweepBody = Annotated[Body[SweepRequest], submitted(SweepRequest)]


@router.get("/results", response_model=PointPage)
def list_results(
    query: Annotated[PointQuery, Query()],
    instance: TheInstance,
    writer: Annotated[Writer | None, in_turn(lambda query: len(query.getlist("front")) > 2)] = None,
) -> PointPage | Response:
    """A row for each job, with its headline figures. Failures are results too.

    `contests` says which of them compete, and with `front`, which of those no other beats.
    """
    return paged(pages.results, instance, query, writer)


@router.post("/sweeps/preview", responses=documented(413))
def preview_sweep(body: _SweepBody, caller: TheCaller) -> SweepPlan:
    """What submitting it would do. Nothing is queued."""
    return body.carry_out(submissions.preview, caller)


@router.post("/sweeps", status_code=202, responses=documented(413))
def submit_sweep(
    body: _SweepBody,
    broker: TheBroker,
    sender: TheSender,
    caller: TheCaller,
    response: Response,
) -> Sweep:
    """Queues a job for each possible combination, behind any single job. `/results?sweep=ID` lists them."""
    sweep = body.carry_out(submissions.sweep, caller, sender.key)
    broker.dispatch()
    response.headers["Location"] = f"/api/v1/sweeps/{sweep.id}"
    return sweep


@router.get("/sweeps", response_model=SweepPage)
def list_sweeps(
    instance: TheInstance,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    writer: Annotated[Writer | None, in_turn(more_rows_than(50))] = None,
) -> SweepPage | Response:
    """The newest first."""
    if writer is None:
        return instance.sweeps.page(limit=limit, offset=offset)
    return file_response(writer.written(pages.write_sweeps, limit, offset), "application/json")


@router.get("/sweeps/{id}", responses=documented(404))
def get_sweep(sweep: TheSweep) -> Sweep:
    return sweep


@router.post("/sweeps/{id}/cancel", responses=documented(404))
def cancel_sweep(sweep: TheSweep, instance: TheInstance) -> Sweep:
    """Cancels the jobs that have not finished. It stays `running` until their tools have been killed."""
    instance.sweeps.cancel(sweep.id)
    return instance.sweeps.get(sweep.id) or sweep
