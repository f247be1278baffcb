"""Keeps released imports working. The code is in ``pkbench_core.base_models``."""

from pkbench_core.base_models import Record, StrictRecord

__all__ = ["Record", "StrictRecord"]
