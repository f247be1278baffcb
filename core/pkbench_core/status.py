"""Keeps released imports working. The code is in ``pkbench_core.runtime.health``."""

from pkbench_core.runtime.health import Health, QueueDepth, RunningStage, WorkerState

__all__ = ["Health", "QueueDepth", "RunningStage", "WorkerState"]
