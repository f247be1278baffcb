"""Keeps released imports working. The code is in ``pkbench_core.designs.design``."""

from pkbench_core.designs.design import Design
from pkbench_core.fingerprints.digest import digest_of

__all__ = ["Design", "digest_of"]
