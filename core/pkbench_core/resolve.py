"""Keeps released imports working. The code is in ``pkbench_core.jobs.resolve``."""

from pkbench_core.jobs.resolve import resolve, resolve_runnable

__all__ = ["resolve", "resolve_runnable"]
