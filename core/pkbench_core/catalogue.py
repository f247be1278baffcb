"""Keeps released imports working. The code is in ``pkbench_core.designs.catalogue``."""

from pathlib import Path

from pkbench_core.designs.catalogue import HDL, MANIFEST, Catalogue, Scheme, manifests_in, read_manifest

__all__ = ["HDL", "MANIFEST", "Catalogue", "Scheme", "library_python_files", "manifests_in", "read_manifest"]


def library_python_files() -> list[Path]:
    return sorted((HDL / "lib/python").rglob("*.py"))
