"""Keeps released imports working. The code is in ``pkbench_core.designs.plugin``."""

from pkbench_core.designs.plugin import Driver, Model

__all__ = ["Driver", "Model"]
