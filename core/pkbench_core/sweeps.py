"""Keeps released imports working. The code is in ``pkbench_core.studies.sweeps``."""

from pkbench_core.studies.sweeps import (
    ALL,
    MAX_COMBINATIONS,
    Expansion,
    Skipped,
    Sweep,
    SweepPage,
    SweepPlan,
    SweepRequest,
    expand,
)

__all__ = [
    "ALL",
    "MAX_COMBINATIONS",
    "Expansion",
    "Skipped",
    "Sweep",
    "SweepPage",
    "SweepPlan",
    "SweepRequest",
    "expand",
]
