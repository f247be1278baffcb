"""A child's scratch folder, and how much it has written."""

import contextlib
import math
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

_LEAST_BYTES = 2**16
"""What the smallest file or folder counts for, so that a limit on bytes also bounds their number."""


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = tempfile.TemporaryDirectory(prefix="pkbench-")
    try:
        yield Path(folder.name)
    finally:
        try:
            folder.cleanup()
        except (OSError, RecursionError):  # Python cannot remove a very deep tree.
            subprocess.run(["/bin/rm", "-rf", folder.name], check=True)


def holds_over(limit: int, folder: Path, pids: Iterable[int]) -> bool:
    """Files that these processes have deleted and still hold open count too."""
    total = float(sum({(file.st_dev, file.st_ino): file.st_size for file in _deleted(pids)}.values()))
    for size in _sizes(folder):
        if (total := total + max(size, _LEAST_BYTES)) >= limit:
            break
    return total >= limit


def _sizes(folder: Path) -> Iterator[float]:
    pending = [str(folder)]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    with contextlib.suppress(FileNotFoundError):
                        yield entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # What cannot be looked into may hold anything.
            yield math.inf


def _deleted(pids: Iterable[int]) -> Iterator[os.stat_result]:
    for pid in pids:
        with contextlib.suppress(OSError):
            for descriptor in Path(f"/proc/{pid}/fd").iterdir():
                with contextlib.suppress(OSError):
                    if (file := descriptor.stat()).st_nlink == 0:
                        yield file
