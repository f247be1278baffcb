"""Finished steps, by their key. The files themselves are in the artifact store."""

import io
from pathlib import Path

from pydantic import BaseModel, ValidationError

from pkbench_core.artifacts import Artifact, ArtifactStore, write_atomically
from pkbench_core.results import StepRecord


class Entry(BaseModel):
    record: StepRecord
    log: Artifact
    products: dict[str, Artifact]


class StepCache:
    def __init__(self, root: Path, artifacts: ArtifactStore) -> None:
        self._root = root
        self._artifacts = artifacts

    def get(self, key: str) -> Entry | None:
        """A damaged entry is a miss."""
        try:
            entry = Entry.model_validate_json(self._path(key).read_bytes())
        except (OSError, ValidationError):
            return None
        intact = all(map(self._artifacts.is_intact, (entry.log, *entry.products.values())))
        return entry if intact else None

    def put(self, entry: Entry) -> None:
        write_atomically(self._path(entry.record.key), io.BytesIO(entry.model_dump_json().encode()))

    def _path(self, key: str) -> Path:
        return self._root / key[:2] / f"{key}.json"
