"""What git ignores stays out of an upload, unless the design uses it."""

import os
import subprocess

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from pkbench_core.uploads.archives import WITHHELD, read_archive, wanted_files
from pkbench_core.uploads.contents import read_folder
from pkbench_core.uploads.git_rules import git_ignored
from tests.support.archives import FILES, IGNORING, UNUSED, USED, tarred, under, written, zipped


@pytest.fixture(scope="module", autouse=True)
def _without_the_users_rules(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        yield


def git(folder, *words, **options):
    return subprocess.run(["git", *words], cwd=folder, capture_output=True, text=True, **options).stdout


def test_a_folder_and_its_archives_keep_just_what_is_used(tmp_path):
    everything = IGNORING | USED | UNUSED
    assert read_folder(written(tmp_path, everything)) == USED
    assert read_archive(zipped(everything)) == read_archive(tarred(under("top", everything))) == USED


def test_a_sender_that_withholds_files_is_asked_for_just_those():
    sent = IGNORING | {"manifest.toml": USED["manifest.toml"]}
    while wanted := wanted_files(zipped(sent | {WITHHELD: "\n".join((USED | UNUSED).keys() - sent.keys())})):
        sent |= {path: (USED | UNUSED)[path] for path in wanted}
    assert sent == IGNORING | USED


def test_the_rules_above_the_folder_count_up_to_the_repositorys_root(tmp_path):
    secrets = dict.fromkeys(["deploy.env", "rtl/a.key", "notes/b.local", "c.mine"], b"secret")
    rules = {".gitignore": b"*.env\n/cores/mine/rtl/*.key\n", "cores/.gitignore": b"notes/\n"}
    root = written(tmp_path / "repository", rules | under("cores/mine", FILES | secrets))
    written(tmp_path, {".gitignore": b"*.txt\n", "users": b"*.mine\n"})
    assert read_folder(root / "cores/mine") == FILES | secrets
    git(root, "init")
    git(root, "config", "core.excludesFile", str(tmp_path / "users"))
    assert read_folder(root / "cores/mine") == FILES
    written(root, {".git/info/exclude": b"*.txt\n"})
    assert FILES.keys() - read_folder(root / "cores/mine").keys() == {"rtl/prüfung.txt"}
    assert read_archive(zipped(rules | under("cores/mine", FILES | secrets))) == FILES | {"c.mine": b"secret"}


def test_a_design_in_an_ignored_folder_still_goes(tmp_path):
    written(tmp_path, {".git/HEAD": b"", ".gitignore": b"build\n"} | under("build/mine"))
    assert list(read_folder(tmp_path / "build/mine")) == ["apply.rsp", "manifest.toml", "rtl/core.v"]


PATHS = [f"{first}{second}{name}" for first in ("", "a/", "b/") for second in ("", "a/", "b/") for name in ("x.v", "y")]
PART = st.sampled_from(["a", "b", "y", "*", "**", "*.v", "[ax]*", "?"])
RULE = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "", "!", "/", "!/"]),
    st.lists(PART, min_size=1, max_size=2).map("/".join),
    st.sampled_from(["", "", "/"]),
)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = written(tmp_path_factory.mktemp("repository"), dict.fromkeys(PATHS, b""))
    git(folder, "init")
    return folder


@example(([], ["a/**/"], []))
@example((["y"], ["!b/"], []))
@example((["*", "!*/", "!*.v"], [], []))
@example((["*/", "!/a"], [], []))
@given(st.tuples(*[st.lists(RULE, max_size=4)] * 3))
def test_it_ignores_what_git_does(repository, rules):
    places = (".gitignore", "a/.gitignore", "a/b/.gitignore")
    written(repository, {place: "\n".join(lines).encode() for place, lines in zip(places, rules, strict=True)})
    expected = git(repository, "check-ignore", "--stdin", input="\n".join(PATHS)).split()
    assert set(filter(git_ignored(repository).__contains__, PATHS)) == set(expected)
