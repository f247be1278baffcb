"""Keeps released imports working. The code is in ``pkbench_core.jobs.archive``."""

from pkbench_core.jobs.archive import FORMAT, MAX_JSON_BYTES, Exported, read_results, restore_artifacts, write_archive

__all__ = ["FORMAT", "MAX_JSON_BYTES", "Exported", "read_results", "restore_artifacts", "write_archive"]
