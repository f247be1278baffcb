"""Runs a job in this process, with the same stages, leases and cache as the service, and no broker."""

import time
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from pkbench_core.instance import Instance
from pkbench_core.results import FINISHED, Job
from pkbench_core.spec import JobRequest
from pkbench_worker.executor import execute
from pkbench_worker.flow.conda import Progress
from pkbench_worker.flow.toolchain import Toolchain

_POLL_S = 0.5
_RESERVE_S = 120


def run_locally(instance: Instance, request: JobRequest, progress: Progress) -> Generator[Job, None, None]:
    """Yields the job until it has finished. Closing the generator early cancels the job."""
    job = instance.submit(request, reserve_s=_RESERVE_S)
    running: dict[int, Future[bool]] = {}
    with ThreadPoolExecutor(instance.settings.concurrency) as pool:
        try:
            Toolchain.ensure(instance.settings, progress)
            while job.status not in FINISHED:
                yield job
                instance.jobs.reserve(job.id, _RESERVE_S)
                instance.queue.reap()
                for stage_id in [stage_id for stage_id, future in running.items() if future.done()]:
                    running.pop(stage_id).result()
                for stage_id in instance.queue.ready(job.id):
                    if stage_id not in running:
                        running[stage_id] = pool.submit(execute, instance, stage_id)
                if running:
                    wait(running.values(), _POLL_S, FIRST_COMPLETED)
                else:
                    time.sleep(_POLL_S)
                job = instance.jobs.refresh(job)
        finally:
            instance.jobs.cancel(job.id)
    yield job
