"""The schemes on offer: one for each folder with a manifest."""

import contextlib
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from pydantic import ValidationError

from pkbench_core.designs.code import loading
from pkbench_core.designs.implementing import inheriting
from pkbench_core.designs.manifest_lines import line_of
from pkbench_core.errors import BadRequestError, Problem, choose, problems_of, quote
from pkbench_core.paths import HDL
from pkbench_core.records.manifest import Manifest
from pkbench_core.vectors.nist_names import Names

MANIFEST = "manifest.toml"
_NAME = re.compile(r"""^name *= *["']([a-z][a-z0-9_-]*)["']""", re.MULTILINE)


@dataclass(frozen=True)
class Scheme:
    folder: Path
    manifest: Manifest
    upload: str | None = None
    """The digest of its folder, if it was uploaded. Nothing in such a folder is trusted."""

    @property
    def is_bundled(self) -> bool:
        return self.folder.parent == HDL

    @property
    def python_files(self) -> list[Path]:
        return loading.python_files(self.folder)

    @property
    def nist_names(self) -> Names:
        manifests, folders = [self.manifest], [self.folder]
        if implemented := self.manifest.implements:
            manifests.append(read_manifest(HDL / implemented / MANIFEST))
            folders.append(HDL / implemented)
        return Names.read(manifests, folders)

    def module(self, name: str) -> ModuleType | None:
        """Imports one of its Python files into this process, which the service never does."""
        return loading.module(self.folder, name)

    def blamed(self) -> AbstractContextManager[None]:
        return loading.blamed(self.folder)


@lru_cache(maxsize=64)
def parse_manifest(path: Path, data: bytes) -> Manifest:
    try:
        given = tomllib.loads(data.decode("utf-8-sig"))
        if not isinstance(implemented := given.get("implements"), str):
            return Manifest.model_validate(given)
        if implemented not in (bundled := manifests_in(HDL)):
            raise ValueError(f"implements: {quote(implemented)} is not one of {', '.join(bundled)}")
        return inheriting(given, read_manifest(bundled[implemented]))
    except ValidationError as error:
        line = line_of(data.decode("utf-8-sig"), error.errors()[0]["loc"])
        raise BadRequestError(f"{path}:{line}", str(BadRequestError.of(problems_of(error.errors())))) from error
    except (ValueError, RecursionError) as error:
        raise BadRequestError(str(path), str(error)) from error


def read_manifest(path: Path) -> Manifest:
    try:
        return parse_manifest(path, path.read_bytes())
    except OSError as error:
        raise BadRequestError(str(path), f"cannot be read: {error.strerror}") from error


def manifests_in(root: Path) -> dict[str, Path]:
    """By the name of the scheme. ``root`` is a scheme's folder, which may have any name, or a folder of them."""
    if not (root / MANIFEST).is_file():
        return {path.parent.name: path for path in sorted(root.glob(f"*/{MANIFEST}"))}
    try:
        return {read_manifest(root / MANIFEST).name: root / MANIFEST}
    except BadRequestError:  # Whoever asks for it by its name should hear what is wrong with it.
        with contextlib.suppress(OSError):
            if named := _NAME.search((root / MANIFEST).read_text(encoding="utf-8-sig", errors="replace")):
                return {named[1]: root / MANIFEST}
        return {root.resolve().name: root / MANIFEST}


class Catalogue:
    """It reads the folders at every call, so an edit needs no restart. A later folder replaces an earlier namesake."""

    def __init__(
        self, designs: Path | Sequence[Path] | None = None, uploads: Callable[[str], Path] | None = None
    ) -> None:
        """``uploads`` gives the folder of an upload, by its digest."""
        self._roots = [HDL, *([designs] if isinstance(designs, Path) else designs or [])]
        self._uploads = uploads

    def _manifests(self) -> dict[str, Path]:
        return {name: path for root in self._roots for name, path in manifests_in(root).items()}

    def get(self, name: str, upload: str | None = None) -> Scheme:
        if upload is None:
            return _load(name, choose("scheme", name, self._manifests()))
        found = self.uploaded(upload)
        if name != found.manifest.name:
            raise BadRequestError("scheme", f"the upload is of {found.manifest.name}, not of {quote(name)}")
        return found

    def uploaded(self, upload: str) -> Scheme:
        if self._uploads is None:
            raise BadRequestError("upload", "there is no such upload here")
        folder = self._uploads(upload)
        return Scheme(folder, read_manifest(folder / MANIFEST), upload)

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
