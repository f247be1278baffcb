"""Puts a first manifest and suite beside an existing core."""

from collections.abc import Callable
from pathlib import Path

from pkbench_core.designs.any_module import AnyModule
from pkbench_core.designs.catalogue import MANIFEST
from pkbench_core.designs.design import Design
from pkbench_core.designs.first_manifest import Task, first_manifest, first_suite
from pkbench_core.designs.scaffold import check_name
from pkbench_core.errors import BadRequestError
from pkbench_core.records.ports import Ports

SUITE = "gate.toml"


def folder_for(module: AnyModule, wanted: Path | None) -> Path:
    """It holds all the sources, since an upload may name no file outside its folder.

    An upload also sends the whole folder, so this never chooses one beyond the core's repository, or the user's home.
    """
    common = module.common_folder
    above = [common, *common.parents]
    if wanted is not None:
        for folder in above:
            if folder.resolve() == wanted.resolve():
                return folder
        raise BadRequestError("name", f"the manifest's folder must hold all the sources, and {wanted} does not")
    above = [folder for folder in above if folder.name and not Path.home().is_relative_to(folder)]
    if not above:
        advice = "move them into a folder of the core's own"
        raise BadRequestError("from", f"only {common} holds all the sources, and an upload would send it all; {advice}")
    return next((folder for folder in above if folder == Path.cwd() or (folder / ".git").is_dir()), common)


def describe(
    name: str, task: Task, module: AnyModule, folder: Path, read_ports: Callable[[Design], Ports]
) -> list[Path]:
    """Returns the files that it wrote. It writes none unless it can write all."""
    check_name(name)
    paths = [folder / MANIFEST, folder / SUITE]
    for path in paths:
        if path.exists() or path.is_symlink():
            raise BadRequestError("name", f"{path} exists already, and has been left as it is")
    ports = read_ports(module.design_in(folder))
    texts = first_manifest(name, task, module.reading_keys(folder), ports), first_suite(name, task)
    for path, text in zip(paths, texts, strict=True):
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    return paths
