"""Keeps released imports working. The code is in ``pkbench_core.runtime.settings``."""

from pkbench_core.runtime.settings import AbsolutePath, SearchPath, Settings

__all__ = ["AbsolutePath", "SearchPath", "Settings"]
