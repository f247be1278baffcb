"""Names a gate's jobs. CI services tell tests apart by name, and follow them by it from run to run."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pkbench_core.gate.records import SuiteJob
from pkbench_core.jobs.request import JobSpec

_PLACE = ("scheme", "operation", "set", "architecture", "device")
_SETTINGS = ("strategy", "speed_grade", "target_mhz", "until", "seeds", "vector_seed", "cases", "netlist_cycles")


def one_line(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)


def names_of(jobs: Sequence[SuiteJob], specs: Sequence[JobSpec]) -> list[str]:
    """Jobs that would share a name add what the suite says of them, but no default, which a commit may change."""
    names = [job.name or _usual(job, spec) for job, spec in zip(jobs, specs, strict=True)]
    uses = Counter(names)
    longer = (" ".join([name, *_details(job, spec)]) for name, job, spec in zip(names, jobs, specs, strict=True))
    return numbered([name if uses[name] == 1 else detailed for name, detailed in zip(names, longer, strict=True)])


def numbered(names: Sequence[str]) -> list[str]:
    """Repeats become "NAME #2" and so on."""
    unique: list[str] = []
    for name in map(one_line, names):
        free, number = name, 1
        while free in unique or (number > 1 and free in names):
            number += 1
            free = f"{name} #{number}"
        unique.append(free)
    return unique


def _parameters(job: SuiteJob) -> list[str]:
    return [f"{name}={value}" for name, value in job.parameters.items()]


def _usual(job: SuiteJob, spec: JobSpec) -> str:
    return " ".join([spec.scheme, spec.operation, spec.set, spec.architecture, *_parameters(job), spec.device])


def _details(job: SuiteJob, spec: JobSpec) -> Iterator[str]:
    for name in (*(_PLACE if job.name else ()), *_SETTINGS):
        if name in job.model_fields_set and (value := getattr(job, name)) is not None:
            yield f"{name}={value:g}" if isinstance(value, float) else f"{name}={value}"
    yield from _parameters(job) if job.name else ()
    if job.vectors is not None and spec.vectors:
        yield f"vectors={spec.vectors[:12]}"
