"""Keeps released imports working. The code is in ``pkbench_core.bench.judge``."""

from pkbench_core.bench.judge import Judge

__all__ = ["Judge"]
