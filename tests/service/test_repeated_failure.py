"""A wrong result is repeated without a worker, but only with its list of wrong cases."""

import contextlib
import sqlite3

import pytest

from tests.support import PROBE, file_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("server")]


def test_a_failure_that_an_earlier_release_stored_is_run_again(server):
    file = file_of(PROBE | {"set": "w32"}, [({"addend": 77}, [({"x": x}, {"y": 0}) for x in (1, 2)])])
    request = PROBE | {"until": "simulate", "vectors": file}
    wrong = server.finished(server.submit(**request))["wrong_cases"]
    repeated = server.submit(**request)
    assert (wrong["count"], repeated["status"], repeated["wrong_cases"]) == (2, "failed", wrong)

    with contextlib.closing(sqlite3.connect(server.home / "pkbench.db")) as database, database:
        database.execute("UPDATE jobs SET result = json_remove(result, '$.wrong_cases') WHERE id = ?", [repeated["id"]])
    assert server.finished(server.submit(**request))["wrong_cases"] == wrong
