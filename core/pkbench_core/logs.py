"""Keeps released imports working. The code is in ``pkbench_core.runtime.logs``."""

from pkbench_core.runtime.logs import configure_logging

__all__ = ["configure_logging"]
