"""Keeps released imports working. The code is in ``pkbench_core.bench.tally``."""

from pkbench_core.bench.tally import MAX_BINS, Tally

__all__ = ["MAX_BINS", "Tally"]
