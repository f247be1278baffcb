"""Uploading a vector file as it is."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from pkbench_api.body import read_body
from pkbench_api.dependencies import TheInstance
from pkbench_api.errors import documented
from pkbench_core.base_models import Record
from pkbench_core.errors import validated
from pkbench_core.jobs.request import JobRequest, LabelFilter, labels_of
from pkbench_core.jobs.resolve import resolve
from pkbench_core.vectors.sources import as_given

router = APIRouter(tags=["jobs"], responses=documented(413, 422))

_FILE = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class Upload(Record):
    """Valid as a job's request."""

    scheme: str
    operation: str
    set: str
    parameters: dict[str, int]
    vectors: str = Field(description="The hash by which requests and suites name the file.")


@router.post("/vectors", status_code=201, openapi_extra={"requestBody": _FILE})
async def upload_vectors(
    request: Request,
    instance: TheInstance,
    scheme: str,
    operation: str,
    parameter: Annotated[list[LabelFilter], Query(default_factory=list, description="NAME=VALUE.")],
    set_name: Annotated[str | None, Query(alias="set")] = None,
) -> Upload:
    """Checks and stores a JSON or `.rsp` file, whose bytes are the body."""
    data = await read_body(request)

    def store() -> Upload:
        names = {"scheme": scheme, "operation": operation}
        job = names | {"set": set_name, "parameters": labels_of(parameter), "vectors": as_given(data)}
        spec, design = resolve(validated(JobRequest, job), instance.catalogue, instance.artifacts)
        return Upload(**names, set=spec.set, parameters=design.mathematical_parameters, vectors=str(spec.vectors))

    return await run_in_threadpool(store)
