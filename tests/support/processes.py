"""Starting the command, and watching processes."""

import contextlib
import os
import sys
import time

import psutil

from tests.support.paths import DESIGNS

PKBENCH = [sys.executable, "-m", "pkbench_cli"]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def living(processes):
    alive = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


def descendants(pid, named=""):
    """The processes under one, whose command line has this text."""
    found = []
    for process in psutil.Process(pid).children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if named in " ".join(process.cmdline()):
                found.append(process)
    return found


def environment(home, **settings):
    values = {"home": home, "designs": DESIGNS, **settings}
    return os.environ | {f"PKBENCH_{name.upper()}": str(value) for name, value in values.items()}
