"""The commands for writing a core: ``new``, ``check`` and ``vectors``."""

import functools
import json
import os
import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from pkbench_cli import render
from pkbench_cli.common import DESIGN_FAILED, NO_VERDICT, AsJson, Designs, err, exit_statuses, fail, out, pairs
from pkbench_cli.measure import (
    SOURCES,
    Clocks,
    CoresRoots,
    CoreTarget,
    Defines,
    FileLists,
    Generics,
    IncludeDirs,
    module_of,
)
from pkbench_core.designs.any_module import Sources
from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.designs.code import workload
from pkbench_core.designs.design import Design
from pkbench_core.designs.existing_core import SUITE, describe, folder_for
from pkbench_core.designs.first_manifest import Task
from pkbench_core.designs.scaffold import scaffold
from pkbench_core.errors import BadRequestError, choose, validated
from pkbench_core.files.artifacts import ArtifactStore
from pkbench_core.files.atomic import output_file
from pkbench_core.files.blobs import open_blobs
from pkbench_core.jobs.request import JobRequest
from pkbench_core.jobs.resolve import resolve
from pkbench_core.processes.scratch import scratch_folder
from pkbench_core.records.ports import Ports
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.settings import Settings
from pkbench_core.targets.devices import DEFAULT_DEVICE, DEVICES, Device
from pkbench_core.vectors.json_file import dump_file
from pkbench_core.vectors.rsp import dump_rsp
from pkbench_core.vectors.sources import open_stored
from pkbench_worker.flow.tools.toolchain import Toolchain


def new(
    name: Annotated[Path, typer.Argument(help="The scheme's name, or a path that ends in it.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[--from FILE...]", exists=True, dir_okay=False, help=SOURCES),
    ] = None,
    designs: Annotated[Path | None, typer.Option(metavar="DIR", help="Where its folder goes.")] = None,
    # A flag, since an option cannot take all the words to which a shell expands a pattern.
    existing: Annotated[
        bool, typer.Option("--from", help="Describe the existing core in the files that follow.")
    ] = False,
    top: Annotated[str | None, typer.Option(metavar="MODULE", help="Its top module or entity.")] = None,
    implements: Annotated[
        str | None, typer.Option(metavar="SCHEME", help="The bundled scheme whose model is to judge it.")
    ] = None,
    operation: Annotated[
        str | None, typer.Option(help="What it does. Default: the scheme's only one, or apply.")
    ] = None,
    file_list: FileLists = None,
    core_target: CoreTarget = None,
    cores_root: CoresRoots = None,
    clock: Clocks = None,
    param: Generics = None,
    define: Defines = None,
    include_dir: IncludeDirs = None,
    device: Annotated[str | None, typer.Option(help="Whose primitives the RTL may use.")] = None,
) -> None:
    """Write a scheme folder with a small working core; or with --from, a manifest for a core that you have.

    That manifest goes in the current folder if it holds the files, and otherwise at the top of their repository.

    Exit status: 0 written; 2 bad request; 3 the tools cannot read the RTL.
    """
    folder = (designs or Path()) / name
    with exit_statuses():
        if not existing:
            if any((files, file_list, core_target, cores_root)) or any(
                (top, implements, operation, clock, param, define, include_dir, device)
            ):
                raise BadRequestError("from", "to describe an existing core, give --from FILE... and --top MODULE")
            _report(scaffold(folder), [], folder.name, "multiply")
            return
        sources = Sources(files or [], file_list or [], core_target, cores_root or [])
        module = module_of(top, sources, clock, param, define, include_dir)
        bundled = {scheme.manifest.name: scheme for scheme in Catalogue().all()} if implements is not None else {}
        task = Task.of(operation, None if implements is None else choose("implements", implements, bundled))
        is_placed = folder != Path(folder.name) or module.common_folder.is_relative_to(folder.absolute())
        read_ports = functools.partial(_read_ports, choose("device", device or DEFAULT_DEVICE, DEVICES))
        written = describe(folder.name, task, module, folder_for(module, folder if is_placed else None), read_ports)
    written = [Path(os.path.relpath(path)) for path in written]
    to_do = [f"Finish what {written[0]} marks with TODO."]
    if task.vector_file:
        to_do.append(f"Write known answers in {written[0].with_name(task.vector_file)}.")
    _report(written, [*to_do, "Then:"], folder.name, task.operation)


