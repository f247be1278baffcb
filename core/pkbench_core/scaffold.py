"""Keeps released imports working. The code is in ``pkbench_core.designs.scaffold``."""

from pkbench_core.designs.scaffold import scaffold

__all__ = ["scaffold"]
