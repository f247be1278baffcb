"""Checks a folder: first its manifest, then each architecture."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from pkbench_core.designs.catalogue import MANIFEST, Catalogue, Scheme, manifests_in
from pkbench_core.designs.code.inspection import Inspector
from pkbench_core.designs.design import Design
from pkbench_core.errors import BadRequestError, choose, problems_of
from pkbench_core.files.artifacts import ArtifactStore
from pkbench_core.files.blobs import open_blobs
from pkbench_core.jobs.request import JobRequest, JobSpec
from pkbench_core.jobs.resolve import resolve
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.settings import Settings
from pkbench_core.targets.devices import DEFAULT_DEVICE, DEVICES
from pkbench_worker.check.faults import Fault, architecture_place, cited_faults, key_place, matching
from pkbench_worker.check.handshake import check_handshake
from pkbench_worker.check.lint import lint
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.tools.conda import Progress
from pkbench_worker.flow.tools.toolchain import Toolchain


def check_folder(root: Path, settings: Settings, progress: Progress, device: str = DEFAULT_DEVICE) -> list[Fault]:
    """Every set is resolved. Each architecture is linted and simulated at the first that it allows."""
    manifests = manifests_in(root)
    if not manifests:
        raise BadRequestError("folder", f"neither {root} nor any folder directly in it has a {MANIFEST}")
    choose("device", device, DEVICES)
    catalogue, artifacts = Catalogue(root), ArtifactStore(open_blobs(settings, "artifacts"))
    inspector = Inspector(settings)
    faults: list[Fault] = []
    for name, path in manifests.items():
        try:
            scheme = catalogue.get(name)
        except BadRequestError as error:
            faults += _manifest_faults(path, error)
            continue
        for operation_name, operation in scheme.manifest.operations.items():
            for architecture in operation.architectures:
                progress(f"Checking {name} {operation_name} {architecture}")
                request = JobRequest(scheme=name, operation=operation_name, architecture=architecture, device=device)
                try:
                    spec, design = _first_possible(request, scheme, catalogue, artifacts, inspector)
                    Toolchain.ensure(settings, progress)
                    faults += _design_faults(Runner(settings, artifacts), design, spec)
                except BadRequestError as error:
                    faults.append(_request_fault(Design(scheme, operation_name, architecture, {}), error))
    return list(dict.fromkeys(faults))


def _manifest_faults(path: Path, error: BadRequestError) -> Iterator[Fault]:
    cause, message = error.__cause__, error.problems[0].message
    if isinstance(cause, ValidationError):
        for entry, problem in zip(cause.errors(), problems_of(cause.errors()), strict=True):
            named = None if entry["loc"] else re.search(r"\b(?:set|operation) (\S+)", problem.message)
            place = (named and matching(path, rf"\b{re.escape(named[1])}\b")) or key_place(path, entry["loc"])
            yield Fault.at(place, "manifest", f"{problem.field}: {problem.message}".removeprefix("body: "))
    elif isinstance(cause, tomllib.TOMLDecodeError):
        line = re.search(r"at line (\d+)", message)
        yield Fault.at((path, int(line[1]) if line else len(path.read_bytes().splitlines())), "manifest", message)
    else:
        yield Fault.at((path, 1) if cause else key_place(path, ["name"]), "manifest", message)


def _first_possible(
    request: JobRequest, scheme: Scheme, catalogue: Catalogue, artifacts: ArtifactStore, inspector: Inspector
) -> tuple[JobSpec, Design]:
    possible, refusals = [], []
    for set_name in scheme.manifest.sets:
        try:
            spec, design = resolve(request.model_copy(update={"set": set_name}), catalogue, artifacts, inspector)
        except BadRequestError as error:
            if not error.problems[0].field.startswith(("parameters.", "vectors.set")):
                raise
            refusals.append(error)
            continue
        # Evaluating them finds the faults of their expressions.
        _ = design.signature, design.rtl
        possible.append((spec, design))
    if not possible:
        raise refusals[0]
    return possible[0]


def _design_faults(runner: Runner, design: Design, spec: JobSpec) -> list[Fault]:
    faults: list[Fault] = []
    try:
        faults, compiles = lint(runner, design, spec)
        return faults + (check_handshake(runner, design, spec) if compiles and spec.checked else [])
    except StageFailedError as error:
        return [*faults, *cited_faults(design, "result", error.failure.message)]


def _request_fault(design: Design, error: BadRequestError) -> Fault:
    field, message = error.problems[0].field, error.problems[0].message
    manifest = design.scheme.folder / MANIFEST
    if python := re.fullmatch(r"(.*\.py)(?::(\d+))?", field):
        return Fault.at((Path(python[1]), int(python[2] or 1)), "python", message)
    if cited := re.fullmatch(rf"{re.escape(str(manifest))}:(\d+)", field):
        return Fault.at((manifest, int(cited[1])), "manifest", message)
    if field.startswith("vectors"):
        file, line = design.operation.vectors, re.match(r"line (\d+): ", message)
        if line and isinstance(file, str):
            return Fault.at((design.scheme.folder / file, int(line[1])), "vectors", message[line.end() :])
        return Fault.at(key_place(manifest, ("operations", design.operation_name, "vectors")), "vectors", str(error))
    if field == "manifest" and (expression := re.match(r'"(.*)" has no value', message)):
        place = matching(manifest, f"[\"']{re.escape(expression[1])}[\"']")
        return Fault.at(place or architecture_place(design), "manifest", message)
    return Fault.at(architecture_place(design, *(["sources"] if field == "architecture" else [])), "manifest", message)
