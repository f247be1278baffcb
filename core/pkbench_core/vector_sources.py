"""Keeps released imports working. The code is in ``pkbench_core.vectors.sources``."""

from pkbench_core.vectors.sources import Given, as_given, load_vectors, open_stored, open_vectors, store_vectors

__all__ = ["Given", "as_given", "load_vectors", "open_stored", "open_vectors", "store_vectors"]
