"""A typed client of the REST API."""

import contextlib
import time
from collections.abc import Generator
from typing import TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from pkbench_core.errors import BadRequestError, Error, quote
from pkbench_core.points import PointPage, PointQuery
from pkbench_core.results import Health, Job
from pkbench_core.spec import JobRequest
from pkbench_core.sweeps import Sweep, SweepPlan, SweepRequest

POLL_S = 0.3
PATIENCE_S = 60
"""How long a job is waited for while the server is away, or has no worker."""

M = TypeVar("M", bound=BaseModel)
W = TypeVar("W", Job, Sweep)
_OPEN = ("queued", "running")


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
        yield from self._follow(self.submit(request), "job")

    def results(self, query: PointQuery) -> PointPage:
        search = httpx.QueryParams(query.model_dump(exclude_defaults=True))
        return self._call(PointPage, "GET", f"/results?{search}")

    def plan_sweep(self, request: SweepRequest) -> SweepPlan:
        return self._call(SweepPlan, "POST", "/sweeps/preview", request.model_dump(exclude_none=True))

    def run_sweep(self, request: SweepRequest) -> Generator[Sweep, None, None]:
        """As ``run``, for a sweep."""
        yield from self._follow(self._call(Sweep, "POST", "/sweeps", request.model_dump(exclude_none=True)), "sweep")

    def _follow(self, work: W, noun: str) -> Generator[W, None, None]:
        path, well_at = f"/{noun}s/{work.id}", time.monotonic()
        try:
            while work.status in _OPEN:
                yield work
                time.sleep(POLL_S)
                try:
                    work = self._call(type(work), "GET", path)
                    if work.status in _OPEN and self.health().status != "ok":
                        raise ServerError(f"No worker is alive at {self._url}; {noun} {work.id} stays in its queue.")
                    well_at = time.monotonic()
                except ServerError:
                    if time.monotonic() - well_at > self._patience_s:
                        raise
        except (GeneratorExit, KeyboardInterrupt):
            with contextlib.suppress(ServerError):
                self._call(type(work), "POST", f"{path}/cancel")
            raise
        yield work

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
