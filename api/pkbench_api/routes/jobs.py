"""Submitting, following and cancelling jobs."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import PurePath
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse, StreamingResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent

from pkbench_api.access import NOBODY, require_upload
from pkbench_api.body import JsonRoute
from pkbench_api.dependencies import TheBroker, TheCaller, TheInstance, TheJob, TheSender, TheWatcher, Wait
from pkbench_api.errors import RevokedError, documented, not_found
from pkbench_core.files.blobs import Folder
from pkbench_core.instance import Instance
from pkbench_core.jobs.bundle import make_bundle
from pkbench_core.jobs.gate_mark import Verdict
from pkbench_core.jobs.record import FINISHED, Job, JobPage, JobStatus
from pkbench_core.jobs.request import JobRequest, LabelFilter, Search, labels_of
from pkbench_core.store.database import AWAY
from pkbench_core.studies.design_notes import DesignNotes, design_notes

CANCEL_S = 5
_MEDIA_TYPES = {".json": "application/json", ".bin": "application/octet-stream", ".elf": "application/octet-stream"}
_FILES: dict[int | str, dict[str, Any]] = {
    200: {"content": {media: {} for media in (*_MEDIA_TYPES.values(), "text/plain")}}
}

router = APIRouter(prefix="/jobs", tags=["jobs"], route_class=JsonRoute, responses=documented(422))


@router.post("", status_code=202, responses=documented(413))
def submit_job(
    request: JobRequest,
    instance: TheInstance,
    broker: TheBroker,
    sender: TheSender,
    response: Response,
    caller: TheCaller = NOBODY,
) -> Job:
    """Checks the request against the scheme's manifest and queues it. A repeated job may be finished at once."""
    if request.upload:
        require_upload(caller)
    job = sender.once(request, lambda admission: instance.submit(request, admission=admission), instance.jobs.get)
    if job.status not in FINISHED:
        broker.dispatch()
    response.headers["Location"] = f"/api/v1/jobs/{job.id}"
    return job


@router.get("")
def list_jobs(
    instance: TheInstance,
    label: Annotated[list[LabelFilter], Query(default_factory=list, max_length=32, description="NAME=VALUE.")],
    status: JobStatus | None = None,
    scheme: Annotated[str | None, Query(pattern=r"^[a-z0-9_-]*$")] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    search: Search = "",
    verdict: Annotated[Verdict | None, Query(description="The job's own, in its gate.")] = None,
) -> JobPage:
    """The newest first."""
    return instance.jobs.page(
        status=status,
        scheme=scheme,
        limit=limit,
        offset=offset,
        labels=labels_of(label),
        search=search,
        verdict=verdict,
    )


@router.get("/{id}", responses=documented(404))
async def get_job(job: TheJob, instance: TheInstance, watcher: TheWatcher, wait: Wait = 0) -> Job:
    return await watcher.finished(job, instance.jobs.refresh, wait)


@router.get("/{id}/notes", responses=documented(404))
def get_notes(job: TheJob, instance: TheInstance) -> DesignNotes:
    """What the manifest says about the job's core: what the host prepares, and the timing of pipelined steps."""
    return design_notes(job, instance.catalogue)


@router.get("/{id}/events", response_class=EventSourceResponse, responses=documented(404))
async def follow_job(job: TheJob, instance: TheInstance, watcher: TheWatcher) -> AsyncIterator[ServerSentEvent]:
    """Server-sent events, until the job has finished or the caller's token is revoked.

    `job` carries the whole job, at once and on every change; it is also the last event.
    `log` carries `{"stage", "text"}`: the end of that stage's log, which replaces the text sent before.
    """
    sent_job = None
    sent_tails: dict[str, str] = {}
    async with contextlib.aclosing(watcher.changes([job.id])) as changes:
        while True:
            with contextlib.suppress(*AWAY):
                job, tails = await asyncio.to_thread(_with_logs, instance, job)
                for stage, text in tails.items():
                    if text != sent_tails.get(stage):
                        yield ServerSentEvent(event="log", data={"stage": stage, "text": text})
                if job != sent_job:
                    yield ServerSentEvent(event="job", data=job)
                if job.status in FINISHED:
                    return
                sent_job, sent_tails = job, tails
            try:
                await anext(changes)
            except RevokedError:
                return


def _with_logs(instance: Instance, job: Job) -> tuple[Job, dict[str, str]]:
    return instance.jobs.refresh(job), instance.jobs.log_tails(job.id)


@router.post("/{id}/cancel", responses=documented(404))
async def cancel_job(job: TheJob, instance: TheInstance, watcher: TheWatcher) -> Job:
    """Waits up to 5 seconds for the job's tools to be killed. A job that has finished stays as it is."""
    await asyncio.to_thread(instance.jobs.cancel, job.id)
    return await watcher.finished(await asyncio.to_thread(instance.jobs.refresh, job), instance.jobs.refresh, CANCEL_S)


@router.get(
    "/{id}/bundle", response_class=Response, responses={200: {"content": {"application/zip": {}}}} | documented(404)
)
def get_bundle(job: TheJob, instance: TheInstance) -> Response:
    """A zip file with the job's sources and vectors, and a script that repeats it with the bare tools."""
    try:
        content = make_bundle(job, instance.artifacts)
    except (KeyError, FileNotFoundError):
        raise not_found("bundle: this job has not kept its sources. Run it again") from None
    headers = {"Content-Disposition": f'attachment; filename="pkbench-{job.id}.zip"'}
    return Response(content, media_type="application/zip", headers=headers)


@router.get("/{id}/artifacts/{name}", response_class=FileResponse, responses=_FILES | documented(404))
def get_artifact(job: TheJob, name: str, instance: TheInstance) -> Response:
    """A log or report that the job's `artifacts` lists."""
    artifact = job.artifacts.get(name)
    if artifact is None:
        raise not_found("artifact")
    if not instance.artifacts.holds(artifact):
        raise not_found("artifact any more: it has been pruned, or was not imported. Run the job again")
    media_type = _MEDIA_TYPES.get(PurePath(name).suffix, "text/plain")
    headers = {"X-Content-Type-Options": "nosniff", "Content-Disposition": f'inline; filename="{quote(name)}"'}
    if isinstance(instance.artifacts.blobs, Folder):
        return FileResponse(instance.artifacts.path(artifact.sha256), media_type=media_type, headers=headers)
    headers["Content-Length"] = str(artifact.size)
    return StreamingResponse(instance.artifacts.chunks(artifact.sha256), media_type=media_type, headers=headers)
