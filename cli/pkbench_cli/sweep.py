"""``pkbench sweep``."""

import contextlib
import json
from collections.abc import Sequence
from typing import Annotated

import typer

from pkbench_cli import render
from pkbench_cli.common import (
    AsJson,
    Designs,
    Labels,
    Server,
    Token,
    Upload,
    Vectors,
    err,
    exit_statuses,
    out,
    pairs,
    status_of,
)
from pkbench_cli.service import open_service
from pkbench_core.jobs.points import Point
from pkbench_core.ranking.records import MAX_POINTS, PointQuery
from pkbench_core.records.figures import LUTS, FigureName
from pkbench_core.sweep.records import SweepRequest
from pkbench_core.targets.families import FAMILIES
from pkbench_core.vectors.sources import load_vectors

Values = Annotated[str | None, typer.Option(metavar="VALUES")]


def _front(points: Sequence[Point]) -> list[FigureName]:
    """LUTs against time; or against cycles, on devices that give no time."""
    luts = next((name for name in LUTS if any(getattr(point, name) for point in points)), LUTS[0])
    is_timed = any(family.luts == luts and family.router for family in FAMILIES.values())
    return [luts, "latency_us" if is_timed else "cycles"]


def sweep(
    scheme: str,
    operation: str,
    set_name: Annotated[str | None, typer.Option("--set", metavar="VALUES")] = None,
    arch: Values = None,
    param: Annotated[list[str] | None, typer.Option(metavar="K=VALUES")] = None,
    device: Values = None,
    speed_grade: Values = None,
    target_mhz: Values = None,
    until: Values = None,
    seeds: Values = None,
    vectors: Vectors = None,
    vector_seed: Values = None,
    cases: Values = None,
    label: Labels = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count the jobs.")] = False,
    server: Server = None,
    as_json: AsJson = False,
    designs: Designs = None,
    token: Token = None,
    strategy: Values = None,
    netlist_cycles: Values = None,
    upload: Upload = False,
) -> None:
    """Run a job for every combination of values. The options are those of `run`.

    VALUES is a list such as 1,2,4; a range such as 1..9, 1..9:2 or 1..16*2; or all.
    The exit status is the highest that `run` would give for any of the jobs.
    """
    with exit_statuses():
        request = SweepRequest(
            scheme=scheme,
            operation=operation,
            set=set_name,
            architecture=arch,
            parameters={**pairs("parameters", param)},
            device=device,
            speed_grade=speed_grade,
            target_mhz=target_mhz,
            strategy=strategy,
            until=until,
            seeds=seeds,
            vectors=load_vectors(vectors) if vectors else None,
            vector_seed=vector_seed,
            cases=cases,
            netlist_cycles=netlist_cycles,
            labels=pairs("labels", label),
        )
        service = open_service(server, token, designs, err.print, upload=upload)
        plan = service.plan_sweep(request)
        render.show_plan(plan, out if dry_run and not as_json else err)
        if dry_run:
            if as_json:
                print(plan.model_dump_json(indent=2))
            return
        with contextlib.closing(service.run_sweep(request)) as states:
            finished = render.show_sweep_progress(states, err)
        query = PointQuery(sweep=finished.id, order="asc", limit=MAX_POINTS)
        page = service.results(query.model_copy(update={"front": _front(service.results(query).points)}))
    if as_json:
        print(json.dumps(finished.model_dump(mode="json") | page.model_dump(mode="json", exclude={"total"}), indent=2))
    else:
        render.show_results(page, out)
    raise typer.Exit(max(status_of(point.status, point.failure) for point in page.points))
