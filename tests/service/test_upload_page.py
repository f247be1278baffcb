"""Sending a design from the New job page, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from pkbench_core.designs.scaffold import scaffold
from pkbench_core.uploads.contents import read_folder
from pkbench_core.uploads.packed import digest_of_files
from tests.archives import FILES, under, written, zipped

pytestmark = pytest.mark.xdist_group("server")

SIMULATED_MS = 300_000


@pytest.mark.slow
def test_from_a_folder_to_a_result_and_an_experiment(server, page, tmp_path):
    folder = tmp_path / "my-core"
    scaffold(folder)
    manifest = (folder / "manifest.toml").read_bytes().replace(b'"my-core"', b'"picked"')
    written(folder, {"manifest.toml": manifest, ".pkbenchignore": b"build/\r\n", "notes/ü.md": b""})
    for bulky in (".git/pack", "build/big"):
        with (written(folder, {bulky: b""}) / bulky).open("wb") as file:
            file.truncate(65 * 2**20)
    digest = digest_of_files(read_folder(folder))

    page.goto("/new?scheme=rsa&until=simulate")
    page.get_by_label("Folder").set_input_files(folder)
    expect(page.get_by_role("group", name="Upload")).to_contain_text(f"picked, 5 files: {digest}")
    page.go_back()
    expect(page.get_by_label("Scheme")).to_have_value("rsa")
    page.go_forward()
    page.get_by_label("Labels").fill("branch=main\ncommit=abc\nboard=small")
    page.reload()
    expect(page.get_by_label("Scheme")).to_have_value("picked")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("status")).to_have_text("succeeded", timeout=SIMULATED_MS)
    expect(page.get_by_text(digest)).to_be_visible()

    page.get_by_role("link", name="Run again with changes").click()
    expect(page.get_by_label("Labels")).to_have_value("board=small")
    page.get_by_role("button", name="Run").click()
    expect(page).to_have_url(re.compile("/jobs/"))
    spec = server.job({"id": page.url.rpartition("/")[2]})["spec"]
    assert (spec["upload"], spec["labels"]) == (digest, {"board": "small"})


def test_a_zip_that_is_refused_and_one_that_is_not(page, tmp_path):
    (tmp_path / "linked.zip").write_bytes(zipped(FILES, links=["rtl/odd.v"]))
    (tmp_path / "mine.zip").write_bytes(zipped(under("mine-main")))
    page.goto(f"/sweeps/new?upload={'0' * 64}")
    expect(page.get_by_role("alert")).to_contain_text("There is no such upload")
    expect(page.get_by_role("button", name="Run")).to_have_count(0)
    page.get_by_role("button", name="Use the server's schemes").click()
    page.get_by_label("Zip file").set_input_files(tmp_path / "linked.zip")
    expect(page.get_by_role("alert")).to_contain_text("rtl/odd.v is a link")
    page.get_by_label("Zip file").set_input_files(tmp_path / "mine.zip")
    expect(page.get_by_role("group", name="Scheme")).to_contain_text("mine")
    expect(page.get_by_role("status")).to_have_text("1 job, 0 cached.")
