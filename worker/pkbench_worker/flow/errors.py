"""Keeps released imports working. The code is in ``pkbench_core.jobs.stage_errors``."""

from pkbench_core.jobs.stage_errors import StageFailedError, StepBusyError, StoppedError

__all__ = ["StageFailedError", "StepBusyError", "StoppedError"]
