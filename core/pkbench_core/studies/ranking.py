"""Which results compete, and which of them no other beats. The web app and the commands only show what this decides."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from pkbench_core.designs.manifest import Manifest
from pkbench_core.jobs.record import JobStatus
from pkbench_core.studies.table_rows import FigureName

MORE_IS_BETTER: frozenset[FigureName] = frozenset({"fmax_mhz", "ops_per_s", "mbit_per_s"})


class Entrant(Protocol):
    """A ``Point``, or a row with these of its fields and the figures by which it is ranked."""

    id: str
    status: JobStatus
    scheme: str
    implements: str | None
    operation: str
    set: str
    parameters: dict[str, int]
    device: str
    speed_grade: int | None
    checked: bool
    stale: bool

    @property
    def workload(self) -> str: ...


E = TypeVar("E", bound=Entrant)


class Terms(NamedTuple):
    """Results compete if these are equal: they solve the same problem on the same part."""

    scheme: str
    operation: str
    set: str
    parameters: tuple[tuple[str, int], ...]
    device: str
    speed_grade: int | None
    vectors: str | None
    checked: bool


def mathematics_of(entrant: Entrant, manifest: Manifest | None) -> dict[str, int]:
    """The parameters that change the answers. ``manifest`` is that of the scheme which judged it.

    A parameter that is not known to be a knob counts, so that unlike results are never ranked together.
    """
    if manifest is None:
        return entrant.parameters
    if entrant.implements:
        return {name: value for name, value in entrant.parameters.items() if name in manifest.parameters}
    operation = manifest.operations.get(entrant.operation)
    knobs = {name for core in operation.architectures.values() for name in core.parameters} if operation else set()
    return {name: value for name, value in entrant.parameters.items() if name not in knobs}


def terms_of(entrant: Entrant, manifest: Manifest | None, vectors: str | None = None) -> Terms:
    """``vectors`` is the hash of the job's own vector file."""
    return Terms(
        scheme=entrant.implements or entrant.scheme,
        operation=entrant.operation,
        set=entrant.set,
        parameters=tuple(sorted(mathematics_of(entrant, manifest).items())),
        device=entrant.device,
        speed_grade=entrant.speed_grade,
        vectors=vectors,
        checked=entrant.checked,
    )


def is_ranked(entrant: Entrant) -> bool:
    """Whether today's sources are known to give its figures, on the workload that all cores get."""
    return entrant.status == "succeeded" and entrant.checked and entrant.workload == "model" and not entrant.stale


def pareto_front(rivals: Iterable[E], figures: Sequence[FigureName]) -> list[E]:
    """Of results with the same terms, those that no other beats on all the figures; the best by the first comes first.

    Results that tie are all on it. One that lacks a figure is not.
    """
    signs = [-1 if name in MORE_IS_BETTER else 1 for name in figures]
    costs: dict[tuple[float, ...], list[E]] = {}
    for rival in filter(is_ranked, rivals):
        values = [getattr(rival, name) for name in figures]
        if values and None not in values:
            costs.setdefault(tuple(sign * value for sign, value in zip(signs, values, strict=True)), []).append(rival)
    # In this order, only an earlier cost can beat a later one.
    unbeaten: list[tuple[float, ...]] = []
    for cost in sorted(costs):
        if not any(all(a <= b for a, b in zip(other, cost, strict=True)) for other in reversed(unbeaten)):
            unbeaten.append(cost)
    return [rival for cost in unbeaten for rival in costs[cost]]


_ASPECTS: dict[str, Callable[[Terms], str | None]] = {
    "operations": lambda terms: f"{terms.scheme} {terms.operation}",
    "sets": lambda terms: terms.set,
    "devices": lambda terms: terms.device,
    "speed grades": lambda terms: None if terms.speed_grade is None else f"grade {terms.speed_grade}",
    "checking": lambda terms: "checked" if terms.checked else "unchecked",
    "vectors": lambda terms: f"own vectors {terms.vectors[:8]}" if terms.vectors else "model's vectors",
}


def tell_apart(contests: Mapping[Terms, Manifest | None]) -> tuple[list[str], dict[Terms, str]]:
    """In words: the ways in which these differ, and for each what sets it apart."""
    aspects = {name: of for name, of in _ASPECTS.items() if len({of(terms) for terms in contests} - {None}) > 1}
    # A set implies its parameters, so they are news only where they differ within one.
    within: dict[tuple[str, str], list[dict[str, int]]] = {}
    for terms in contests:
        within.setdefault((terms.scheme, terms.set), []).append(dict(terms.parameters))
    varying = {place: _varying(values) for place, values in within.items()}

    names = {}
    for terms, manifest in contests.items():
        declared = manifest.parameters if manifest else {}
        parameters = [
            f"{name}={declared[name].show(value) if name in declared else value}"
            for name, value in terms.parameters
            if name in varying[terms.scheme, terms.set]
        ]
        names[terms] = ", ".join([*filter(None, (of(terms) for of in aspects.values())), *parameters])
    return [*aspects, *(f"parameter {name}" for name in sorted(set().union(*varying.values())))], names


def _varying(values: Sequence[Mapping[str, int]]) -> set[str]:
    return {name for name in set().union(*values) if len({each.get(name) for each in values}) > 1}