def _read_ports(device: Device, design: Design) -> Ports:
    from pkbench_worker.flow.reading.sources import for_synthesis
    from pkbench_worker.flow.reading.wording import Wording, without_log
    from pkbench_worker.flow.steps.runner import Runner

    settings = Settings()
    Toolchain.ensure(settings, err.print)
    try:
        ports = for_synthesis(Runner(settings, ArtifactStore(open_blobs(settings, "artifacts"))), design, device).ports
    except StageFailedError as error:
        fail(Wording(design, Path.cwd())(without_log(error.failure.message)), NO_VERDICT)
    assert ports
    return ports


def _report(written: list[Path], advice: list[str], name: str, operation: str) -> None:
    folder = Path(os.path.commonpath(written))
    quoted, suite = shlex.quote(str(folder)), shlex.quote(str(folder / SUITE))
    lines = [*(f"Wrote {path}" for path in written), "", *advice, f"  pkbench check {quoted}"]
    lines += [f"  pkbench run {name} {operation} --designs {quoted}", f"  pkbench gate {suite}"]
    out.print(render.plain("\n".join(lines)))


def check(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A scheme's folder, or a folder of them.")] = Path(),
    as_json: AsJson = False,
    strict: Annotated[bool, typer.Option("--strict", help="Take the linter's warnings of style for faults.")] = False,
    device: Annotated[str, typer.Option(help="Whose primitives the RTL may use.")] = DEFAULT_DEVICE,
) -> None:
    """Find faults of the manifest, the RTL and the handshake, each with its file and line.

    Exit status: 0 none; 1 some; 2 no scheme is there.
    """
    from pkbench_worker.check.folder import check_folder

    with exit_statuses():
        found = check_folder(folder.absolute(), Settings(), err.print, device)
    faults = [fault for fault in found if strict or not fault.style]
    if passed_over := len(found) - len(faults):
        err.print(f"{passed_over} {'warning' if passed_over == 1 else 'warnings'} of style, which --strict lists.")
    if as_json:
        print(json.dumps([fault.model_dump(mode="json") for fault in faults], indent=2))
    else:
        for fault in faults:
            out.print(render.plain(f"{os.path.relpath(fault.file)}:{fault.line}: {fault.kind}: {fault.message}"))
        out.print(f"{len(faults) or 'No'} {'fault' if len(faults) == 1 else 'faults'} found.")
    raise typer.Exit(DESIGN_FAILED if faults else 0)


def vectors(
    scheme: str,
    operation: str,
    set_name: Annotated[str | None, typer.Option("--set", help="Parameter set. Default: the scheme's.")] = None,
    param: Annotated[list[str] | None, typer.Option(metavar="K=V", help="Override a parameter.")] = None,
    cases: Annotated[int | None, typer.Option(help="Random cases, beside the edge cases. Default: as `run`.")] = None,
    vector_seed: Annotated[int, typer.Option(help="Seeds the keys and the inputs.")] = 1,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Default: standard output.")] = None,
    kind: Annotated[
        Literal["json", "rsp"] | None, typer.Option("--format", help="Default: rsp for a .rsp file, else json.")
    ] = None,
    designs: Designs = None,
) -> None:
    """Write a vector file: the cases that `run` would check with the same options."""
    with exit_statuses(), scratch_folder() as scratch:
        names = {"scheme": scheme, "operation": operation, "set": set_name, "parameters": pairs("parameters", param)}
        request = validated(JobRequest, names | {"cases": cases, "vector_seed": vector_seed})
        artifacts = ArtifactStore(scratch)
        spec, design = resolve(request, Catalogue(Settings().design_folders), artifacts)
        with design.scheme.blamed():
            if spec.vectors:
                groups = open_stored(spec.vectors, artifacts).read(design.signature)
            elif (model := design.model()) is None:
                raise BadRequestError("operation", f"{scheme} has neither a model of {operation} nor a vector file")
            else:
                try:
                    groups = workload.generate(
                        model, keyed=bool(design.operation.key), cases=spec.cases, seed=vector_seed
                    )
                except StageFailedError as error:
                    raise BadRequestError("vector_seed", error.failure.message) from error
        as_rsp = kind == "rsp" if kind else output is not None and output.suffix.lower() == ".rsp"
        data = (dump_rsp if as_rsp else dump_file)(groups, design.contract, spec.set)
        if output:
            with output_file(output) as file:
                file.write(data)
        else:
            sys.stdout.buffer.write(data)
