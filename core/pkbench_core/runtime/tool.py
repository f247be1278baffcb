"""Runs one command under limits on time and resident memory."""

import contextlib
import os
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

import psutil

from pkbench_core.runtime.processes import process_group

# Finding a tool's processes is not free, so the pauses between two looks grow.
_FIRST_POLL_S = 0.05
_LAST_POLL_S = 0.5
# A child sees no other variable of its parent's, so CXXFLAGS or VERILATOR_ROOT cannot change a result.
_INHERITED = ("HOME", "PYTHONPATH", "PYTHONUSERBASE")


@dataclass(frozen=True)
class Ending:
    reason: Literal["exited", "time", "memory", "stopped"]
    exit_status: int | None
    peak_memory_mb: float


def base_environment(scratch: Path) -> dict[str, str]:
    return {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
        "PATH": os.defpath,
        "TMPDIR": str(scratch),
        "LC_ALL": "C",
        "PYTHONHASHSEED": "0",  # So that a model's sets have one order.
        "OPENBLAS_NUM_THREADS": "1",
    }


def _resident_mb(pid: int) -> float:
    """Of a process and its descendants. Address space cannot be the limit: WebAssembly reserves gigabytes."""
    total = 0
    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
    return total / 2**20


def run_tool(
    argv: Sequence[str],
    *,
    folder: Path,
    env: Mapping[str, str],
    log: IO[bytes],
    deadline: float,
    memory_limit_mb: float,
    stop: threading.Event,
) -> Ending:
    """``deadline`` is on the monotonic clock. However this ends, none of the command's processes is left."""
    peak, pause = 0.0, _FIRST_POLL_S
    with process_group(argv, env=env, cwd=folder, output=log) as process:
        while True:
            peak = max(peak, _resident_mb(process.pid))
            if stop.is_set():
                return Ending("stopped", None, peak)
            if peak > memory_limit_mb:
                return Ending("memory", None, peak)
            if time.monotonic() > deadline:
                return Ending("time", None, peak)
            with contextlib.suppress(subprocess.TimeoutExpired):
                return Ending("exited", process.wait(pause), peak)
            pause = min(1.1 * pause, _LAST_POLL_S)
