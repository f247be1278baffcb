"""Keeps released imports working. The code is in ``pkbench_core.studies.history``."""

from pkbench_core.studies.history import History, HistoryPoint, HistoryQuery

__all__ = ["History", "HistoryPoint", "HistoryQuery"]
