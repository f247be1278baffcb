"""Schemes and their cores, as data: manifests, source files and their fingerprints."""
