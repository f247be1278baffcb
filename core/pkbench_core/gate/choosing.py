"""Chooses a job's baseline, and the settings that the job takes from it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pkbench_core.gate.own_defaults import OwnDefaults
from pkbench_core.gate.records import MIN_SEEDS, UNCOMPARED, Measurement, SuiteJob
from pkbench_core.jobs.defaults import flat_settings
from pkbench_core.jobs.record import Job
from pkbench_core.jobs.request import JobRequest, JobSpec
from pkbench_core.jobs.stages import KINDS
from pkbench_core.records.manifest import Manifest
from pkbench_core.store.gate_marks import seconds

IDENTITY = ("set", "architecture", "device")
"""With the parameters, these say what is measured."""
_CONDITIONS = ("speed_grade", "target_mhz", "strategy", "vector_seed")
"""Figures compare only while these stay, and no value of them checks less than another."""
_AMOUNTS = ("seeds", "cases")
"""A baseline can raise these. It has no say in any other setting."""
_TELLING = (*IDENTITY, *_CONDITIONS, "cases")


def stated_by(job: SuiteJob) -> dict[str, Any]:
    """Its vector file is not copied."""
    stated = job.model_dump(include=JobRequest.model_fields.keys() - {"vectors"}, exclude_unset=True, exclude_none=True)
    return stated if job.vectors is None else stated | {"vectors": job.vectors}


def _identity(spec: JobSpec) -> dict[str, Any]:
    return flat_settings(spec, ("scheme", "operation", *IDENTITY))


def _is_earned(job: Job) -> bool:
    return job.gate is not None and job.gate.standing == "earned"


@dataclass(frozen=True)
class Wanted:
    """A job of a suite, with the spec that today's defaults give it."""

    job: SuiteJob
    spec: JobSpec
    manifest: Manifest | None = None
    """Given if it is the user's own, and not one that a release of pkbench may change."""

    @cached_property
    def _own(self) -> OwnDefaults | None:
        return OwnDefaults(self.manifest, self.spec, self._states(_TELLING).keys()) if self.manifest else None

    def choose(self, candidates: Iterable[Job], suite: Sequence["Wanted"]) -> Job | None:
        """The first of those that are most like the job."""
        may_take = self._may_take(suite)
        possible = [other for other in candidates if other.status == "succeeded" and may_take(other)]
        checked = [other for other in possible if other.spec.checked]
        if self.spec.checked:
            return max(checked, key=self._likeness, default=None)
        if not checked:
            return max(possible, key=self._likeness, default=None)
        # Once a core has been checked, only a later acceptance lets it pass unchecked.
        since = max(seconds(other.created_at) for other in checked)
        later = [other for other in possible if seconds(other.created_at) > since and _is_earned(other)]
        return max(later or checked, key=self._likeness)

    def reusing(self, baseline: Job) -> dict[str, Any]:
        """The request that compares with the baseline, and checks no less than the job would without it."""
        spec, theirs = self.spec, baseline.spec
        own = stated_by(self.job) | {"labels": spec.labels}
        settings = {name: getattr(theirs, name) for name in (*IDENTITY, *_CONDITIONS)}
        settings |= {name: getattr(theirs, name) for name in _AMOUNTS if getattr(theirs, name) > getattr(spec, name)}
        same_knobs = theirs.architecture == spec.architecture
        settings["parameters"] = {
            name: value for name, value in theirs.parameters.items() if name in spec.parameters or not same_knobs
        }
        settings = self._own.unchanged(settings, baseline) if self._own else settings
        return settings | own | {"parameters": settings.get("parameters", {}) | self.job.parameters}

    def redesigned(self, baseline: Job, final: JobSpec) -> list[str]:
        return self._own.redesigned(baseline, final) if self._own else []

    def differences(self, final: JobSpec) -> dict[str, Any]:
        names = (*IDENTITY, *_CONDITIONS, *_AMOUNTS)
        return dict(flat_settings(final, names).items() - flat_settings(self.spec, names).items())

    def _states(self, names: Sequence[str]) -> dict[str, Any]:
        given = {name: getattr(self.job, name) for name in names if name in self.job.model_fields_set}
        parameters = {f"parameters.{name}": value for name, value in self.job.parameters.items()}
        return {name: value for name, value in given.items() if value is not None} | parameters

    def _agrees(self, other: JobSpec, names: Sequence[str]) -> bool:
        return self._states(names).items() <= flat_settings(other, names).items()

    def _may_take(self, suite: Sequence["Wanted"]) -> Callable[[Job], bool]:
        """It refuses a baseline with whose settings the job would measure what a rival does, and not its own case."""
        named = ("scheme", "operation")
        others = {frozenset(_identity(rival.spec).items()) for rival in suite} - {
            frozenset(_identity(self.spec).items())
        }
        apart = [rival._states((*named, *_TELLING)).items() for rival in suite if self._leaves_open(rival)]

        def may_take(other: Job) -> bool:
            if not self._agrees(other.spec, (*named, *IDENTITY)):
                return False
            theirs = self._as_of_today(other)
            settings = flat_settings(theirs, (*named, *_TELLING)).items()
            return frozenset(_identity(theirs).items()) not in others and not any(each <= settings for each in apart)

        return may_take

    def _leaves_open(self, rival: "Wanted") -> bool:
        """Whether the rival states something in which it differs, and on which this job is silent."""
        mine, own = flat_settings(self.spec, _TELLING), self._states(_TELLING)
        return any(name not in own and mine.get(name) != value for name, value in rival._states(_TELLING).items())

    def _as_of_today(self, other: Job) -> JobSpec:
        return self._own.as_of_today(other) if self._own else other.spec

    def _likeness(self, other: Job) -> tuple[int, ...]:
        spec, theirs = self.spec, self._as_of_today(other)
        routed = Measurement.routed_seeds_of(other)
        return (
            _identity(theirs) == _identity(spec),
            self._own is None or other.provenance.defaults is None or self._own.followed(other),
            min(KINDS.index(theirs.until), KINDS.index(spec.until)),
            other.gate is not None,
            other.gate is not None
            or other.marked_figures(other.status, theirs.netlist_cycles).netlist not in UNCOMPARED,
            theirs.vectors == spec.vectors,
            self._agrees(theirs, (*_CONDITIONS, "cases")),
            spec.until != "route" or routed >= min(spec.seeds, MIN_SEEDS),
            spec.vectors is not None or theirs.cases >= spec.cases,
            all(getattr(theirs, name) == getattr(spec, name) for name in _CONDITIONS),
        )
