"""Keeps released imports working. The code is in ``pkbench_core.files.blobs``."""

from pkbench_core.files.blobs import CHUNK_BYTES, Blob, Blobs, Bucket, Folder, open_blobs, write_atomically

__all__ = ["CHUNK_BYTES", "Blob", "Blobs", "Bucket", "Folder", "open_blobs", "write_atomically"]
