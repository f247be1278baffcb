"""Sending a design from the New job page, in Chromium."""

import io
import re
import zipfile

import pytest
from playwright.sync_api import expect

from pkbench_core.designs.scaffold import scaffold
from pkbench_core.uploads.contents import read_folder
from pkbench_core.uploads.packed import digest_of_files
from tests.support.archives import FILES, IGNORING, UNUSED, USED, under, written, zipped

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


@pytest.mark.slow
def test_what_git_ignores_never_leaves_the_browser_and_an_upload_can_be_deleted(server, page, tmp_path):
    digest, sent = digest_of_files(USED), set()

    def note(route):
        sent.update(zipfile.ZipFile(io.BytesIO(route.request.post_data_buffer)).namelist())
        route.continue_()

    page.route(re.compile("/designs(/wanted)?$"), note)
    page.goto("/new")
    page.get_by_label("Folder").set_input_files(written(tmp_path, IGNORING | USED | UNUSED))
    expect(page.get_by_role("group", name="Upload")).to_contain_text(digest, timeout=60_000)
    assert sent == {*IGNORING, *USED, ".pkbenchwithheld"}

    delete = page.get_by_role("button", name="Delete the upload")
    page.once("dialog", lambda dialog: dialog.dismiss())
    delete.click()
    page.reload()
    page.once("dialog", lambda dialog: dialog.accept())
    delete.click()
    expect(page.get_by_role("group", name="Upload")).to_have_count(0, timeout=60_000)
    assert server.http.get(f"/designs/{digest}/archive").status_code == 404
    page.go_back()
    expect(page.get_by_role("alert")).to_contain_text("There is no such upload")
    expect(delete).to_have_count(0)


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
