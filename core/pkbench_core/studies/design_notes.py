"""What a manifest says about a job's core, and no tool measures."""

from pydantic import Field

from pkbench_core.base_models import Record
from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.designs.design import Design
from pkbench_core.designs.manifest import Published, evaluate
from pkbench_core.errors import BadRequestError
from pkbench_core.jobs.record import Job


class PipelinedStep(Record):
    """By design, at the job's parameters."""

    interval_cycles: int
    latency_cycles: int


class DesignNotes(Record):
    """From the manifest as it is now, so the jobs of earlier releases have them too."""

    host_prepares: str = ""
    pipelined: dict[str, PipelinedStep] = Field(default={}, description="By the name of the activity.")
    published: list[Published] = Field(description="The job's, with the manifest's present `derived` and `note`.")


def design_notes(job: Job, catalogue: Catalogue) -> DesignNotes:
    try:
        design = Design.of(job.spec, catalogue)
        return DesignNotes(
            host_prepares=design.architecture.host_prepares,
            pipelined={
                name: PipelinedStep(
                    interval_cycles=evaluate(step.interval, design.parameters),
                    latency_cycles=evaluate(step.latency, design.parameters),
                )
                for name, step in design.architecture.pipelined.items()
            },
            published=[_annotated(entry, design.published) for entry in job.published],
        )
    except (BadRequestError, KeyError):  # The core is not offered here, or no longer with these parameters.
        return DesignNotes(published=job.published)


def _annotated(entry: Published, present: list[Published]) -> Published:
    """The present entry with the same figures, if there is one."""
    remarks = {"derived", "note"}
    figures = entry.model_dump(exclude=remarks)
    return next((each for each in present if each.model_dump(exclude=remarks) == figures), entry)
