import contextlib
import subprocess

import httpx
import pytest

from benchmarks.cluster import cluster, free_ports, programs
from tests.support.paths import DESIGNS
from tests.support.processes import wait_for


@pytest.fixture(scope="package")
def composed():
    """The compose file's services on PostgreSQL, with one worker. A test leaves them all running."""
    with cluster(DESIGNS, lease_s=4, concurrency=2) as running:
        running.up()
        running.start_workers("worker")
        yield running


@pytest.fixture
def bucket(tmp_path, monkeypatch):
    """On a SeaweedFS server."""
    flags = [f"-{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports = dict(zip(flags, free_ports(len(flags)), strict=True))
    for name, value in {
        "ENDPOINT": f"http://127.0.0.1:{ports['-s3.port']}",
        "ACCESS_KEY_ID": "test",
        "SECRET_ACCESS_KEY": "test",
    }.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    command = [programs("seaweedfs==4.18") / "weed", "server", "-s3", f"-dir={tmp_path}", "-ip=127.0.0.1"]
    command += [
        "-ip.bind=127.0.0.1",
        "-s3.port.iceberg=0",
        "-master.volumeSizeLimitMB=64",
        "-master.telemetry=false",
        "-master.electionTimeout=1s",
    ]
    command += [f"-{part}.localSocket={tmp_path}/{part}" for part in ("filer", "s3")]
    command += [f"{flag}={port}" for flag, port in ports.items()]

    def create():
        with contextlib.suppress(httpx.TransportError):
            made = httpx.post(f"http://127.0.0.1:{ports['-filer.port']}/buckets/results/")
            return made.is_success

    def answers():
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{ports['-s3.port']}/status").is_success

    with (
        (tmp_path / "weed.log").open("wb") as log,
        subprocess.Popen(command, cwd=tmp_path, stdout=log, stderr=log) as weed,
    ):
        try:
            yield lambda: wait_for(create) and wait_for(answers)
        finally:
            weed.kill()
