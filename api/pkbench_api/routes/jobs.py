"""Submitting, following and cancelling jobs."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent

from pkbench_api.body import JsonRoute
from pkbench_api.dependencies import TheBroker, TheInstance, TheJob
from pkbench_api.errors import documented, not_found
from pkbench_core.bundle import make_bundle
from pkbench_core.results import FINISHED, Job, JobPage, JobStatus
from pkbench_core.spec import JobRequest

POLL_S = 0.25
CANCEL_POLLS = 20
_MEDIA_TYPES = {".json": "application/json", ".bin": "application/octet-stream", ".elf": "application/octet-stream"}

router = APIRouter(prefix="/jobs", tags=["jobs"], route_class=JsonRoute, responses=documented(422))


@router.post("", status_code=202, responses=documented(413))
def submit_job(request: JobRequest, instance: TheInstance, broker: TheBroker, response: Response) -> Job:
    """Checks the request against the scheme's manifest and queues it."""
    job = instance.submit(request)
    broker.dispatch()
    response.headers["Location"] = f"/api/v1/jobs/{job.id}"
    return job


@router.get("")
def list_jobs(
    instance: TheInstance,
    status: JobStatus | None = None,
    scheme: Annotated[str | None, Query(pattern=r"^[a-z0-9_-]*$")] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> JobPage:
    """The newest first."""
    return instance.jobs.page(status=status, scheme=scheme, limit=limit, offset=offset)


@router.get("/{id}", responses=documented(404))
def get_job(job: TheJob) -> Job:
    return job


@router.get("/{id}/events", response_class=EventSourceResponse, responses=documented(404))
async def follow_job(job: TheJob, instance: TheInstance) -> AsyncIterator[ServerSentEvent]:
    """Server-sent events, until the job has finished.

    `job` carries the whole job, at once and on every change; it is also the last event.
    `log` carries `{"stage", "text"}`: the end of that stage's log, which replaces the text sent before.
    """
    sent_job = None
    sent_tails: dict[str, str] = {}
    while True:
        tails = await asyncio.to_thread(instance.jobs.log_tails, job.id)
        for stage, text in tails.items():
            if text != sent_tails.get(stage):
                yield ServerSentEvent(event="log", data={"stage": stage, "text": text})
        if job != sent_job:
            yield ServerSentEvent(event="job", data=job)
        if job.status in FINISHED:
            return
        sent_job, sent_tails = job, tails
        await asyncio.sleep(POLL_S)
        job = await asyncio.to_thread(instance.jobs.refresh, job)


@router.post("/{id}/cancel", responses=documented(404))
async def cancel_job(job: TheJob, instance: TheInstance) -> Job:
    """Waits up to 5 seconds for the job's tools to be killed. A job that has finished stays as it is."""
    await asyncio.to_thread(instance.jobs.cancel, job.id)
    for _ in range(CANCEL_POLLS):
        job = await asyncio.to_thread(instance.jobs.refresh, job)
        if job.status in FINISHED:
            break
        await asyncio.sleep(POLL_S)
    return job


@router.get("/{id}/bundle", response_class=Response, responses=documented(404))
def get_bundle(job: TheJob, instance: TheInstance) -> Response:
    """A zip file with the job's sources and vectors, and a script that repeats it with the bare tools."""
    try:
        content = make_bundle(job, instance.artifacts)
    except (KeyError, OSError):
        raise not_found("bundle: this job has not kept its sources. Run it again") from None
    headers = {"Content-Disposition": f'attachment; filename="pkbench-{job.id}.zip"'}
    return Response(content, media_type="application/zip", headers=headers)


@router.get("/{id}/artifacts/{name}", response_class=FileResponse, responses=documented(404))
def get_artifact(job: TheJob, name: str, instance: TheInstance) -> FileResponse:
    """A log or report that the job's `artifacts` lists."""
    path = instance.artifacts.path(job.artifacts[name].sha256) if name in job.artifacts else None
    if path is None or not path.is_file():
        raise not_found("artifact")
    media_type = _MEDIA_TYPES.get(PurePath(name).suffix, "text/plain")
    headers = {"X-Content-Type-Options": "nosniff"}
    return FileResponse(path, media_type=media_type, filename=name, content_disposition_type="inline", headers=headers)
