"""Keeps released imports working. The code is in ``pkbench_core.files.artifacts``."""

from pkbench_core.files.artifacts import Artifact, ArtifactStore, is_sha256, write_atomically

__all__ = ["Artifact", "ArtifactStore", "is_sha256", "write_atomically"]
