"""How near a search comes to the best of an exhaustive sweep, and how many routes each takes.

    .venv/bin/python -m benchmarks.search

The sweep routes every design of the space with three seeds. The search sees none of the sweep's results.
Finished steps are cached, so an interrupted run resumes.
"""

import sys
from collections import deque
from collections.abc import Mapping

from pkbench_core.instance import Instance
from pkbench_core.ranking.records import MAX_POINTS, PointQuery
from pkbench_core.records.figures import FigureName, Figures
from pkbench_core.search.forecast import cost
from pkbench_core.search.records import CONFIRMING_SEEDS, SearchRequest
from pkbench_core.settings import Settings
from pkbench_core.sweep.records import SweepRequest
from pkbench_core.targets.strategies import DEFAULT_STRATEGY
from pkbench_worker.local import search_locally, sweep_locally

MAX_LOSS = 0.05
MAX_SHARE_OF_ROUTES = 0.25

_SPACES: tuple[Mapping[str, object], ...] = (
    {"scheme": "eta-t", "operation": "multiply", "parameters": {"digit": "1..16"}}
    | {"minimize": "latency_us", "max": {"lut4": 3000}},
    {"scheme": "pmi-plus", "operation": "encrypt", "set": "n20", "architecture": "paper", "device": "ice40-hx8k"}
    | {"parameters": {"columns": "1..16"}, "minimize": "lut_seconds"},
    {"scheme": "rainbow", "operation": "verify", "set": "n8", "parameters": {"columns": "1..8"}}
    | {"maximize": "ops_per_s", "max": {"lut4": 1500}},
)


def _meets(figures: Figures, limits: Mapping[FigureName, float]) -> bool:
    values = figures.model_dump()
    return all(values[name] is not None and cost(name, values[name]) <= cost(name, limits[name]) for name in limits)


def _exhaustive(instance: Instance, request: SearchRequest) -> tuple[float, int]:
    """The best value of the goal, and the routes that it took."""
    space = request.model_dump(include={"scheme", "operation", "set", "parameters", "device", "strategy"})
    wanted = SweepRequest(**space, architecture=request.architecture or "all", seeds=CONFIRMING_SEEDS)
    (sweep,) = deque(sweep_locally(instance, wanted, print), maxlen=1)
    results = instance.points.page(PointQuery(sweep=sweep.id, limit=MAX_POINTS)).points
    routed = [each for each in results if each.status == "succeeded"]
    values: list[float] = [getattr(each, request.goal) for each in routed if _meets(each, request.limits)]
    return min(values, key=lambda value: cost(request.goal, value)), CONFIRMING_SEEDS * len(routed)


def _compare(instance: Instance, request: SearchRequest) -> bool:
    (search,) = deque(search_locally(instance, request, print), maxlen=1)
    best, routes = _exhaustive(instance, request)
    name = f"{request.scheme} {request.operation}, {search.designs} designs, by {request.goal}"
    if search.best is None:
        print(f"{name}: the search found nothing, and the sweep {best:.6g}. {search.summary}", flush=True)
        return False
    found: float = getattr(Figures.of(search.best), request.goal)
    loss = abs(found - best) / best
    print(
        f"{name}: {found:.6g} against {best:.6g} ({loss:.1%}), in {search.routes} routes against {routes}", flush=True
    )
    return loss <= MAX_LOSS and search.routes <= MAX_SHARE_OF_ROUTES * routes


def main() -> None:
    instance = Instance(Settings(home=Settings().home / "search", database_url=None, designs=None))
    requests = (SearchRequest.model_validate({"strategy": DEFAULT_STRATEGY, **space}) for space in _SPACES)
    verdicts = [_compare(instance, request) for request in requests]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
