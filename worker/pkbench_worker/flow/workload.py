"""Keeps released imports working. The code is in ``pkbench_core.bench.workload``."""

from pkbench_core.bench.workload import KEYS, MAX_REFUSALS_IN_A_ROW, generate

__all__ = ["KEYS", "MAX_REFUSALS_IN_A_ROW", "generate"]
