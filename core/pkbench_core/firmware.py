"""Keeps released imports working. The code is in ``pkbench_core.designs.firmware``."""

from pkbench_core.designs.firmware import LIBRARY, gather_firmware

__all__ = ["LIBRARY", "gather_firmware"]
