"""Where bytes are kept: artifacts by their hash, in a folder or a bucket, and long sequences on disk."""
