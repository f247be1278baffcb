"""Measurements of the service itself. Each module says how to run it."""
