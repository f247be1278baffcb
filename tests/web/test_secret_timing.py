"""Secret timing, statistics, skipped cases and long outputs, from real jobs to the command and to Chromium."""

import csv
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.browsers import check_access, saved, show
from tests.support.instances import MIX
from tests.support.paths import SECRETIVE
from tests.support.processes import PKBENCH, environment, wait_for
from tests.support.servers import serving
from tests.support.vector_files import file_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("secret pages")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(SECRETIVE, tmp_path_factory.mktemp("designs") / "secretive")


@pytest.fixture(scope="module")
def server(tmp_path_factory, folder):
    with serving(tmp_path_factory.mktemp("home"), designs=folder) as running:
        yield running


def gate(server, commit, **baseline):
    request = {"jobs": [MIX], "labels": {"commit": commit, "branch": "main"}, **baseline}
    path = f"/gates/{server.http.post('/gates', json=request).json()['id']}"
    return wait_for(lambda: (now := server.http.get(path).json())["verdict"] and now, 300)


def test_skipped_cases_are_counted_beside_the_others(server, folder, page, tmp_path):
    record = "flaw = 0\nk = 0\npublic = {0}\nsecret = 0\ny = {0}\n\n".format
    text = f"[sound]\n\n{record(1)}{record(2)}[leaky]\n\n{record(3)}{record(4)}{record(5)}"
    job = server.finished(server.submit(**MIX, vectors=text))
    [skipped] = job["simulation"]["skipped"]
    assert (job["simulation"]["passed"], skipped["cases"]) == (2, 3)
    page.goto(f"/jobs/{job['id']}")
    expect(page.locator(".tiles")).to_contain_text("2 of 2, 3 skipped")
    expect(page.get_by_role("region", name="Checks")).to_contain_text(f"3 cases: {skipped['reason']}")

    (tmp_path / "mix.rsp").write_text(text)
    command = [*PKBENCH, "run", "secretive", "mix", "--until", "simulate", "--vectors", tmp_path / "mix.rsp"]
    ran = subprocess.run(command, env=environment(server.home, designs=folder), capture_output=True, text=True)
    assert re.search(f"Skipped +3 cases: {re.escape(skipped['reason'])}", ran.stdout), ran.stderr


def test_long_outputs_are_folded_behind_their_first_difference(server, page):
    words = b"".join(number.to_bytes(4, "little") for number in range(512))
    outputs = [{"head": words[:48], "tail": words[48:1248] + bytes(800)}, {"head": bytes(48), "tail": bytes(2000)}]
    cases = [({"public": 0, "secret": number}, output) for number, output in enumerate(outputs)]
    core = MIX | {"operation": "expand", "set": "sound"}
    job = server.finished(server.submit(**core, vectors=file_of(core, [({}, cases)], flaw=0)))
    page.goto(f"/jobs/{job['id']}")
    notice = page.get_by_role("alert")
    expect(notice).to_contain_text("tail, byte 1,200 (400 of 2,000 wrong)")
    expect(notice.locator("mark:visible")).to_have_text(["00", "38"])
    assert len(notice.inner_text()) < 500
    expect(page.get_by_role("group", name="Wrong cases")).to_contain_text(
        "head, byte 4 (11 of 48 wrong; also wrong: tail)"
    )
    notice.get_by_text("All of the actual output").click()
    assert words[48:].hex() in notice.inner_text()
    check_access(page)

    job["failure"]["mismatch"]["input"]["public"] = "ab" * 2400
    show(page, job)
    expect(notice).to_contain_text("All of public, secret")
    assert len(notice.inner_text()) < 500


def test_a_wrong_variant_names_its_file(server, page):
    job = server.finished(server.submit(**MIX, parameters={"flaw": 5}))
    page.goto(f"/jobs/{job['id']}")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("input 0, variant 0.*are in secret-vectors.json"))


def test_a_commit_that_leaks_fails_its_gate(server, folder, page):
    first = gate(server, "sound")
    page.goto(f"/jobs/{first['jobs'][0]['id']}")
    checks = page.get_by_role("region", name="Checks")
    expect(checks).to_contain_text("Constant timenoSecret timingindependent, in 9 variants of 3 inputs")
    expect(page.locator("main")).to_contain_text(re.compile(r"Median[\d.]+ cycles95th percentile\d+ cyclesStandard e"))

    source = folder / "secretive.sv"
    source.write_text(source.read_text().replace("flaw_q == SlowForZero && ", ""))
    second = gate(server, "leaky", baseline={"labels": {"branch": "main"}})
    failed = [(each["figure"], each["against"]) for each in second["entries"][0]["checks"] if each["verdict"] == "fail"]
    assert failed == [("secret_independent_time", "baseline"), ("secret_independent_time", "min")]
    page.goto(f"/jobs/{second['jobs'][0]['id']}")
    expect(checks).to_contain_text("depends on a secret: the operation took")
    expect(page.get_by_text("Secret-independent time: yes → no, lost")).to_be_visible()
    check_access(page)

    page.get_by_role("link", name="See the gate").click()
    rows = page.get_by_role("row", name="Secret-independent time")
    expect(rows).to_contain_text(["now depend on a secret", "allow_leak = true"])
    page.go_back()
    page.get_by_role("link", name="Its trend").click()
    page.reload()
    expect(page.get_by_role("figure", name="Secret-independent time")).to_be_visible()
    rows = list(csv.DictReader(saved(page, "History as CSV").splitlines()))
    assert [row["Secret-independent time"] for row in rows] == ["1", "0"]
    simulation = first["jobs"][0]["simulation"]
    assert float(rows[0]["Median cycles"]) == simulation["median_cycles"]
    assert float(rows[0]["Standard error of cycles"]) == pytest.approx(simulation["cycles_standard_error"])
    check_access(page)
