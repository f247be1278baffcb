"""Which workers are alive."""

import time

from sqlalchemy import delete, func, select

from pkbench_core.store.database import Database
from pkbench_core.store.tables import WorkerRow

ALIVE_S = 15


class WorkerRegister:
    def __init__(self, database: Database) -> None:
        self._database = database

    def beat(self, name: str) -> None:
        now = time.time()
        with self._database.write() as session:
            session.execute(delete(WorkerRow).where(WorkerRow.seen_at < now - ALIVE_S))
            session.merge(WorkerRow(name=name, seen_at=now))

    def alive(self) -> int:
        with self._database.read() as session:
            return session.execute(select(func.count()).where(WorkerRow.seen_at >= time.time() - ALIVE_S)).scalar_one()
