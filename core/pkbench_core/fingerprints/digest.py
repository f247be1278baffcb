"""The hash behind every cache key and fingerprint."""

import hashlib
import json


def digest_of(value: object) -> str:
    """The SHA-256 of a JSON value, in which bytes count as their own SHA-256."""
    text = json.dumps(value, sort_keys=True, default=lambda data: hashlib.sha256(data).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()
