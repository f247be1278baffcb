"""Keeps released imports working. The code is in ``pkbench_core.vectors.json_file``."""

from pkbench_core.vectors.json_file import (
    MAX_FILE_BYTES,
    MAX_FILE_CASES,
    MAX_FILE_GROUPS,
    REFUSED,
    Case,
    Group,
    T,
    VectorFile,
    dump_file,
    load_file,
    parse_json,
    write_file,
)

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
