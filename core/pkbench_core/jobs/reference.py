"""The reference results: which jobs they are, and the file in which pkbench ships their figures and provenance."""

import functools
import io
import json
from collections.abc import Container, Iterator, Mapping
from pathlib import Path

from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.designs.design import Design
from pkbench_core.errors import BadRequestError
from pkbench_core.files.blobs import write_atomically
from pkbench_core.jobs.defaults import default_parameters
from pkbench_core.jobs.record import Job
from pkbench_core.jobs.request import JobRequest, JobSpec
from pkbench_core.paths import HDL
from pkbench_core.records.hardware import PathSegment
from pkbench_core.records.manifest import Manifest
from pkbench_core.rtl.anchors import anchor_of, place_of
from pkbench_core.targets.devices import DEFAULT_DEVICE

FILE = HDL / "reference.jsonl"
SMALL_DEVICE = "ice40-hx8k"
ARTIX_DEVICE = "xc7a100t"
_ANCHORS = "anchors"

Name = tuple[str, ...]


def core_of(job: JobRequest | JobSpec) -> Name:
    return job.scheme, job.operation, job.set or "", job.architecture or "", job.device


@functools.cache
def _defaults(scheme: str, operation: str, set_name: str, architecture: str) -> Mapping[str, int]:
    """Empty if the core is no longer offered."""
    try:
        manifest = Catalogue().get(scheme).manifest
        return default_parameters(manifest, manifest.operations[operation].architectures[architecture], set_name)
    except (BadRequestError, KeyError):
        return {}


def variant_of(job: JobRequest | JobSpec) -> list[str]:
    """Each parameter that is not at its default, as ``name=value``."""
    defaults = _defaults(*core_of(job)[:-1])
    return sorted(f"{name}={value}" for name, value in job.parameters.items() if value != defaults.get(name, value))


def name_of(job: JobRequest | JobSpec) -> Name:
    return *core_of(job), *variant_of(job)


def _places(manifest: Manifest) -> Iterator[tuple[str, str]]:
    """Pairs of a set and a device."""
    large, smallest = [manifest.default_set, *manifest.reference_sets], next(iter(manifest.sets))
    yield from ((name, DEFAULT_DEVICE) for name in large)
    if smallest not in large or any("compact" in each.architectures for each in manifest.operations.values()):
        yield smallest, SMALL_DEVICE
    yield from ((name, ARTIX_DEVICE) for name in large)


def _variants(manifest: Manifest, request: JobRequest) -> Iterator[JobRequest]:
    _, operation, set_name, architecture, device = core_of(request)
    if (set_name, device) == (manifest.default_set, DEFAULT_DEVICE):
        knobs = manifest.operations[operation].architectures[architecture].parameters
        for values in manifest.reference_parameters.get(architecture, []):
            if values.keys() <= knobs.keys():
                yield request.model_copy(update={"parameters": values})


def requests(catalogue: Catalogue) -> Iterator[JobRequest]:
    """Every architecture at its default and reference sets, with `fast` on the Artix-7 too.

    A scheme that has a smaller first set, or a `compact` core, is also measured at that set on an iCE40.
    The default set is also measured with the manifest's reference parameters, and with `wide` on the Artix-7.
    """
    for manifest in (scheme.manifest for scheme in catalogue.all()):
        for set_name, device in _places(manifest):
            on_the_artix = ("fast", "wide") if set_name == manifest.default_set else ("fast",)
            for name, operation in manifest.operations.items():
                for architecture in operation.architectures:
                    if device != ARTIX_DEVICE or architecture in on_the_artix:
                        request = JobRequest(
                            scheme=manifest.name, operation=name, set=set_name, architecture=architecture, device=device
                        )
                        yield from (request, *_variants(manifest, request))


def _design(job: Job, catalogue: Catalogue) -> Design | None:
    """None if the core is no longer offered."""
    try:
        design = Design.of(job.spec, catalogue)
        _ = design.rtl
    except (BadRequestError, KeyError):
        return None
    return design


def _path(job: Job) -> list[PathSegment]:
    return job.timing.critical_path if job.timing else []


def _load(path: Path, catalogue: Catalogue) -> Iterator[tuple[Job, Design | None]]:
    for line in path.read_bytes().splitlines():
        job, anchors = Job.model_validate_json(line), json.loads(line).get(_ANCHORS, {})
        if design := _design(job, catalogue):
            for segment in _path(job):
                if anchor := anchors.get(segment.source):
                    segment.source = place_of(anchor, design.rtl)
        yield job, design


def read(path: Path = FILE) -> list[Job]:
    """Their critical paths cite the lines where that code stands today, or none if it is gone."""
    return [job for job, _ in _load(path, Catalogue())]


def current(catalogue: Catalogue, wanted: Mapping[str, str], path: Path = FILE) -> Iterator[Job]:
    """Those whose specs have the wanted values, and which succeeded on the sources as they are now."""
    for line in path.read_bytes().splitlines():
        if json.loads(line)["spec"].items() >= wanted.items():
            job = Job.model_validate_json(line)
            design = _design(job, catalogue)
            if design and design.source_hash == job.provenance.source_hash and job.status == "succeeded":
                yield job


def _line(job: Job) -> str:
    """Without its files."""
    content = job.model_dump(mode="json", exclude={"artifacts", "published", "figures"}, exclude_defaults=True)
    if design := _design(job, Catalogue()):
        places = dict.fromkeys(segment.source for segment in _path(job) if segment.source)
        content[_ANCHORS] = {place: anchor for place in places if (anchor := anchor_of(place, design.rtl))}
    return json.dumps(content, separators=(",", ":"), ensure_ascii=False)


def put(job: Job, wanted: Container[Name], path: Path = FILE) -> None:
    """In place of the result of its name. Those that are no longer ``wanted`` go, and the others stay as they are."""
    lines = {name_of(JobSpec.model_validate(json.loads(line)["spec"])): line for line in path.read_bytes().splitlines()}
    lines[name_of(job.spec)] = _line(job).encode()
    write_atomically(path, io.BytesIO(b"".join(lines[name] + b"\n" for name in sorted(lines) if name in wanted)))


def shipped(catalogue: Catalogue, path: Path = FILE) -> list[Job]:
    """Marked so, and with their papers' figures."""
    jobs = []
    for job, design in _load(path, catalogue):
        job.published = design.published if design else []
        job.provenance.shipped = True
        jobs.append(job)
    return jobs
