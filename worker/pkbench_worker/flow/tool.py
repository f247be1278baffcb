"""Keeps released imports working. The code is in ``pkbench_core.runtime.tool``."""

from pkbench_core.runtime.tool import Ending, run_tool

__all__ = ["Ending", "run_tool"]
