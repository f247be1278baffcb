"""A core from a git repository of its own, through a server that has never seen it."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from pkbench_cli.client import Client
from pkbench_core.designs.scaffold import scaffold
from pkbench_core.uploads.contents import read_folder
from pkbench_core.uploads.packed import digest_of_files
from tests.support.processes import PKBENCH, environment

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("server")]

SUITE = '[[jobs]]\nscheme = "my-core"\noperation = "multiply"\nuntil = "simulate"\n'
CHANGES = {
    "tidier": ("gate.toml", "[[jobs]]", "# Cycles only.\n[[jobs]]"),
    "slower": ("rtl/my_core_core.sv", "Steps = Bits;", "Steps = Bits + 1;"),
    "other-vectors": ("model.py", '"a": 0, "b": 1', '"a": 1, "b": 0'),
}


def git(folder, *words):
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *settings, *words], cwd=folder, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def repository(tmp_path):
    folder = tmp_path / "my-core"
    scaffold(folder)
    (folder / "gate.toml").write_text(SUITE)
    git(folder, "init", "--initial-branch", "main")
    git(folder, "add", ".")
    git(folder, "commit", "--message", "Start")
    for branch, (path, old, new) in CHANGES.items():
        git(folder, "checkout", "-b", branch, "main")
        (folder / path).write_text((folder / path).read_text().replace(old, new))
        git(folder, "commit", "--all", "--message", branch)
    return folder


def test_three_branches_at_once_get_their_own_verdicts(server, repository, tmp_path):
    def pipeline(branch, *options):
        checkout = tmp_path / f"runner-{branch}"
        git(tmp_path, "clone", "--branch", branch, repository, checkout)
        labels = ["--label", f"branch={branch}", "--label", f"commit={git(checkout, 'rev-parse', 'HEAD').strip()}"]
        command = [*PKBENCH, "gate", "--server", server.url, "--upload", "--json", *labels, *options]
        env = environment(checkout / ".home", designs="")
        ran = subprocess.run(command, cwd=checkout, env=env, capture_output=True, text=True)
        assert ran.stdout, ran.stderr
        gate = json.loads(ran.stdout)
        assert gate["jobs"][0]["spec"]["upload"] == digest_of_files(read_folder(checkout))
        return ran.returncode, gate

    assert server.http.get("/jobs?scheme=my-core").json()["total"] == 0
    status, main = pipeline("main")
    assert status == 0
    with ThreadPoolExecutor(len(CHANGES)) as pool:
        ended = list(pool.map(lambda branch: pipeline(branch, "--baseline-label", "branch=main"), CHANGES))

    assert [(status, gate["verdict"]) for status, gate in ended] == [(0, "pass"), (1, "fail"), (3, "inconclusive")]
    entries = [gate["entries"][0] for _, gate in ended]
    assert {entry["baseline_id"] for entry in entries} == {main["jobs"][0]["id"]}
    _, slower, other = (next(each for each in entry["checks"] if each["figure"] == "cycles") for entry in entries)
    assert (slower["baseline"], slower["value"]) == (39, 40)
    assert "vectors" in other["reason"]
    assert "my-core" not in [scheme["name"] for scheme in server.http.get("/schemes").json()]


def test_a_result_is_repeated_only_for_the_same_upload(server, tmp_path):
    scaffold(folder := tmp_path / "my-core")
    (folder / "manifest.toml").write_text((folder / "manifest.toml").read_text().replace('"my-core"', '"again"'))

    def submit():
        with Client(server.url) as client:
            upload = client.upload(folder).upload
        return server.submit(scheme="again", operation="multiply", until="simulate", upload=upload)

    assert server.finished(submit())["status"] == submit()["status"] == "succeeded"
    (folder / "table.csv").write_text("A model may read this, and no hash of the sources would show it.")
    other = submit()
    assert other["status"] == "queued"
    server.finished(other)
