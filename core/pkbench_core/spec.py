"""Keeps released imports working. The code is in ``pkbench_core.jobs.request``."""

from pkbench_core.jobs.request import (
    MAX_CASES,
    MAX_SEEDS,
    Integer,
    JobRequest,
    JobSpec,
    LabelFilter,
    LabelName,
    Labels,
    LabelValue,
    Vectors,
    labels_of,
    parse_integer,
)
from pkbench_core.jobs.stages import StageKind

__all__ = [
    "MAX_CASES",
    "MAX_SEEDS",
    "Integer",
    "JobRequest",
    "JobSpec",
    "LabelFilter",
    "LabelName",
    "LabelValue",
    "Labels",
    "StageKind",
    "Vectors",
    "labels_of",
    "parse_integer",
]
