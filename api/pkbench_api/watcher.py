"""Tells the requests that follow jobs when to look again, with one query for all of them."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Sequence
from typing import TypeVar

from pkbench_core.gate.records import Gate
from pkbench_core.jobs.record import Job
from pkbench_core.store.database import AWAY
from pkbench_core.store.jobs import JobStore

POLL_S = 0.1

W = TypeVar("W", Job, Gate)


class Watcher:
    def __init__(self, jobs: JobStore) -> None:
        self._jobs = jobs
        self._watched: Counter[str] = Counter()
        self._marks: dict[str, list[object]] = {}
        self._looked = asyncio.Event()

    async def run(self) -> None:
        while True:
            await asyncio.sleep(POLL_S)
            if self._watched:
                try:
                    self._marks = await asyncio.to_thread(self._jobs.marks, list(self._watched))
                except AWAY:
                    # Forgetting them makes everyone look again when it is back.
                    self._marks = {job_id: [object()] for job_id in self._watched}
                looked, self._looked = self._looked, asyncio.Event()
                looked.set()

    async def changes(self, job_ids: Sequence[str]) -> AsyncGenerator[None, None]:
        """Yields whenever one of the jobs, or of their logs, may have changed."""
        self._watched.update(job_ids)
        try:
            seen = None
            while True:
                await self._looked.wait()
                if (marks := [self._marks.get(job_id) for job_id in job_ids]) != seen:
                    seen = marks
                    yield
        finally:
            self._watched -= Counter(job_ids)

    async def finished(self, work: W, refresh: Callable[[W], W], seconds: float) -> W:
        """Once it has finished, or as it is when the time is up."""
        job_ids = [job.id for job in work.jobs] if isinstance(work, Gate) else [work.id]
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds), contextlib.aclosing(self.changes(job_ids)) as changes:
                while seconds and work.status in ("queued", "running"):
                    await anext(changes)
                    with contextlib.suppress(*AWAY):
                        work = await asyncio.to_thread(refresh, work)
        return work
