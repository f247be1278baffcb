"""Where a command's jobs run: in this process, or on a server."""

import contextlib
import functools
from collections.abc import Callable, Generator, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from pkbench_cli.client import Client
from pkbench_core.designs.catalogue import Catalogue, manifests_in
from pkbench_core.designs.design import Design
from pkbench_core.errors import BadRequestError
from pkbench_core.gate.records import Gate, GateRequest
from pkbench_core.jobs.record import Job
from pkbench_core.jobs.request import JobRequest
from pkbench_core.runtime.settings import Settings
from pkbench_core.studies.sweeps import Sweep, SweepPlan, SweepRequest
from pkbench_core.studies.table_rows import PointPage, PointQuery
from pkbench_worker.flow.conda import Progress

W = TypeVar("W", Job, Gate)


class Service(NamedTuple):
    run: Callable[[JobRequest], Generator[Job, None, None]]
    plan_sweep: Callable[[SweepRequest], SweepPlan]
    run_sweep: Callable[[SweepRequest], Generator[Sweep, None, None]]
    run_gate: Callable[[GateRequest], Generator[Gate, None, None]]
    results: Callable[[PointQuery], PointPage]


def open_service(server: str | None, token: str | None, designs: Sequence[Path] | None, progress: Progress) -> Service:
    if server is not None:
        client, folders = Client(server, token=token), designs or []
        return Service(
            lambda request: _on_the_same_sources(client.run(request), folders),
            client.plan_sweep,
            client.run_sweep,
            lambda request: _on_the_same_sources(client.run_gate(request), folders),
            client.results,
        )

    from pkbench_core.instance import Instance
    from pkbench_worker.local import gate_locally, run_locally, sweep_locally

    instance = Instance(Settings())
    return Service(
        functools.partial(run_locally, instance, progress=progress),
        instance.plan_sweep,
        functools.partial(sweep_locally, instance, progress=progress),
        functools.partial(gate_locally, instance, progress=progress),
        instance.points.page,
    )


def _on_the_same_sources(states: Generator[W, None, None], folders: Sequence[Path]) -> Generator[W, None, None]:
    """A server measures its own copy. Where that is not the user's, its result would be taken for theirs."""
    with contextlib.closing(states):
        first = next(states)
        _compare_sources(first.jobs if isinstance(first, Gate) else [first], folders)
        yield first
        yield from states


def _compare_sources(jobs: Iterable[Job], folders: Sequence[Path]) -> None:
    own = {name for folder in folders for name in manifests_in(folder)}
    for job in jobs:
        if job.spec.scheme in own:
            design = Design.of(job.spec, Catalogue(folders))
            with contextlib.suppress(KeyError):
                if design.source_hash == job.provenance.source_hash:
                    continue
            message = (
                f"the server's copy of {job.spec.scheme} differs from {design.scheme.folder}, and the API takes no HDL"
            )
            raise BadRequestError("designs", f"{message}. Update the server's folder, or run without --server")
