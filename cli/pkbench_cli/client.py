"""A typed client of the REST API."""

import contextlib
import time
from collections.abc import Generator
from typing import TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from pkbench_core.errors import BadRequestError, Error, quote
from pkbench_core.results import FINISHED, Health, Job
from pkbench_core.spec import JobRequest

POLL_S = 0.3
PATIENCE_S = 60
"""How long a job is waited for while the server is away, or has no worker."""

M = TypeVar("M", bound=BaseModel)


class ServerError(Exception):
    """The server gave no usable answer."""


class Client:
    def __init__(self, url: str, patience_s: float = PATIENCE_S) -> None:
        if not url.lower().startswith(("http://", "https://")):
            raise BadRequestError("server", f"expected a URL such as http://127.0.0.1:8000, found {quote(url)}")
        try:
            self._http = httpx.Client(base_url=f"{url.rstrip('/')}/api/v1", timeout=30)
        except httpx.InvalidURL as error:
            raise BadRequestError("server", str(error)) from error
        self._url = url
        self._patience_s = patience_s

    def submit(self, request: JobRequest) -> Job:
        return self._call(Job, "POST", "/jobs", request.model_dump(exclude_unset=True))

    def job(self, job_id: str) -> Job:
        return self._call(Job, "GET", f"/jobs/{job_id}")

    def cancel(self, job_id: str) -> Job:
        return self._call(Job, "POST", f"/jobs/{job_id}/cancel")

    def health(self) -> Health:
        return self._call(Health, "GET", "/health")

    def run(self, request: JobRequest) -> Generator[Job, None, None]:
        """Submits a job and yields it until it has finished. Closing the generator early cancels the job."""
        job = self.submit(request)
        well_at = time.monotonic()
        try:
            while job.status not in FINISHED:
                yield job
                time.sleep(POLL_S)
                try:
                    job = self.job(job.id)
                    if job.status not in FINISHED and self.health().status != "ok":
                        raise ServerError(f"No worker is alive at {self._url}; job {job.id} stays in its queue.")
                    well_at = time.monotonic()
                except ServerError:
                    if time.monotonic() - well_at > self._patience_s:
                        raise
        except (GeneratorExit, KeyboardInterrupt):
            with contextlib.suppress(ServerError):
                self.cancel(job.id)
            raise
        yield job

    def _call(self, kind: type[M], method: str, path: str, body: object = None) -> M:
        try:
            response = self._http.request(method, path, json=body)
            if response.is_success:
                return kind.model_validate_json(response.content)
            error = Error.model_validate_json(response.content)
        except httpx.HTTPError as failure:
            raise ServerError(f"The server at {self._url} cannot be reached: {failure}") from failure
        except ValidationError as failure:
            raise ServerError(
                f"{self._url} does not answer as pkbench does (status {response.status_code})."
            ) from failure
        if error.problems:
            raise BadRequestError.of(error.problems)
        raise ServerError(f"{self._url} answered {response.status_code}: {error.detail}")
