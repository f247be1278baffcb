"""Keeps released imports working. The code is in ``pkbench_core.jobs.bundle``."""

from pkbench_core.jobs.bundle import SOURCES, make_bundle

__all__ = ["SOURCES", "make_bundle"]
