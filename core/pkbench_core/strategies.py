"""Keeps released imports working. The code is in ``pkbench_core.targets.strategies``."""

from pkbench_core.targets.strategies import DEFAULT_STRATEGY, PLAIN, STRATEGIES, Strategy

__all__ = ["DEFAULT_STRATEGY", "PLAIN", "STRATEGIES", "Strategy"]
