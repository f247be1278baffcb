"""The schemes on offer: one for each folder with a manifest."""

import hashlib
import importlib.util
import sys
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from pydantic import ValidationError

from pkbench_core.errors import BadRequestError, choose, problems_of
from pkbench_core.manifest import Manifest

MANIFEST = "manifest.toml"

# A wheel holds hdl/ inside this package; a checkout, at its top level.
_PACKAGE = Path(__file__).resolve().parent
HDL = _PACKAGE / "hdl" if (_PACKAGE / "hdl").is_dir() else _PACKAGE.parents[1] / "hdl"


def library_python_files() -> list[Path]:
    """The package that models and drivers share."""
    return sorted((HDL / "lib/python").rglob("*.py"))


@dataclass(frozen=True)
class Scheme:
    folder: Path
    manifest: Manifest

    @property
    def python_files(self) -> list[Path]:
        return sorted(self.folder.glob("*.py"))

    def module(self, name: str) -> ModuleType | None:
        """One of the folder's Python files. They form a package, whose name changes whenever one is edited."""
        if not (self.folder / f"{name}.py").exists():
            return None
        contents = [bytes(self.folder), *(path.read_bytes() for path in self.python_files)]
        package = ModuleSpec(f"pkbench_scheme_{hashlib.sha256(b''.join(contents)).hexdigest()[:16]}", None)
        package.submodule_search_locations = [str(self.folder)]
        sys.modules.setdefault(package.name, importlib.util.module_from_spec(package))
        return importlib.import_module(f"{package.name}.{name}")


@lru_cache(maxsize=64)
def _parse(path: Path, text: str) -> Manifest:
    try:
        manifest = Manifest.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise BadRequestError(str(path), str(error)) from error
    except ValidationError as error:
        raise BadRequestError(str(path), str(BadRequestError.of(problems_of(error.errors())))) from error
    if manifest.name != path.parent.name:
        raise BadRequestError(str(path), f"name must be that of its folder, {path.parent.name}")
    return manifest


class Catalogue:
    def __init__(self, designs: Path | None = None) -> None:
        self._roots = [HDL] if designs is None else [HDL, designs]

    def _manifests(self) -> dict[str, Path]:
        return {path.parent.name: path for root in self._roots for path in sorted(root.glob(f"*/{MANIFEST}"))}

    def get(self, name: str) -> Scheme:
        path = choose("scheme", name, self._manifests())
        return Scheme(path.parent, _parse(path, path.read_text(encoding="utf-8-sig")))

    def all(self) -> list[Scheme]:
        return [self.get(name) for name in self._manifests()]
