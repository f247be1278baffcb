"""Imports a scheme's Python. The service does that only in a child process: see ``pkbench_core.designs.code.child``."""

import contextlib
import hashlib
import importlib.util
import sys
import traceback
from collections.abc import Iterator, Mapping
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from pkbench_core.designs.plugin import Driver, Model
from pkbench_core.errors import BadRequestError
from pkbench_core.vectors.contract import Contract


class _SourceLoader(SourceFileLoader):
    """Keeps no bytecode, which Python would take for current after an edit of the same length in the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


def python_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.py"))


def module(folder: Path, name: str) -> ModuleType | None:
    """One of the folder's Python files. They form a package, whose name changes whenever one is edited."""
    if not (folder / f"{name}.py").exists():
        return None
    contents = [bytes(folder), *(path.read_bytes() for path in python_files(folder))]
    package = ModuleSpec(f"pkbench_scheme_{hashlib.sha256(b''.join(contents)).hexdigest()[:16]}", None)
    if package.name not in sys.modules:
        package.submodule_search_locations = [str(folder)]
        sys.path_importer_cache[str(folder)] = FileFinder(str(folder), (_SourceLoader, [".py"]))
        sys.modules[package.name] = importlib.util.module_from_spec(package)
    return importlib.import_module(f"{package.name}.{name}")


def _table(folder: Path, name: str, table: str) -> Mapping[str, Any]:
    imported = module(folder, name)
    found = getattr(imported, table, None) if imported else {}
    if not isinstance(found, Mapping):
        raise BadRequestError(f"{folder / name}.py", f"must define {table}, a dict by operation")
    return found


def models(folder: Path) -> Mapping[str, type[Model]]:
    return _table(folder, "model", "MODELS")


def model(folder: Path, contract: Contract) -> Model | None:
    kind = models(folder).get(contract.operation)
    return kind(contract.parameters) if kind else None


def drivers(folder: Path, contract: Contract) -> list[Driver]:
    """One for each chip. Steps move the fields as they are, so a core with an interface of its own has no driver."""
    kinds = {} if contract.implements or contract.interface else _table(folder, "driver", "DRIVERS")
    kind: type[Driver] = kinds.get(contract.operation, Driver)
    return [
        kind(contract.signature, contract.architecture, contract.parameters, chip) for chip in range(contract.chips)
    ]


@contextlib.contextmanager
def blamed(folder: Path) -> Iterator[None]:
    """An exception out of the folder's Python becomes a bad request that names the file and the line."""
    try:
        yield
    except BadRequestError:
        raise
    except (Exception, SystemExit) as error:
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        places += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
        own = [f"{file}:{line}" for file, line in places if Path(file).parent == folder]
        if not own:
            raise
        raise BadRequestError(own[-1], f"{type(error).__name__}: {error}") from error
