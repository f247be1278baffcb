"""Finds the stored jobs that may be a job's baseline."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session, aliased

from pkbench_core.gate.records import Plan, SourcedSpec
from pkbench_core.gate.standing import COMMIT, Run, ranked
from pkbench_core.jobs.request import JobSpec
from pkbench_core.store.jobs import with_labels
from pkbench_core.store.tables import GateJobRow, GateRow, JobRow, LabelRow, PointRow

_MAX_CANDIDATES = 200


@dataclass(frozen=True)
class _Candidate:
    run: Run
    kind: tuple[str, bool]
    """Equal for jobs that asked for the same."""
    ready_at: float
    is_accepted: bool
    found_no_baseline: bool


@dataclass(frozen=True)
class _Attempt:
    """An earlier gate of the same commit and sources, against the same labels."""

    job: GateJobRow
    created_at: float
    is_on_baseline: bool


def baseline_ids(session: Session, spec: JobSpec, labels: dict[str, str]) -> list[str]:
    """The best of each distinct job, the best first."""
    candidates = _candidates(session, spec, labels)
    accepted: list[str] = []
    if isinstance(spec, SourcedSpec) and spec.labels.get(COMMIT):
        attempts = _attempts(session, spec, labels)
        accepted = [each.job.job_id for each in reversed(attempts) if each.job.accepted_at]
        is_on_baseline = labels.items() <= spec.labels.items()
        candidates = _as_first_met(spec, attempts, candidates, is_on_baseline=is_on_baseline)
    best: dict[tuple[str, bool], str] = {}
    for candidate in candidates:
        best.setdefault(candidate.kind, candidate.run.id)
    return list(dict.fromkeys([*accepted, *best.values()]))[:_MAX_CANDIDATES]


def _candidates(session: Session, spec: JobSpec, labels: dict[str, str]) -> list[_Candidate]:
    commit = aliased(LabelRow)
    point = (PointRow.id, PointRow.status, PointRow.device, PointRow.source_hash, PointRow.created_at)
    mark = (GateJobRow.standing, GateJobRow.job_verdict, GateJobRow.accepted_at)
    ready_at = func.coalesce(GateJobRow.decided_at, JobRow.finished_at, PointRow.created_at).label("ready_at")
    query = (
        select(*point, *mark, PointRow.spec_key, PointRow.cycles, commit.value.label("commit_label"), ready_at)
        .join(JobRow, JobRow.id == PointRow.id)
        .outerjoin(GateJobRow, GateJobRow.job_id == PointRow.id)
        .outerjoin(commit, (commit.job_id == PointRow.id) & (commit.name == COMMIT))
        .where(PointRow.scheme == spec.scheme, PointRow.operation == spec.operation, *with_labels(labels))
    )
    found = [
        _Candidate(
            Run(
                id=row.id,
                succeeded=row.status == "succeeded",
                scheme=spec.scheme,
                operation=spec.operation,
                device=row.device,
                source_hash=row.source_hash,
                commit=row.commit_label or None,
                created_at=row.created_at,
                standing=row.standing,
                failed_gate=row.job_verdict == "fail",
            ),
            kind=(row.spec_key, row.cycles is None),
            ready_at=row.ready_at,
            is_accepted=row.accepted_at is not None,
            found_no_baseline=row.job_verdict == "inconclusive",
        )
        for row in session.execute(query)
    ]
    return [found[place] for place in ranked([each.run for each in found])]


def _attempts(session: Session, spec: SourcedSpec, labels: dict[str, str]) -> list[_Attempt]:
    """The oldest first."""
    query = (
        select(GateJobRow, GateRow.plan, JobRow.spec, PointRow.source_hash, PointRow.created_at)
        .join(GateRow, GateRow.id == GateJobRow.gate_id)
        .join(JobRow, JobRow.id == GateJobRow.job_id)
        .join(PointRow, PointRow.id == GateJobRow.job_id)
        .where(PointRow.scheme == spec.scheme, PointRow.operation == spec.operation)
        .where(*with_labels({COMMIT: spec.labels[COMMIT]}))
    )
    attempts = []
    for job, content, theirs, measured, created_at in session.execute(query.order_by(PointRow.created_at)):
        plan = Plan.model_validate(content)
        sources = next(planned.source_hash or measured for planned in plan.jobs if planned.job_id == job.job_id)
        if plan.compares and plan.baseline_labels in (None, labels) and spec.source_hash.startswith(sources):
            attempts.append(_Attempt(job, created_at, labels.items() <= theirs["labels"].items()))
    return attempts


def _as_first_met(
    spec: SourcedSpec, attempts: Sequence[_Attempt], candidates: list[_Candidate], *, is_on_baseline: bool
) -> list[_Candidate]:
    """Those that the commit met when it was first judged, and those of that time that have been accepted since.

    ``is_on_baseline``: the job has the baseline's labels itself. A commit that comes to have them is judged anew.
    """
    alike = [each for each in attempts if each.is_on_baseline == is_on_baseline]
    if first := next((each for each in alike if is_on_baseline or each.job.job_verdict in ("pass", "fail")), None):
        candidates = [
            each
            for each in candidates
            if (each.run.created_at if each.is_accepted else each.ready_at) < first.created_at
        ]
    if not is_on_baseline:
        return candidates

    def is_itself(run: Run) -> bool:
        return run.commit == spec.labels[COMMIT] and spec.source_hash.startswith(run.source_hash)

    others = [each for each in candidates if each.is_accepted or not is_itself(each.run)]
    return others or [each for each in candidates if not each.found_no_baseline]
