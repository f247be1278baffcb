"""Checks a request against the catalogue and fills in its defaults."""

import json
from collections.abc import Mapping

from pkbench_core.artifacts import ArtifactStore
from pkbench_core.catalogue import Catalogue
from pkbench_core.design import Design
from pkbench_core.devices import DEVICES, Device
from pkbench_core.errors import BadRequestError, choose, quote
from pkbench_core.manifest import Architecture, Manifest, Parameter, evaluate
from pkbench_core.spec import JobRequest, JobSpec
from pkbench_core.vectors import VectorFile, dump_file


def resolve(request: JobRequest, catalogue: Catalogue, artifacts: ArtifactStore) -> tuple[JobSpec, Design]:
    """The request's spec and design. Its vector file, once found sound, is put in the artifact store."""
    scheme = catalogue.get(request.scheme)
    manifest = scheme.manifest
    operation = choose("operation", request.operation, manifest.operations)
    architecture_name = next(iter(operation.architectures)) if request.architecture is None else request.architecture
    architecture = choose("architecture", architecture_name, operation.architectures)
    device = choose("device", request.device, DEVICES)

    file = _vector_file(request, artifacts)
    if file is None:
        set_name = manifest.default_set if request.set is None else request.set
        choose("set", set_name, manifest.sets)
        overrides = request.parameters
    else:
        set_name = file.set
        overrides = _overrides_with_file(request, file, manifest)

    parameters = _parameters(manifest, architecture, set_name, overrides)
    design = Design(scheme, request.operation, architecture_name, parameters)
    resolved = {
        "set": set_name,
        "architecture": architecture_name,
        "parameters": parameters,
        "speed_grade": _speed_grade(request.speed_grade, device),
        "target_mhz": request.target_mhz or device.default_target_mhz,
        "cases": request.cases or evaluate(operation.cases, parameters),
        "vectors": file and artifacts.put_bytes(dump_file(file.read_checked(design), design, set_name)).sha256,
    }
    return JobSpec.model_validate(request.model_dump(exclude=set(resolved)) | resolved), design


def _vector_file(request: JobRequest, artifacts: ArtifactStore) -> VectorFile | None:
    if request.vectors is None:
        return None
    if isinstance(request.vectors, dict):
        return VectorFile.of(request.vectors)
    try:
        return VectorFile.of(json.loads(artifacts.read(request.vectors)))
    except (OSError, ValueError):
        message = (
            f"expected a vector file's JSON object, or an earlier job's spec.vectors; found {quote(request.vectors)}"
        )
        raise BadRequestError("vectors", message) from None


def _overrides_with_file(request: JobRequest, file: VectorFile, manifest: Manifest) -> dict[str, int]:
    """The file fixes the mathematics, since its answers hold for nothing else; the request may add knobs."""
    for field in ("scheme", "operation", "set"):
        asked, found = getattr(request, field), getattr(file, field)
        if asked not in (None, found):
            raise BadRequestError(f"vectors.{field}", f"the file is for {quote(found)}, but the job for {quote(asked)}")
    for name in file.parameters:
        choose("vectors.parameters", name, manifest.parameters)
    fixed = choose("vectors.set", file.set, manifest.sets) | file.parameters
    for name, value in request.parameters.items():
        if fixed.get(name, value) != value:
            raise BadRequestError(f"parameters.{name}", f"the vector file is for {name} = {quote(fixed[name])}")
    return fixed | request.parameters


def _parameters(
    manifest: Manifest, architecture: Architecture, set_name: str, overrides: Mapping[str, int]
) -> dict[str, int]:
    declared: dict[str, Parameter] = {**manifest.parameters, **architecture.parameters}
    values = manifest.sets[set_name] | {
        name: knob.set_defaults.get(set_name, knob.default) for name, knob in architecture.parameters.items()
    }
    for name, value in overrides.items():
        parameter = choose("parameters", name, declared)
        if not parameter.allows(value):
            raise BadRequestError(f"parameters.{name}", f"out of range; allowed: {parameter.describe_range()}")
        values[name] = value
    for constraint in manifest.constraints + architecture.constraints:
        if not evaluate(constraint.holds, values):
            chosen = ", ".join(f"{name} = {declared[name].show(value)}" for name, value in values.items())
            raise BadRequestError(f"parameters.{constraint.parameter}", f"{constraint.message} (here {chosen})")
    return values


def _speed_grade(asked: int | None, device: Device) -> int | None:
    if asked is None:
        return device.default_speed_grade
    if asked not in device.speed_grades:
        allowed = ", ".join(map(str, device.speed_grades)) or "none; leave it out"
        raise BadRequestError("speed_grade", f"not a grade of {device.name}; allowed: {allowed}")
    return asked
