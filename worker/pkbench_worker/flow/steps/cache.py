"""Finished steps, by their key. The files themselves are in the artifact store."""

import io
from collections.abc import Collection
from pathlib import Path

from pydantic import BaseModel, ValidationError

from pkbench_core.files.artifacts import Artifact, ArtifactStore
from pkbench_core.files.blobs import Blobs, Folder
from pkbench_core.jobs.record import StepRecord


class Entry(BaseModel):
    record: StepRecord
    log: Artifact
    products: dict[str, Artifact]
    job_id: str | None = None
    """The job that ran it, if any did."""


class StepCache:
    def __init__(self, root: Path | Blobs, artifacts: ArtifactStore) -> None:
        self._blobs = Folder(root) if isinstance(root, Path) else root
        self._artifacts = artifacts

    def get(self, key: str, unread: Collection[str] = ()) -> Entry | None:
        """A damaged entry is a miss. Of the products in ``unread``, only the size is checked until they are used."""
        store = self._artifacts
        try:
            entry = Entry.model_validate_json(b"".join(self._blobs.chunks(f"{key}.json")))
            whole = (
                store.holds(file) if name in unread else store.is_intact(file) for name, file in entry.products.items()
            )
            return entry if store.is_intact(entry.log) and all(whole) else None
        except (OSError, ValidationError):
            return None

    def put(self, entry: Entry) -> None:
        self._blobs.put(f"{entry.record.key}.json", io.BytesIO(entry.model_dump_json().encode()))
