"""Finds each job's baseline, and gives the job that baseline's settings."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic import ValidationError

from pkbench_core.designs.design import Design
from pkbench_core.errors import BadRequestError, validated
from pkbench_core.gate.records import GateRequest, Measurement, Plan, PlannedJob, SuiteJob
from pkbench_core.jobs.record import Job
from pkbench_core.jobs.request import JobRequest, JobSpec

Resolve = Callable[[JobRequest], tuple[JobSpec, Design]]
Labelled = Callable[[JobSpec, dict[str, str]], Iterable[Job]]
"""The succeeded jobs of this operation that have these labels."""

IDENTITY = ("set", "architecture", "device")
"""With the parameters, these say what is measured. The settings say how."""
_SETTINGS = ("speed_grade", "target_mhz", "strategy", "until", "seeds", "vector_seed", "cases")


def plan_gate(request: GateRequest, resolve: Resolve, labelled: Labelled) -> tuple[Plan, list[tuple[JobSpec, Design]]]:
    fresh = []
    for index, job in enumerate(request.jobs):
        with _within(f"jobs[{index}]"):
            fresh.append(resolve(validated(JobRequest, _stated(job) | {"labels": job.labels | request.labels})))

    saved = []
    for index, content in enumerate((request.baseline and request.baseline.jobs) or []):
        with _within(f"baseline.jobs[{index}]"):
            saved.append(validated(Job, content))

    planned, resolved = [], []
    for job, (spec, design) in zip(request.jobs, fresh, strict=True):
        baseline = None
        if source := request.baseline:
            candidates = labelled(spec, source.labels) if source.labels else saved
            baseline = _choose(job, spec, candidates, [other for other, _ in fresh])
        final = (spec, design)
        if baseline:
            # A setting that the design no longer allows leaves the job as it is, and the comparison inconclusive.
            with contextlib.suppress(BadRequestError):
                final = resolve(validated(JobRequest, _reusing(job, spec, baseline.spec)))
        resolved.append(final)
        planned.append(
            PlannedJob(
                name=job.name or _name(job, final[0]),
                baseline=baseline and _measurement(baseline),
                reused=dict(_flat(final[0]).items() - _flat(spec).items()),
                max=job.max,
                min=job.min,
            )
        )
    return Plan(jobs=planned, compares=request.baseline is not None, tolerance=request.tolerance), resolved


@contextlib.contextmanager
def _within(where: str) -> Iterator[None]:
    try:
        yield
    except BadRequestError as error:
        for problem in error.problems:
            problem.field = f"{where}.{problem.field}"
        raise


def _stated(job: SuiteJob) -> dict[str, Any]:
    return job.model_dump(include=set(JobRequest.model_fields), exclude_unset=True, exclude_none=True)


def _flat(spec: JobSpec) -> dict[str, Any]:
    parameters = {f"parameters.{name}": value for name, value in spec.parameters.items()}
    return {name: getattr(spec, name) for name in (*IDENTITY, *_SETTINGS)} | parameters


def _identity(spec: JobSpec) -> list[object]:
    return [spec.scheme, spec.operation, spec.parameters, *(getattr(spec, name) for name in IDENTITY)]


def _choose(job: SuiteJob, spec: JobSpec, candidates: Iterable[Job], suite: Sequence[JobSpec]) -> Job | None:
    """The newest of those that are most like the job. It never takes what is exactly another job's of the suite."""
    stated = _stated(job)
    others = [_identity(other) for other in suite if _identity(other) != _identity(spec)]

    def agrees(other: JobSpec, names: Sequence[str]) -> bool:
        return all(getattr(other, name) == stated[name] for name in names if name in stated)

    def is_possible(other: JobSpec) -> bool:
        named = agrees(other, ("scheme", "operation", *IDENTITY))
        return named and job.parameters.items() <= other.parameters.items() and _identity(other) not in others

    def likeness(other: Job) -> tuple[bool, bool, bool, datetime]:
        same = (_identity(other.spec) == _identity(spec), other.spec.vectors == spec.vectors)
        return *same, agrees(other.spec, _SETTINGS), other.created_at.replace(tzinfo=other.created_at.tzinfo or UTC)

    possible = (other for other in candidates if other.status == "succeeded" and is_possible(other.spec))
    return max(possible, key=likeness, default=None)


def _reusing(job: SuiteJob, spec: JobSpec, baseline: JobSpec) -> dict[str, Any]:
    settings = {name: getattr(baseline, name) for name in (*IDENTITY, *_SETTINGS)}
    same_knobs = baseline.architecture == spec.architecture
    parameters = {
        name: value for name, value in baseline.parameters.items() if name in spec.parameters or not same_knobs
    }
    return settings | _stated(job) | {"parameters": parameters | job.parameters, "labels": spec.labels}


def _name(job: SuiteJob, spec: JobSpec) -> str:
    parameters = (f"{name}={value}" for name, value in job.parameters.items())
    return " ".join([spec.scheme, spec.operation, spec.set, spec.architecture, *parameters, spec.device])


def _measurement(job: Job) -> Measurement:
    """A saved file may have been edited into anything."""
    try:
        return Measurement.model_validate_json(Measurement.of(job).model_dump_json())
    except (ValidationError, ValueError, OverflowError) as error:
        raise BadRequestError("baseline", "a job in it has figures or text that no tool wrote") from error
