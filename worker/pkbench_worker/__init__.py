"""Runs stages: under Celery, or in the process of ``pkbench run``."""
