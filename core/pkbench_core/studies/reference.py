"""The reference results: which jobs they are, and the file in which pkbench ships their figures and provenance."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from pkbench_core.designs.catalogue import HDL, Catalogue
from pkbench_core.designs.design import Design
from pkbench_core.errors import BadRequestError
from pkbench_core.files.blobs import write_atomically
from pkbench_core.jobs.record import Job
from pkbench_core.jobs.request import JobRequest, JobSpec
from pkbench_core.targets.devices import DEFAULT_DEVICE

FILE = HDL / "reference.jsonl"
SMALL_DEVICE = "ice40-hx8k"

Name = tuple[str, str, str, str, str]


def name_of(job: JobRequest | JobSpec) -> Name:
    return job.scheme, job.operation, job.set or "", job.architecture or "", job.device


def requests(catalogue: Catalogue) -> Iterator[JobRequest]:
    """Every architecture at its default and reference sets; and at a smaller first set, on an iCE40."""
    for manifest in (scheme.manifest for scheme in catalogue.all()):
        large, smallest = [manifest.default_set, *manifest.reference_sets], next(iter(manifest.sets))
        places = [(name, DEFAULT_DEVICE) for name in large] + [(smallest, SMALL_DEVICE)] * (smallest not in large)
        for set_name, device in places:
            for name, operation in manifest.operations.items():
                for architecture in operation.architectures:
                    yield JobRequest(
                        scheme=manifest.name, operation=name, set=set_name, architecture=architecture, device=device
                    )


def read(path: Path = FILE) -> list[Job]:
    return [Job.model_validate_json(line) for line in path.read_bytes().splitlines()]


def write(jobs: Iterable[Job], path: Path = FILE) -> None:
    """One job a line, in a fixed order, without its files."""
    ordered = sorted(jobs, key=lambda job: name_of(job.spec))
    lines = (job.model_dump_json(exclude={"artifacts", "published"}, exclude_defaults=True) for job in ordered)
    write_atomically(path, io.BytesIO("".join(f"{line}\n" for line in lines).encode()))


def _as_shipped(job: Job, catalogue: Catalogue) -> Job:
    try:
        design = Design.of(job.spec, catalogue)
        job.published, job.provenance.stale = design.published, design.source_hash != job.provenance.source_hash
    except (BadRequestError, KeyError):  # The core is no longer offered.
        job.provenance.stale = True
    job.provenance.shipped = True
    return job


def shipped(catalogue: Catalogue, path: Path = FILE) -> list[Job]:
    """Marked so, and as stale where the catalogue's sources are no longer theirs."""
    return [_as_shipped(job, catalogue) for job in read(path)]
