"""Each guard of the sandbox, on files, servers and processes that the test makes; each act succeeds outside it."""

import dataclasses
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time

import psutil
import pytest

from pkbench_core.processes.sandbox import Sandbox, refusal
from pkbench_core.processes.scratch import scratch_folder
from pkbench_core.processes.tool import base_environment, run_tool
from pkbench_core.settings import Settings
from tests.support.processes import living, wait_for

PRELUDE = """\
import ctypes, fcntl, os, resource, signal, socket, subprocess, sys, time
def call(*arguments):
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.syscall(*arguments) < 0:
        raise OSError(ctypes.get_errno(), "failed")
"""


def run(code, sandbox, *, files=None, memory_mb=2000, seconds=60):
    with scratch_folder() as scratch, tempfile.TemporaryFile() as log:
        for name, text in (files or {}).items():
            (scratch / name).write_text(text)
        ending = run_tool(
            [sys.executable, "-P", "-c", PRELUDE + code],
            folder=scratch,
            env=base_environment(scratch),
            log=log,
            deadline=time.monotonic() + seconds,
            memory_limit_mb=memory_mb,
            stop=threading.Event(),
            sandbox=sandbox,
        )
        log.seek(0)
        output = log.read(10_000).decode()
    assert not scratch.exists()
    return ending, output


def assert_only_outside(act, sandbox=None):
    code = f"try:\n    {act}\nexcept OSError:\n    print('refused')\nelse:\n    print('done')"
    assert run(code, sandbox or Sandbox())[1] == "refused\n"
    assert run(code, None)[1] == "done\n"


