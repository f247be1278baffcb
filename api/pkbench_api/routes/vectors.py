"""Uploading a vector file as it is."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from pkbench_api.access import NOBODY, require_upload
from pkbench_api.body import FILE_BODY, read_body
from pkbench_api.dependencies import TheCaller, TheInstance
from pkbench_api.errors import documented
from pkbench_core.base_models import Record
from pkbench_core.errors import validated
from pkbench_core.jobs.request import Digest, JobRequest, LabelFilter, labels_of
from pkbench_core.jobs.resolve import resolve
from pkbench_core.vectors.sources import as_given

router = APIRouter(tags=["jobs"], responses=documented(413, 422))


class Upload(Record):
    """Valid as a job's request."""

    scheme: str
    operation: str
    set: str
    parameters: dict[str, int]
    vectors: str = Field(description="The hash by which requests and suites name the file.")
    upload: str | None = Field(default=None, exclude_if=lambda given: given is None)


@router.post("/vectors", status_code=201, openapi_extra=FILE_BODY)
async def upload_vectors(
    request: Request,
    instance: TheInstance,
    scheme: str,
    operation: str,
    parameter: Annotated[list[LabelFilter], Query(default_factory=list, description="NAME=VALUE.")],
    set_name: Annotated[str | None, Query(alias="set")] = None,
    upload: Annotated[Digest | None, Query(description="Take the scheme from this uploaded design.")] = None,
    caller: TheCaller = NOBODY,
) -> Upload:
    """Checks and stores a JSON or `.rsp` file, whose bytes are the body."""
    data = await read_body(request)

    def store() -> Upload:
        if upload:
            require_upload(caller)
        names = {"scheme": scheme, "operation": operation, "upload": upload}
        job = names | {"set": set_name, "parameters": labels_of(parameter), "vectors": as_given(data)}
        with instance.uploads.naming_as_sent():
            spec, design = resolve(validated(JobRequest, job), instance.catalogue, instance.artifacts)
        found = {"set": spec.set, "parameters": design.mathematical_parameters, "vectors": spec.vectors}
        return Upload.model_validate(names | found)

    return await run_in_threadpool(store)
