"""The regression gate, and the history of results."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from pkbench_api import pages, submissions
from pkbench_api.addresses import TheBaseUrl
from pkbench_api.answers import Writer, in_turn, more_rows_than, paged
from pkbench_api.dependencies import TheBroker, TheCaller, TheGate, TheInstance, TheSender, TheWatcher, Wait
from pkbench_api.errors import documented
from pkbench_api.json_body import Body, submitted
from pkbench_core.gate.records import Gate, GateRequest
from pkbench_core.gate.reports import MEDIA_TYPES, Format, report
from pkbench_core.jobs.request import Digest, LabelFilter
from pkbench_core.trend.records import Trend, TrendQuery

router = APIRouter(tags=["gates"], responses=documented(422))

_Format = Annotated[Format, Query(alias="format")]
_ANSWER: dict[str, Any] = {
    "model": Gate,
    "description": "The gate, as JSON or as a report.",
    "content": {media: {"schema": {"type": "string"}} for kind, media in MEDIA_TYPES.items() if kind != "json"},
    "headers": {"Pkbench-Verdict": {"description": "Or `running`.", "schema": {"type": "string"}}},
}


async def _answer(gate: Gate, kind: Format, status: int = 200) -> Response:
    headers = {"Pkbench-Verdict": gate.verdict or "running", "Location": f"/api/v1/gates/{gate.id}"}
    return Response(await run_in_threadpool(report, gate, kind), status, headers, MEDIA_TYPES[kind])


@router.post("/gates", responses={200: _ANSWER, 202: _ANSWER, **documented(413)})
async def submit_gate(
    body: Annotated[Body[GateRequest], submitted(GateRequest, ("json", "toml"))],
    instance: TheInstance,
    broker: TheBroker,
    watcher: TheWatcher,
    sender: TheSender,
    caller: TheCaller,
    baseline: Annotated[list[LabelFilter], Query(default_factory=list, description="NAME=VALUE: `baseline.labels`.")],
    label: Annotated[list[LabelFilter], Query(default_factory=list, description="NAME=VALUE, added to `labels`.")],
    wait: Wait = 0,
    kind: _Format = "json",
    upload: Annotated[Digest | None, Query(description="Every job of this upload's scheme measures it.")] = None,
    base_url: TheBaseUrl = None,
) -> Response:
    """Runs a suite and judges it: 200 with a verdict, or 202 without.

    With `Content-Type: application/toml` the body is a suite file.
    """
    asked = (caller, sender.key, label, baseline, upload)
    gate = await run_in_threadpool(lambda: body.carry_out(submissions.gate, *asked))
    await body.release()
    await run_in_threadpool(broker.dispatch)
    gate = await watcher.finished(gate, instance.gates.refresh, wait)
    return await _answer(gate.served_at(base_url), kind, 200 if gate.verdict else 202)


@router.get("/gates/{id}", responses={200: _ANSWER, **documented(404)})
async def get_gate(
    gate: TheGate,
    instance: TheInstance,
    watcher: TheWatcher,
    wait: Wait = 0,
    kind: _Format = "json",
    base_url: TheBaseUrl = None,
) -> Response:
    gate = await watcher.finished(gate, instance.gates.refresh, wait)
    return await _answer(gate.served_at(base_url), kind)


@router.post("/gates/{id}/cancel", responses=documented(404))
def cancel_gate(gate: TheGate, instance: TheInstance, base_url: TheBaseUrl = None) -> Gate:
    """Cancels the jobs that have not finished, which makes them inconclusive."""
    instance.gates.cancel(gate)
    return instance.gates.refresh(gate).served_at(base_url)


@router.get("/history", response_model=Trend)
def get_history(
    query: Annotated[TrendQuery, Query()],
    instance: TheInstance,
    writer: Annotated[Writer | None, in_turn(more_rows_than(200))] = None,
) -> Trend | Response:
    """Labelled results, from the oldest commit to the newest."""
    return paged(pages.history, instance, query, writer)
