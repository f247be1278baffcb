"""Keeps released imports working. The code is in ``pkbench_core.vectors.rsp``."""

from pkbench_core.vectors.rsp import RspFile, dump_rsp

__all__ = ["RspFile", "dump_rsp"]
