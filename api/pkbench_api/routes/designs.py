"""Uploading a design's folder, and fetching it again."""

import asyncio
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from pkbench_api.access import require_upload
from pkbench_api.body import FILE_BODY, read_body
from pkbench_api.dependencies import TheCaller, TheInstance
from pkbench_api.errors import documented, not_found
from pkbench_core.uploads.archives import MAX_ARCHIVE_BYTES, read_archive, write_zip
from pkbench_core.uploads.store import NoSuchUploadError, UploadedDesign

router = APIRouter(prefix="/designs", tags=["designs"], responses=documented(422))

_STORED: dict[str, Any] = {"model": UploadedDesign, "content": {"text/plain": {"schema": {"type": "string"}}}}
_ZIP: dict[str, Any] = {"content": {"application/zip": {}}}
_MISSING = "upload, or it has been pruned; send it again"
_room = asyncio.Semaphore(2)
"""An upload is held in memory while it is packed or unpacked."""


@router.post("", status_code=201, openapi_extra=FILE_BODY, responses={201: _STORED, **documented(413)})
async def upload_design(
    request: Request,
    instance: TheInstance,
    caller: TheCaller,
    kind: Annotated[Literal["json", "text"], Query(alias="format", description="`text` is the digest alone.")] = "json",
) -> Response:
    """Checks and stores a design's folder. The body is a zip, tar or tar.gz file. It needs the scope `upload`."""
    await run_in_threadpool(require_upload, caller)
    data = await read_body(request, MAX_ARCHIVE_BYTES, "upload")
    async with _room:
        design = await run_in_threadpool(lambda: instance.uploads.add(read_archive(data)))
    headers = {"Location": f"/api/v1/designs/{design.upload}"}
    if kind == "text":
        return Response(f"{design.upload}\n", 201, headers, "text/plain")
    return Response(design.model_dump_json(), 201, headers, "application/json")


@router.get("/{digest}", responses=documented(404))
async def get_design(digest: str, instance: TheInstance) -> UploadedDesign:
    try:
        async with _room:
            return await run_in_threadpool(instance.uploads.describe, digest)
    except NoSuchUploadError:
        raise not_found(_MISSING) from None


@router.get("/{digest}/archive", response_class=Response, responses={200: _ZIP, **documented(404)})
async def download_design(digest: str, instance: TheInstance) -> Response:
    """Its files as a zip file, which has the same digest if it is uploaded."""
    try:
        async with _room:
            content = await run_in_threadpool(lambda: write_zip(instance.uploads.files(digest)))
    except NoSuchUploadError:
        raise not_found(_MISSING) from None
    headers = {"Content-Disposition": f'attachment; filename="design-{digest[:12]}.zip"'}
    return Response(content, media_type="application/zip", headers=headers)
