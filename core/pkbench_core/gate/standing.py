"""Which results may be baselines, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from pkbench_core.gate.marks import GateMark, Standing
from pkbench_core.gate.records import Gate, GateEntry
from pkbench_core.jobs.record import Job

COMMIT = "commit"
"""The label that tells a rerun from a new commit."""


def marks_of(gate: Gate) -> list[GateMark]:
    """One for each job. A gate holds back all of its jobs or none, since they measure one commit."""
    objections = (check for entry in gate.entries for check in entry.checks if check.verdict != "pass")
    is_clear = gate.verdict is not None and all(check.figure == "baseline" for check in objections)

    def standing(entry: GateEntry) -> Standing:
        if gate.accepted_at:
            return "earned"
        return "held" if not is_clear else "earned" if entry.baseline_id else "provisional"

    decided_at = max(job.finished_at or job.created_at for job in gate.jobs) if gate.verdict else None
    return [
        GateMark(
            id=gate.id,
            verdict=gate.verdict,
            job_verdict=gate.verdict and entry.verdict,
            standing=standing(entry),
            decided_at=decided_at,
            accepted_at=gate.accepted_at,
        )
        for entry in gate.entries
    ]


def why_not_acceptable(gate: Gate) -> str | None:
    if gate.verdict is None:
        return "it is still running"
    for entry, job in zip(gate.entries, gate.jobs, strict=True):
        if job.status != "succeeded":
            ending = job.failure.kind if job.failure else job.status
            return f"only jobs that succeeded can be baselines, and {entry.name} ended as {ending}"
    return None


def seconds(moment: datetime) -> float:
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


@dataclass(frozen=True)
class Run:
    """As much of a job as decides its place among the baselines. Without a standing, it was in no gate."""

    id: str
    succeeded: bool
    scheme: str
    operation: str
    device: str
    source_hash: str
    commit: str | None
    created_at: float
    standing: Standing | None
    failed_gate: bool

    @classmethod
    def of(cls, job: Job, mark: GateMark | None) -> "Run":
        return cls(
            id=job.id,
            succeeded=job.status == "succeeded",
            scheme=job.spec.scheme,
            operation=job.spec.operation,
            device=job.spec.device,
            source_hash=job.provenance.source_hash,
            commit=job.spec.labels.get(COMMIT),
            created_at=seconds(job.created_at),
            standing=mark.standing if mark else None,
            failed_gate=mark is not None and mark.job_verdict == "fail",
        )

    @property
    def subject(self) -> tuple[str, ...]:
        return self.scheme, self.operation, self.device, self.source_hash


def ranked(runs: Sequence[Run]) -> list[int]:
    """The places of those that may be baselines: the earned ones first, and then the newest commit first.

    A commit is as old as its first job, so a rerun does not bring it to the front. Sources that failed a gate do
    not get in by being run again outside one.
    """
    first_seen: dict[str | None, float] = {}
    for run in sorted(runs, key=lambda run: run.created_at):
        first_seen.setdefault(run.commit, run.created_at)
    refused = {run.subject for run in runs if run.failed_gate and run.standing == "held"}

    def serves(run: Run) -> bool:
        return run.succeeded and run.standing != "held" and (run.standing == "earned" or run.subject not in refused)

    def rank(place: int) -> tuple[bool, float, float]:
        run = runs[place]
        return run.standing == "earned", first_seen[run.commit] if run.commit else run.created_at, run.created_at

    return sorted((place for place, run in enumerate(runs) if serves(run)), key=rank, reverse=True)
