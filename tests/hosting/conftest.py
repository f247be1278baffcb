import pytest

from benchmarks.cluster import cluster
from tests.support import DESIGNS


@pytest.fixture(scope="package")
def composed():
    """The compose file's services on PostgreSQL, with one worker. A test leaves them all running."""
    with cluster(DESIGNS, lease_s=4, concurrency=2) as running:
        running.up()
        running.start_workers("worker")
        yield running
