"""Connections, transactions and migration."""

import contextlib
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from pathlib import Path

from alembic import command
from alembic.config import Config
from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event, func, make_url, select
from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.orm import Session

from pkbench_core.runtime.settings import Settings

SQLITE_FILE = "pkbench.db"
AWAY = (OperationalError, InterfaceError, PoolTimeoutError)
"""The database is restarting, busy or full. The same call may work later."""


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `_begin_sqlite` starts the transactions.
    for pragma in ("busy_timeout = 30000", "journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # SQLite has no row locks, and a reader that turns writer fails at once if another has written since.
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN")


class Database:
    """Opening it brings the schema up to date."""

    def __init__(self, settings: Settings) -> None:
        settings.home.mkdir(parents=True, exist_ok=True)
        url = make_url(settings.database_login() or URL.create("sqlite", database=str(settings.home / SQLITE_FILE)))
        self._turn: contextlib.AbstractContextManager[object] = contextlib.nullcontext()
        if url.get_backend_name() == "sqlite":
            self.engine = create_engine(url)
            event.listen(self.engine, "connect", _configure_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
            # SQLite's waiting writers sleep and try again, so among many threads some would starve.
            self._turn = threading.RLock()
        else:
            self.engine = create_engine(url, pool_pre_ping=True, connect_args={"connect_timeout": 10})
        self._writer = self.engine.execution_options(writing=True)
        with FileLock(settings.home / "migrate.lock"):
            self._migrate()

    @contextlib.contextmanager
    def read(self) -> Iterator[Session]:
        with Session(self.engine) as session:
            yield session

    @contextlib.contextmanager
    def write(self, lock: str | None = None) -> Iterator[Session]:
        with self._turn, Session(self._writer) as session, session.begin():
            if lock:
                self.lock(session, lock)
            yield session

    @staticmethod
    def lock(session: Session, name: str) -> None:
        """Until it ends, this is the only transaction with a lock of this name. In SQLite every writer is alone."""
        if session.get_bind().dialect.name == "postgresql":
            session.execute(select(func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
        with self.write(lock="migrations") as session:
            config.attributes["connection"] = session.connection()
            command.upgrade(config, "head")
