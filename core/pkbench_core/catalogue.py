"""Keeps released imports working. The code is in ``pkbench_core.designs.catalogue``."""

from pkbench_core.designs.catalogue import (
    HDL,
    MANIFEST,
    Catalogue,
    Scheme,
    library_python_files,
    manifests_in,
    read_manifest,
)

__all__ = ["HDL", "MANIFEST", "Catalogue", "Scheme", "library_python_files", "manifests_in", "read_manifest"]
