"""Keeps released imports working. The code is in ``pkbench_core.vectors.sources``."""

from pkbench_core.designs.design import Design
from pkbench_core.files.artifacts import ArtifactStore
from pkbench_core.vectors.cases import Group
from pkbench_core.vectors.json_file import dump_file
from pkbench_core.vectors.sources import Given, as_given, load_vectors, open_stored, open_vectors

__all__ = ["Given", "as_given", "load_vectors", "open_stored", "open_vectors", "store_vectors"]


def store_vectors(groups: list[Group], design: Design, set_name: str, artifacts: ArtifactStore) -> str:
    return artifacts.put_bytes(dump_file(groups, design, set_name)).sha256
