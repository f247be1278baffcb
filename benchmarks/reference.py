"""Measures the reference results that pkbench ships: `make reference`, and `make reference-check`.

A job keeps its routes while its netlist is the same. The file is written as results come,
and finished steps are cached, so an interrupted run resumes.
"""

import contextlib
import fnmatch
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event
from typing import Annotated

import typer
from filelock import FileLock

from benchmarks.carry import is_pinned_otherwise, with_earlier_id, with_earlier_routes, with_more_seeds
from benchmarks.results_page import write_pages
from pkbench_cli.common import exit_statuses
from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.instance import Instance
from pkbench_core.jobs import reference
from pkbench_core.jobs.record import Job
from pkbench_core.jobs.request import JobRequest, JobSpec
from pkbench_core.jobs.resolve import resolve
from pkbench_core.jobs.stages import ROUTE, SYNTHESIZE
from pkbench_core.settings import Settings
from pkbench_core.targets.devices import DEVICES
from pkbench_worker.flow.tools.toolchain import toolset
from pkbench_worker.local import run_locally

SLOW_ROUTE_S = 15 * 60
_UNFINISHED = ("not routed", "one seed")

app = typer.Typer(add_completion=False)


def _instance() -> Instance:
    """Its own, so that these jobs do not fill a user's list."""
    return Instance(Settings(home=Settings().home / "reference", database_url=None, designs=None, concurrency=1))


def _title(request: JobRequest | JobSpec) -> str:
    return ".".join(reference.name_of(request))


def _first_route_s(job: Job) -> float:
    return next(step.seconds for step in job.provenance.steps if step.name.startswith(ROUTE.name))


def _is_unfinished(job: Job, request: JobRequest, slow_s: float) -> bool:
    if job.status != "succeeded" or not DEVICES[job.spec.device].has_router:
        return False
    return job.timing is None or (job.spec.seeds < request.seeds and _first_route_s(job) <= slow_s)


def _due(instance: Instance, slow_s: float = SLOW_ROUTE_S) -> list[tuple[JobRequest, str]]:
    """Each job that has no current result, and why."""
    results = {reference.name_of(job.spec): job for job in reference.read()}
    tools, due = toolset(instance.settings), []
    for request in reference.requests(instance.catalogue):
        if (job := results.get(reference.name_of(request))) is None:
            due.append((request, "missing"))
            continue
        so_far = request.model_copy(update={"until": job.spec.until, "seeds": job.spec.seeds})
        spec, design = resolve(so_far, instance.catalogue, instance.artifacts)
        if job.provenance.source_hash != design.source_hash:
            due.append((request, "stale"))
        elif job.spec != spec or not job.provenance.tools.items() <= tools.items() or is_pinned_otherwise(job):
            due.append((request, "other defaults or tools"))
        elif _is_unfinished(job, request, slow_s):
            due.append((request, _UNFINISHED[job.timing is not None]))
    return due


def _run(instance: Instance, request: JobRequest, stop: Event) -> Job:
    with contextlib.closing(run_locally(instance, request, print)) as states:
        for job in states:
            if stop.is_set():
                raise KeyboardInterrupt
            last = job
    return last


def _keep(instance: Instance, job: Job, earlier: Job | None) -> Job:
    """A tool that fails says nothing of the design, but one that runs out of time does."""
    if job.status == "succeeded" or (job.failure and job.failure.kind in ("does_not_fit", "timeout")):
        wanted = set(map(reference.name_of, reference.requests(instance.catalogue)))
        with FileLock(instance.settings.home / "reference.lock"):
            reference.put(with_earlier_id(job, earlier) if earlier else job, wanted)
    return job


def _measure(
    instance: Instance, request: JobRequest, earlier: Job | None, route: bool, slow_s: float, stop: Event
) -> Job:
    """In three passes, each of which is kept: the area, one seed, and the other seeds."""
    job = _run(instance, request.model_copy(update={"until": SYNTHESIZE.kind}), stop)
    job = _keep(instance, with_earlier_routes(job, earlier, instance) if earlier else job, earlier)
    if route and job.timing is None and _is_unfinished(job, request, slow_s):
        job = _keep(instance, _run(instance, request.model_copy(update={"seeds": 1}), stop), earlier)
    if route and _is_unfinished(job, request, slow_s):
        job = _keep(instance, with_more_seeds(job, request.seeds, instance, stop), earlier)
    return job


@app.command()
def measure(
    patterns: Annotated[list[str] | None, typer.Argument(help="Only these, such as 'rsa.*.fast.*'.")] = None,
    route: Annotated[bool, typer.Option(help="Without routes, a first pass gets the cycles and areas.")] = True,
    slow_s: Annotated[float, typer.Option(help="A job whose first route takes longer keeps one seed.")] = SLOW_ROUTE_S,
    again: Annotated[bool, typer.Option(help="Also the current results, as after a change to synthesis.")] = False,
) -> None:
    """Run the jobs that have no current result."""
    instance, stop = _instance(), Event()
    outdated = (job for job, why in _due(instance, slow_s) if route or why not in _UNFINISHED)
    due = {_title(job): job for job in (reference.requests(instance.catalogue) if again else outdated)}
    chosen = dict.fromkeys(title for pattern in patterns or ["*"] for title in fnmatch.filter(due, pattern))
    shipped = {_title(job.spec): job for job in reference.read()}
    with exit_statuses(), ThreadPoolExecutor(Settings().concurrency) as pool:
        running = {
            pool.submit(_measure, instance, due[title], shipped.get(title), route, slow_s, stop): title
            for title in chosen
        }
        try:
            for count, future in enumerate(as_completed(running), 1):
                job = future.result()
                clock = f"{job.timing.fmax_mhz.median} MHz" if job.timing else "synthesized"
                ending = job.failure.message if job.failure else clock
                print(f"{count} of {len(chosen)}: {running[future]}: {ending}", flush=True)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
            write_pages()
    sys.exit(any(_title(request) in chosen for request, _ in _due(instance)))


@app.command()
def check() -> None:
    """List the jobs that have no current result, and fail if there is one."""
    due = _due(_instance())
    for request, reason in due:
        print(f"{_title(request)}: {reason}")
    print(f"{len(due)} of {len(list(reference.requests(Catalogue())))} reference results are due.")
    sys.exit(bool(due))


if __name__ == "__main__":
    app()