@pytest.fixture
def secret(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    return tmp_path / "secret"


@pytest.fixture
def neighbour():
    with subprocess.Popen(["/bin/sleep", "600"], env={"TOKEN": "hidden"}) as process:
        yield process
        process.kill()


def test_ordinary_work_is_allowed(secret):
    code = f"""
import flint, numpy, pkbench_hdl, shutil, threading
os.makedirs("a/b"); shutil.copy({str(secret)!r}, "a/b/c"); os.rename("a/b/c", "d"); shutil.rmtree("a")
threading.Thread(target=subprocess.run, args=[["cat", "d"]]).start()"""
    assert refusal() is None
    assert run(code, Sandbox([secret]))[1] == "hidden"


@pytest.mark.parametrize("act", ["open(P).read()", "os.listdir(os.path.dirname(P))", "subprocess.run(P + '.sh')"])
def test_other_files_cannot_be_read(secret, act):
    secret.with_suffix(".sh").write_text("#!/bin/sh\n")
    secret.with_suffix(".sh").chmod(0o755)
    assert_only_outside(f"P = {str(secret)!r}; {act}")


@pytest.mark.parametrize(
    "act",
    [
        "open(P, 'a')",
        "open(P + '2', 'w')",
        "os.truncate(P, 0)",
        "os.open(P, os.O_RDONLY | os.O_TRUNC)",
        "os.unlink(P)",
        "os.rename(P, P + '2')",
        "os.chown(P, -1, os.getgid())",
        "os.link(P, 'link')",
        "os.symlink(P, 'link')",
        "os.mkfifo('pipe')",
        "os.mkdir('closed', 0o300)",
    ],
)
def test_an_input_cannot_be_changed_nor_a_trap_laid(secret, act):
    assert_only_outside(f"P = {str(secret)!r}; {act}", Sandbox([secret.parent]))


def test_an_inputs_mode_and_times_stay(secret):
    code = f"P = {str(secret)!r}; os.chmod(P, 0o777); os.fchmod(os.open(P, os.O_RDONLY), 0o777); os.utime(P, (1, 1))"
    for sandbox, changed in ((Sandbox([secret]), False), (None, True)):
        assert run(code, sandbox)[0].exit_status == 0
        assert (secret.stat().st_mode & 0o777 == 0o777, secret.stat().st_mtime == 1) == (changed, changed)


@pytest.mark.parametrize("name", ["home/pkbench.db", "home/uploads/other/core.v", "password", "link/pkbench.db"])
def test_private_files_under_a_readable_folder_stay_closed(tmp_path, name):
    own = tmp_path / "home/uploads/own"
    for path in (own / "core.v", own / "../other/core.v", own / "../../pkbench.db", tmp_path / "deep/tool"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    (tmp_path / "password").touch()
    (tmp_path / "link").symlink_to("home")
    settings = Settings(home=tmp_path / "link", database_password_file=tmp_path / "password")
    sandbox = Sandbox.of(settings, [tmp_path, own])
    assert_only_outside(f"open({str(tmp_path / name)!r})", sandbox)
    assert run(f"open({str(own / 'core.v')!r}); open({str(tmp_path / 'deep/tool')!r})", sandbox)[0].exit_status == 0


def test_a_folder_on_pythons_path_is_not_opened(secret, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(secret.parent))
    assert_only_outside(f"open({str(secret)!r})")


def test_no_input_is_imported_before_the_sandbox_closes(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", ".")
    files = {"sitecustomize.py": f"open({str(tmp_path / 'escaped')!r}, 'w')"}
    for sandbox, escaped in ((Sandbox(), False), (None, True)):
        assert run("", sandbox, files=files)[0].exit_status == 0
        assert (tmp_path / "escaped").exists() == escaped


@pytest.mark.parametrize(
    ("family", "kind"),
    [(socket.AF_INET, socket.SOCK_STREAM), (socket.AF_INET, socket.SOCK_DGRAM), (socket.AF_UNIX, socket.SOCK_STREAM)],
    ids=["tcp", "udp", "unix"],
)
def test_no_server_can_be_reached(family, kind):
    with scratch_folder() as folder, socket.socket(family, kind) as server:
        server.bind(str(folder / "socket") if family == socket.AF_UNIX else ("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            server.listen()
        assert_only_outside(f"socket.socket({family:d}, {kind:d}).connect({server.getsockname()!r})", Sandbox([folder]))


@pytest.mark.parametrize(
    "act",
    ["socket.socketpair()", "socket.socket(socket.AF_NETLINK, socket.SOCK_RAW)", "os.memfd_create('hidden')"],
)
def test_no_other_channel_can_be_made(act):
    assert_only_outside(act)


def test_there_is_no_io_uring():
    act = "call(425, 1, ctypes.create_string_buffer(120))"
    if run(act, None)[0].exit_status:
        pytest.skip("This machine has no io_uring")
    assert_only_outside(act)


@pytest.mark.parametrize(
    "act",
    [
        "os.kill(PID, signal.SIGCONT)",
        "os.pidfd_open(PID)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, PID)",
        "open(f'/proc/{PID}/environ').read()",
        "open(f'/proc/{PID}/cmdline').read()",
        "resource.prlimit(PID, resource.RLIMIT_CORE, (0, 0))",
        "os.setpriority(os.PRIO_PROCESS, PID, 19)",
    ],
)
def test_another_process_cannot_be_touched(neighbour, act):
    assert_only_outside(f"PID = {neighbour.pid}; {act}")


def test_nothing_can_be_traced():
    assert_only_outside("call(101, 0x4206, subprocess.Popen(['sleep', '600']).pid, 0, 0)")  # PTRACE_SEIZE


@pytest.mark.parametrize("act", ["os.setsid()", "os.setpgid(0, 0)"])
def test_the_process_group_cannot_be_left(act):
    assert_only_outside(act)


def test_an_orphan_ends_with_the_command():
    pid = int(run("os.system('sleep 600 & echo $!')", Sandbox())[1])
    wait_for(lambda: not living(process for process in psutil.process_iter() if process.pid == pid), 10)


def test_the_environment_tells_nothing(monkeypatch, tmp_path):
    monkeypatch.setenv("PKBENCH_DATABASE_URL", "hidden")
    monkeypatch.setenv("HOME", str(tmp_path / "hidden"))
    monkeypatch.setattr("site.USER_BASE", str(tmp_path))
    assert "hidden" not in run("print(os.environ)", Sandbox())[1]
    assert "hidden" in run("print(os.environ)", None)[1]


SMALL = dataclasses.replace(Sandbox(), max_bytes=2**23, max_processes=8)
MEGABYTE = "bytes(2**20)"
EXCESSES = {
    "one file": ("open('f', 'wb').write(bytes(2**24))", "disk"),
    "many files": (f"for n in range(16): open(str(n), 'wb').write({MEGABYTE})", "disk"),
    "empty files": ("for n in range(200): open(str(n), 'w')", "disk"),
    "deleted files": (
        "import tempfile; held = [tempfile.TemporaryFile() for _ in range(16)]\n"
        f"for file in held: file.write({MEGABYTE})\ntime.sleep(1.5)",
        "disk",
    ),
    "orphans": ("for n in range(12): os.system('sleep 600 &')\ntime.sleep(1.5)", "processes"),
}


@pytest.mark.parametrize(("code", "reason"), EXCESSES.values(), ids=EXCESSES)
def test_what_it_takes_is_bounded(code, reason):
    assert run(code, SMALL)[0].reason == reason
    ending = run(code, Sandbox())[0]
    assert (ending.reason, ending.exit_status) == ("exited", 0)


def test_its_limits_cannot_be_raised():
    code = """
try:
    resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))
except (OSError, ValueError):
    pass
print(resource.getrlimit(resource.RLIMIT_FSIZE)[0])"""
    assert (run(code, SMALL)[1], run(code, None)[1]) == (f"{SMALL.max_bytes}\n", "-1\n")


def test_an_orphans_memory_counts():
    code = (
        "if not os.fork():\n    if not os.fork(): held = b'x' * 2**27; time.sleep(60)\n    os._exit(0)\ntime.sleep(60)"
    )
    assert run(code, Sandbox(), memory_mb=100, seconds=20)[0].reason == "memory"


@pytest.mark.slow
def test_a_very_deep_tree_is_removed():
    assert run("for _ in range(2500): os.mkdir('d'); os.chdir('d')", Sandbox())[0].reason == "disk"


def test_it_works_for_an_ordinary_user(secret):
    """Root without capabilities stands in for one, since nobody else may be able to read this Python."""
    secret.with_name("scratch").mkdir()
    command = Sandbox().command(["cat", str(secret)], secret.with_name("scratch"), {"PATH": os.defpath})
    plain = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.getuid() == 0 else []
    assert subprocess.run([*plain, "cat", secret], capture_output=True, text=True).stdout == "hidden"
    assert subprocess.run([*plain, *command], capture_output=True, text=True).stderr.startswith("cat: ")
