"""What a server asks of a submission: that the queue has room, and that a retry makes nothing twice."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy import func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from pkbench_core.errors import BadRequestError, QueueFullError, TooLargeError
from pkbench_core.store.database import Database
from pkbench_core.store.tables import JobRow, ReceiptRow

T = TypeVar("T")


@dataclass(frozen=True)
class Admission:
    max_queued_jobs: int
    key: str | None = None
    """A hash of the sender and its ``Idempotency-Key``."""
    fingerprint: str = ""
    """A hash of the request."""

    def once(self, database: Database, make: Callable[[], T], find: Callable[[str], T | None]) -> T:
        """What this key has made before, or else what ``make`` stores now, calling ``admit``."""
        if (earlier := self._earlier(database, find)) is not None:
            return earlier
        try:
            return make()
        except (IntegrityError, QueueFullError):  # Perhaps because of a retry that arrived at the same moment.
            if (earlier := self._earlier(database, find)) is None:
                raise
            return earlier

    def admit(self, session: Session, made: str, jobs: int) -> None:
        """Call it in the transaction that stores ``made``, before its jobs are added."""
        limit = self.max_queued_jobs
        if jobs > limit:
            raise TooLargeError("queue", f"this makes {jobs:,} jobs, and the server's queue holds at most {limit:,}")
        if jobs:
            Database.lock(session, "queue")
            waiting = session.execute(select(func.count()).where(JobRow.status.in_(("queued", "running")))).scalar_one()
            if waiting + jobs > limit:
                raise QueueFullError("queue", f"{waiting:,} jobs are unfinished, and the limit is {limit:,}; try later")
        if self.key:
            session.add(ReceiptRow(key=self.key, fingerprint=self.fingerprint, made=made))
            session.flush()

    def _earlier(self, database: Database, find: Callable[[str], T | None]) -> T | None:
        if self.key is None:
            return None
        with database.read() as session:
            receipt = session.get(ReceiptRow, self.key)
        if receipt and receipt.fingerprint != self.fingerprint:
            raise BadRequestError("Idempotency-Key", "it has been used for a different request")
        return find(receipt.made) if receipt else None
