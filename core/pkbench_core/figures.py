"""Keeps released imports working. The code is in ``pkbench_core.jobs.merge_outcomes``."""

from pkbench_core.jobs.merge_outcomes import add_outcome, add_routes

__all__ = ["add_outcome", "add_routes"]
