"""Keeps released imports working. The code is in ``pkbench_core.targets.devices``."""

from pkbench_core.targets.devices import DEFAULT_DEVICE, DEVICES, Device
from pkbench_core.targets.devices import FamilyName as Family

__all__ = ["DEFAULT_DEVICE", "DEVICES", "Device", "Family"]
