"""Searches for the best core within limits."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from pkbench_api import submissions
from pkbench_api.answers import in_turn
from pkbench_api.dependencies import TheBroker, TheCaller, TheInstance, TheSearch, TheSender
from pkbench_api.errors import documented
from pkbench_api.json_body import Body, submitted
from pkbench_core.search.records import Search, SearchPage, SearchRequest

router = APIRouter(tags=["searches"], responses=documented(422))


@router.post("/searches", status_code=202, responses=documented(413))
def submit_search(
    body: Annotated[Body[SearchRequest], submitted(SearchRequest)],
    broker: TheBroker,
    sender: TheSender,
    caller: TheCaller,
    response: Response,
) -> Search:
    """Queues its first jobs; the server adds the others as those finish. `/results?sweep=ID` lists them all."""
    search = body.carry_out(submissions.search, caller, sender.key)
    broker.dispatch()
    response.headers["Location"] = f"/api/v1/searches/{search.id}"
    return search


@router.get("/searches", dependencies=[in_turn()])
def list_searches(
    instance: TheInstance,
    limit: Annotated[int, Query(ge=1, le=50)] = 50,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> SearchPage:
    """The newest first, without their findings."""
    return instance.searches.page(limit=limit, offset=offset)


@router.get("/searches/{id}", responses=documented(404))
def get_search(search: TheSearch) -> Search:
    return search


@router.post("/searches/{id}/cancel", responses=documented(404))
def cancel_search(search: TheSearch, instance: TheInstance) -> Search:
    """It stays `running` until its tools have been killed. One that has ended stays as it is."""
    instance.searches.cancel(search.id)
    return instance.searches.get(search.id) or search
