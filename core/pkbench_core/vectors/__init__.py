"""Vector files: known answers, as users bring them and as the models make them. See docs/vectors.md.

The names here keep released imports working.
"""

from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from pkbench_core.errors import BadRequestError, TooLargeError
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
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadRequestError("vectors", f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError("vectors", f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
    content = parse_json(data, "vectors")
    if not isinstance(content, dict):
        raise BadRequestError("vectors", "expected a JSON object with format, scheme, operation, set and groups")
    return content


def write_file(file: IO[bytes], groups: list[Group], design: "Design", set_name: str) -> None:
    write_canonical(file, groups, design.contract, set_name)
