"""Keeps released imports working. The code is in ``pkbench_core.files.spool``."""

from pkbench_core.files.spool import Spool, T

__all__ = ["Spool", "T"]
