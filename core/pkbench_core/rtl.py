"""Keeps released imports working. The code is in ``pkbench_core.designs``."""

from collections.abc import Sequence
from pathlib import Path

from pkbench_core.designs.files import contents, own_files, read_sources
from pkbench_core.designs.rtl import CPU, LIBRARY, compiled, rtl_files
from pkbench_core.designs.wrapper import wrapper

__all__ = ["CPU", "LIBRARY", "compiled", "gather", "own_files", "read_sources", "wrapper"]


def gather(folder: Path, sources: Sequence[str], dut: str) -> dict[str, bytes]:
    return contents(rtl_files(folder, sources, dut))
