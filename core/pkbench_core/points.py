"""Keeps released imports working. The code is in ``pkbench_core.studies.table_rows``."""

from pkbench_core.studies.table_rows import MAX_POINTS, Figures, Point, PointHead, PointName, PointPage, PointQuery

__all__ = ["MAX_POINTS", "Figures", "Point", "PointHead", "PointName", "PointPage", "PointQuery"]
