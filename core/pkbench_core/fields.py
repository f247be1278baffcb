"""Keeps released imports working. The code is in ``pkbench_core.designs.fields``."""

from pkbench_core.designs.fields import (
    Bytes,
    Fields,
    FieldSet,
    Int,
    List,
    Shape,
    Signature,
    VariableBytes,
    shape_of,
    word_bytes,
)

__all__ = [
    "Bytes",
    "FieldSet",
    "Fields",
    "Int",
    "List",
    "Shape",
    "Signature",
    "VariableBytes",
    "shape_of",
    "word_bytes",
]
