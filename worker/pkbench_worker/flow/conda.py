"""Installs conda-forge packages into a folder of their own, once. The wheel's build hook uses this file too."""

import asyncio
import hashlib
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock

Progress = Callable[[str], None]


def once(marker: Path, work: Callable[[], None], progress: Progress) -> None:
    """Does the work unless it was finished before. Processes that arrive together wait for the first."""
    if marker.exists():
        return
    marker.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(marker.with_name(f"{marker.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except TimeoutError:
        progress("Waiting for another process that is installing the tools")
        lock.acquire()
    try:
        if not marker.exists():
            work()
            marker.touch()
    finally:
        lock.release()


def ensure_prefix(root: Path, name: str, specs: Sequence[str], progress: Progress) -> Path:
    """The folder under ``root`` that holds these packages. Its name changes with them."""
    prefix = root / f"{name}-{hashlib.sha256(' '.join(specs).encode()).hexdigest()[:12]}"

    def work() -> None:
        progress(f"Installing {', '.join(specs)} from conda-forge into {prefix}")
        shutil.rmtree(prefix, ignore_errors=True)
        asyncio.run(_install(prefix, specs, root / "packages", progress))

    once(root / f"{prefix.name}.ready", work, progress)
    return prefix


async def _install(prefix: Path, specs: Sequence[str], cache: Path, progress: Progress) -> None:
    # Imported here because it starts threads, which a process that is about to fork must not have.
    import rattler
    from rattler.install import InstallerReporter

    gateway = rattler.Gateway(cache_dir=cache / "index")
    virtual = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, gateway=gateway, virtual_packages=virtual)
    progress(f"  {len(records)} packages, {sum(record.size or 0 for record in records) / 1e6:.0f} MB to fetch")

    class Reporter(InstallerReporter):
        done = 0

        def on_transaction_operation_complete(self, operation: int) -> None:
            self.done += 1
            if self.done % 20 == 0 or self.done == len(records):
                progress(f"  installed {self.done} of {len(records)}")

    reporter = Reporter()  # type: ignore[abstract]  # The other callbacks do nothing by default.
    await rattler.install(records, prefix, cache_dir=cache, show_progress=False, reporter=reporter)
