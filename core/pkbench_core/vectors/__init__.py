"""Vector files: known answers, as users bring them and as the models make them. See docs/vectors.md.

The names here keep released imports working.
"""

from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from pkbench_core.errors import BadRequestError
from pkbench_core.vectors.cases import REFUSED, Case, Group
from pkbench_core.vectors.json_file import (
    MAX_FILE_BYTES,
    MAX_FILE_CASES,
    MAX_FILE_GROUPS,
    T,
    VectorFile,
    dump_file,
    parse_json,
    write_canonical,
)

if TYPE_CHECKING:
    from pkbench_core.designs.design import Design

__all__ = [
    "MAX_FILE_BYTES",
    "MAX_FILE_CASES",
    "MAX_FILE_GROUPS",
    "REFUSED",
    "Case",
    "Group",
    "T",
    "VectorFile",
    "dump_file",
    "load_file",
    "parse_json",
    "write_file",
]


def load_file(path: Path) -> dict[str, Any]:
    from pkbench_core.vectors.sources import load_vectors

    if not isinstance(content := load_vectors(path), dict):
        raise BadRequestError("vectors", "expected a JSON object with format, scheme, operation, set and groups")
    return content


def write_file(file: IO[bytes], groups: list[Group], design: "Design", set_name: str) -> None:
    write_canonical(file, groups, design.contract, set_name)
