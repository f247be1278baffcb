"""Keeps released imports working. The code is in ``pkbench_core.designs.rtl``."""

from pkbench_core.designs.rtl import CPU, LIBRARY, compiled, gather, own_files, read_sources, wrapper

__all__ = ["CPU", "LIBRARY", "compiled", "gather", "own_files", "read_sources", "wrapper"]
