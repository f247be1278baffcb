"""The schemes on offer: one for each folder with a manifest."""

import contextlib
import hashlib
import importlib.util
import sys
import tomllib
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from pydantic import ValidationError

from pkbench_core.designs.manifest import Manifest
from pkbench_core.errors import BadRequestError, Problem, choose, problems_of

MANIFEST = "manifest.toml"

# A wheel holds hdl/ inside this package; a checkout, at its top level.
_PACKAGE = Path(__file__).resolve().parents[1]
HDL = _PACKAGE / "hdl" if (_PACKAGE / "hdl").is_dir() else _PACKAGE.parents[1] / "hdl"


def library_python_files() -> list[Path]:
    """The package that models and drivers share."""
    return sorted((HDL / "lib/python").rglob("*.py"))


class _SourceLoader(SourceFileLoader):
    """Keeps no bytecode, which Python would take for current after an edit of the same length in the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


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
        if package.name not in sys.modules:
            package.submodule_search_locations = [str(self.folder)]
            sys.path_importer_cache[str(self.folder)] = FileFinder(str(self.folder), (_SourceLoader, [".py"]))
            sys.modules[package.name] = importlib.util.module_from_spec(package)
        return importlib.import_module(f"{package.name}.{name}")

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """An exception out of the folder's Python becomes a bad request that names the file and the line."""
        try:
            yield
        except BadRequestError:
            raise
        except Exception as error:
            places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
            places += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
            own = [f"{file}:{line}" for file, line in places if Path(file).parent == self.folder]
            if not own:
                raise
            raise BadRequestError(own[-1], f"{type(error).__name__}: {error}") from error


@lru_cache(maxsize=64)
def _parse(path: Path, data: bytes) -> Manifest:
    try:
        return Manifest.model_validate(tomllib.loads(data.decode("utf-8-sig")))
    except ValidationError as error:
        raise BadRequestError(str(path), str(BadRequestError.of(problems_of(error.errors())))) from error
    except ValueError as error:
        raise BadRequestError(str(path), str(error)) from error


def read_manifest(path: Path) -> Manifest:
    try:
        return _parse(path, path.read_bytes())
    except OSError as error:
        raise BadRequestError(str(path), f"cannot be read: {error.strerror}") from error


def manifests_in(root: Path) -> dict[str, Path]:
    """By the name of the scheme. ``root`` is a scheme's folder, which may have any name, or a folder of them."""
    if not (root / MANIFEST).is_file():
        return {path.parent.name: path for path in sorted(root.glob(f"*/{MANIFEST}"))}
    try:
        return {read_manifest(root / MANIFEST).name: root / MANIFEST}
    except BadRequestError:
        return {root.resolve().name: root / MANIFEST}


class Catalogue:
    """It reads the folders at every call, so an edit needs no restart. A later folder replaces an earlier namesake."""

    def __init__(self, designs: Path | Sequence[Path] | None = None) -> None:
        self._roots = [HDL, *([designs] if isinstance(designs, Path) else designs or [])]

    def _manifests(self) -> dict[str, Path]:
        return {name: path for root in self._roots for name, path in manifests_in(root).items()}

    def get(self, name: str) -> Scheme:
        return _load(name, choose("scheme", name, self._manifests()))

    def all(self) -> list[Scheme]:
        """Those whose manifest is sound; see ``problems``."""
        return [found for found in self._survey() if isinstance(found, Scheme)]

    def problems(self) -> list[Problem]:
        absent = [Problem(field=str(root), message="is not a folder") for root in self._roots if not root.is_dir()]
        return absent + [found for found in self._survey() if isinstance(found, Problem)]

    def _survey(self) -> Iterator[Scheme | Problem]:
        for name, path in self._manifests().items():
            try:
                yield _load(name, path)
            except BadRequestError as error:
                yield from error.problems


def _load(name: str, path: Path) -> Scheme:
    manifest = read_manifest(path)
    if manifest.name != name:
        raise BadRequestError(str(path), f"name must be that of its folder, {name}")
    return Scheme(path.parent, manifest)
