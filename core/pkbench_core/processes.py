"""Keeps released imports working. The code is in ``pkbench_core.runtime.processes``."""

from pkbench_core.runtime.processes import process_group

__all__ = ["process_group"]
