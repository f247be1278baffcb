"""Files stored under the hash of their content: logs, reports, netlists, simulators and vector files."""

import hashlib
import io
import re
import shutil
import uuid
from pathlib import Path
from typing import BinaryIO

from pkbench_core.schema import Record

_SHA256 = re.compile(r"[0-9a-f]{64}")


class Artifact(Record):
    sha256: str
    size: int


def write_atomically(path: Path, source: BinaryIO) -> None:
    """A reader sees the old file, or none, or the whole new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as target:
            shutil.copyfileobj(source, target)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class ArtifactStore:
    def __init__(self, root: Path) -> None:
        self._root = root

    def path(self, sha256: str) -> Path:
        if not _SHA256.fullmatch(sha256):
            raise ValueError("not a SHA-256")
        return self._root / sha256[:2] / sha256

    def read(self, sha256: str) -> bytes:
        return self.path(sha256).read_bytes()

    def put_bytes(self, data: bytes) -> Artifact:
        return self._put(io.BytesIO(data))

    def put_file(self, path: Path) -> Artifact:
        with path.open("rb") as file:
            return self._put(file)

    def is_intact(self, artifact: Artifact) -> bool:
        try:
            with self.path(artifact.sha256).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == artifact.sha256
        except OSError:
            return False

    def _put(self, source: io.BytesIO | io.BufferedReader) -> Artifact:
        sha256 = hashlib.file_digest(source, "sha256").hexdigest()
        artifact = Artifact(sha256=sha256, size=source.seek(0, io.SEEK_END))
        if not self.is_intact(artifact):
            source.seek(0)
            write_atomically(self.path(sha256), source)
        return artifact
