"""Which files of its folder a design uses, at any parameters. They go into an upload even if git ignores them."""

import contextlib
import glob
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path

from pkbench_core.designs.catalogue import MANIFEST, read_manifest
from pkbench_core.errors import BadRequestError
from pkbench_core.records.manifest import Architecture, Operation
from pkbench_core.rtl.files import SourceFile, leaves_its_folder
from pkbench_core.rtl.generics import literal
from pkbench_core.rtl.project import Project
from pkbench_core.rtl.references import with_references
from pkbench_core.rtl.wrapper import MACRO_EXPRESSION, macro_lines
from pkbench_core.uploads.python_usage import used_by_python
from pkbench_core.vectors.nist_names import NIST_NAMES
from pkbench_core.vectors.sources import files_for


def vector_paths(operation: Operation) -> list[str]:
    named = operation.vectors
    return list(named.values()) if isinstance(named, dict) else [named] if named else []


def used_files(folder: Path, among: list[str]) -> set[str]:
    """Of these paths. What is wrong with the design is passed over here, since submitting it will say so."""
    used = [folder / MANIFEST, folder / NIST_NAMES]
    with contextlib.suppress(BadRequestError):
        manifest = read_manifest(folder / MANIFEST)
        vectors = list(_vectors_of_suites(folder))
        for operation in manifest.operations.values():
            vectors += vector_paths(operation)
            used += [path for core in operation.architectures.values() for path in _sources(folder, core)]
        for path in vectors:
            with contextlib.suppress(BadRequestError, OSError, ValueError):
                used += [] if leaves_its_folder(path) else files_for(folder / path)
        if not manifest.implements:
            used += [folder / path for path in used_by_python(folder, among)]
    return {os.path.relpath(path, folder) for path in used}.intersection(among)


def _sources(folder: Path, core: Architecture) -> Iterator[Path]:
    patterns = [*core.sources, *(core.firmware.sources if core.firmware else [])]
    if any(map(leaves_its_folder, [*patterns, *core.include_dirs])):
        return
    yield from (folder / path for each in patterns for path in glob.glob(each, root_dir=folder, recursive=True))  # noqa: PTH207
    # A macro may name a data file, and in such a name %d stands for any text.
    macros = "".join(f"`define {name} {MACRO_EXPRESSION.sub('%d', str(text))}\n" for name, text in core.defines.items())
    project = Project.of(folder, core, trusted=False)
    with contextlib.suppress(BadRequestError):
        project.add_patterns(core.sources)
    yield from (folder / path for path in (*project.lists, *project.sources))
    generics = project.generics(core.top) | core.fixed_generics
    with contextlib.suppress(BadRequestError):
        macros += macro_lines({}, {}, project.defines | {name: literal(value) for name, value in generics.items()})
        found = with_references(project, [SourceFile("macros.sv", macros.encode())], None)
        yield from (file.path for file in found if file.path)


def _vectors_of_suites(folder: Path) -> Iterator[str]:
    for suite in folder.glob("*.toml"):
        with contextlib.suppress(OSError, ValueError, RecursionError, KeyError, TypeError, AttributeError):
            jobs = tomllib.loads(suite.read_text(encoding="utf-8-sig"))["jobs"]
            yield from (job["vectors"] for job in jobs if isinstance(job.get("vectors"), str))
