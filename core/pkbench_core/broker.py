"""Keeps released imports working. The code is in ``pkbench_core.runtime.broker``."""

from pkbench_core.runtime.broker import QUEUE, RUN_STAGE, UNREACHABLE, Broker, create_celery, logger

__all__ = ["QUEUE", "RUN_STAGE", "UNREACHABLE", "Broker", "create_celery", "logger"]
