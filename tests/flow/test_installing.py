"""The first install, from a channel on the loopback address that stalls."""

import hashlib
import io
import json
import os
import random
import tarfile
import threading
import time

import pytest

from pkbench_worker.flow.tools import conda
from tests.support.stored_files import http_server

_INDEX = {"name": "tool", "version": "1", "build": "0", "build_number": 0, "depends": [], "subdir": "noarch"}
_CONTENT = random.Random(1).randbytes(100_000)


def package():
    data = io.BytesIO()
    files = {"info/index.json": json.dumps(_INDEX).encode(), "info/files": b"share/tool\n", "share/tool": _CONTENT}
    with tarfile.open(fileobj=data, mode="w:bz2") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Takes the file that stalls halfway and how often, and a pause between the pieces of the package."""
    data, over = package(), threading.Event()
    record = _INDEX | {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
    served = {
        "/noarch/repodata.json": json.dumps({"packages": {"tool-1-0.tar.bz2": record}}).encode(),
        "/noarch/tool-1-0.tar.bz2": data,
    }

    def run(said, stalling="", times=0, pause_s=0):
        stalls = iter(range(1, times + 1))

        def answer(request):
            content = served.get(request.path)
            if content is None or request.command == "HEAD":
                request.reply(200 if content else 404, content or b"")
                return
            request.send_response(200)
            request.send_header("Content-Length", str(len(content)))
            request.end_headers()
            if request.path.endswith(stalling) and next(stalls, 0):
                request.wfile.write(content[: len(content) // 2])
                over.wait()
                return
            for start in range(0, len(content), 10_000):
                request.wfile.write(content[start : start + 10_000])
                time.sleep(pause_s)

        with http_server(answer) as url:
            monkeypatch.setattr(conda, "CHANNEL", url)
            try:
                return conda.ensure_prefix(tmp_path, "tool", ["tool==1"], said.append)
            finally:
                over.set()

    monkeypatch.setattr(conda, "SILENCE_S", 3)
    return run


@pytest.mark.slow
@pytest.mark.parametrize("stalling", ["repodata.json", ".tar.bz2"])
def test_a_stalled_download_is_tried_again(install, stalling):
    said = []
    assert (install(said, stalling, times=1) / "share/tool").read_bytes() == _CONTENT
    assert "  Attempt 1 of 3 failed: nothing arrived for 3 s" in said


@pytest.mark.slow
def test_a_slow_download_is_left_to_finish(install, monkeypatch):
    monkeypatch.setattr(conda, "SILENCE_S", 5)
    said = []
    assert (install(said, pause_s=0.6) / "share/tool").read_bytes() == _CONTENT
    assert not [line for line in said if "Attempt" in line]


@pytest.mark.slow
def test_it_gives_up_with_a_message(install, tmp_path, monkeypatch):
    monkeypatch.setattr(conda, "SILENCE_S", 0.5)
    with pytest.raises(conda.InstallError, match=r"3 attempts .* nothing arrived for 1.5 s. Check the network"):
        install([], ".tar.bz2", times=3)
    assert not list(tmp_path.glob("*.ready"))


def test_tools_do_not_go_into_a_folder_that_others_can_write(tmp_path, monkeypatch):
    monkeypatch.setattr(conda, "ELSEWHERE", tmp_path)
    (tmp_path / f"pkbench-{os.geteuid()}").mkdir()
    (tmp_path / f"pkbench-{os.geteuid()}").chmod(0o777)
    with pytest.raises(conda.InstallError, match="Set PKBENCH_TOOLCHAIN"):
        conda.ensure_prefix(tmp_path / "my tools", "tool", ["tool==1"], print)
