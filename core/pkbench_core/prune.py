"""Keeps released imports working. The code is in ``pkbench_core.store.prune``."""

from pkbench_core.store.prune import Pruned, prune

__all__ = ["Pruned", "prune"]
