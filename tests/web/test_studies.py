"""Sweeping, exploring, comparing and taking away, in Chromium."""

import csv
import json
import re
import shlex
import xml.etree.ElementTree as ET

import pytest
from playwright.sync_api import expect

from tests.support.browsers import check_access, saved
from tests.support.instances import PROBE
from tests.support.vector_files import file_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("server")]

ROUTED_MS = 300_000


def test_from_a_sweep_to_a_comparison_and_a_job(server, page):
    page.goto("/new?scheme=probe&device=ecp5-25f&seeds=1")
    page.get_by_role("link", name="Sweep several values").click()
    page.get_by_label("wait").fill("1..900")
    expect(page.get_by_role("status")).to_contain_text("at most 500")
    page.get_by_label("wait").fill("20, 150, 999")
    page.get_by_label("Labels").fill("note=it's $HOME")
    expect(page.get_by_role("status")).to_have_text("2 jobs, 0 cached.")
    expect(page.get_by_text("1 skipped as impossible")).to_be_visible()
    page.get_by_text("The same from a terminal").click()
    command, curl = (shlex.split(line) for line in page.locator(".command").all_inner_texts())
    assert command[:4] == ["pkbench", "sweep", "probe", "add"]
    assert {"wait=20, 150, 999", "note=it's $HOME"} <= set(command)
    assert server.http.post("/sweeps/preview", json=json.loads(curl[-1])).json()["jobs"] == 2
    check_access(page)

    page.get_by_role("button", name="Run").press("Enter")
    expect(page.get_by_role("status")).to_have_text("finished 2 succeeded", timeout=ROUTED_MS)
    expect(page.get_by_role("row", name="on the front").first).to_be_visible()
    page.get_by_label("x axis").select_option("wait")
    page.get_by_label("y axis").select_option("Cycles")
    page.get_by_label("log y").check()
    page.get_by_role("button", name="Cycles", exact=True).click()
    page.reload()
    expect(page.get_by_label("log y")).to_be_checked()
    expect(page.get_by_role("figure", name="Cycles against wait").get_by_role("link")).to_have_count(2)
    check_access(page)

    rows = list(csv.DictReader(saved(page, "Results as CSV").splitlines()))
    assert [row["wait"] for row in rows] == ["20", "150"]
    assert float(rows[1]["Cycles"]) - float(rows[0]["Cycles"]) == 130
    assert [row["LUT4"] for row in json.loads(saved(page, "Results as JSON"))] == [int(row["LUT4"]) for row in rows]
    assert "Latency, $\\mu$s &" in saved(page, "Results as LaTeX")
    drawing = saved(page, "Cycles against wait as SVG")
    assert "wait" in [text.text for text in ET.fromstring(drawing).iter("{http://www.w3.org/2000/svg}text")]
    assert "var(" not in drawing

    for box in page.get_by_label("Pick job").all():
        box.check()
    page.get_by_role("link", name="Compare 2 jobs").click()
    expect(page.get_by_role("row", name="parameter wait")).to_have_text("parameter wait20150")
    expect(page.get_by_role("row", name="Latency")).to_contain_text("(\u00d7 ")
    check_access(page)

    page.get_by_role("link", name="A: plain").click()
    expect(page.get_by_role("group", name="Utilization by module")).to_contain_text("u_port")
    expect(page.get_by_role("img", name="The placed design")).to_be_visible()
    page.get_by_role("group", name="Critical path").get_by_role("link").first.click()
    page.reload()
    expect(page.locator(".listing mark")).to_be_in_viewport()
    check_access(page)


def test_failures_stay_visible_and_unlike_results_are_called_so(server, page):
    file = file_of(PROBE | {"set": "w32"}, [({"addend": 0x100}, [({"x": 0x22}, {"y": 0})])])
    wrong = server.submit(**PROBE, vectors=file, labels={"=cmd": "1"})
    right = server.submit(**PROBE, until="simulate", device="ice40-up5k")
    server.finished(wrong), server.finished(right)

    page.goto("/explore?scheme=probe")
    expect(page.get_by_text("so they do not compete")).to_contain_text("devices")
    page.get_by_label("LUT4 at most").fill("100000")
    expect(page.get_by_role("row", name="own vectors").first).to_contain_text("wrong result")
    page.get_by_label("Device").select_option("ecp5-45f")
    expect(page.get_by_text("No result matches.")).to_be_visible()

    page.goto(f"/jobs/{wrong['id']}")
    expect(page.get_by_role("img", name="The streams")).to_contain_text("00000122")
    check_access(page)
    for path, text in (("/sweeps/0", "no such sweep"), ("/compare?jobs=0,1", "no such job")):
        page.goto(path)
        expect(page.get_by_role("alert")).to_contain_text(text)


def test_the_artix_is_shown_and_filtered_by_lut6(page):
    page.goto("/?device=xc7a100t")
    expect(page.get_by_role("region", name="X25519")).to_contain_text(re.compile(r"LUT6\d,\d{3}"))
    page.goto("/explore?scheme=ml-kem&set=ml-kem-768&device=xc7a100t&shipped=only")
    expect(page.get_by_label("x axis")).to_have_value("lut6")
    expect(page.get_by_label("LUT4 at most")).to_have_count(0)
    expect(page.get_by_role("link", name="ml-kem decaps", exact=True)).to_be_visible()
    page.get_by_label("LUT6 at most").fill("9000")
    page.reload()
    expect(page.get_by_role("link", name="ml-kem keccak", exact=True)).to_be_visible()
    expect(page.get_by_role("link", name="ml-kem decaps", exact=True)).to_have_count(0)
    check_access(page)


def test_a_paper_has_a_button_for_what_is_missing(server, page):
    page.goto("/papers")
    expect(page.get_by_role("link", name="CEILIDH, ECC, RSA")).to_be_visible()
    page.get_by_role("link", name="Rainbow").click()
    expect(page.get_by_text("30 are irreducible")).to_be_visible()
    expect(page.get_by_role("row", name="Balasubramanian")).to_contain_text("804 cycles")
    section = page.get_by_role("region", name="Rainbow multiply, n42")
    expect(section.get_by_role("row", name="Paper: Multiplier")).to_contain_text("37 ALUTs")
    ours = section.get_by_role("row", name="Ours: paper")
    expect(ours).to_contain_text("shipped")
    page.get_by_role("button", name="Run rainbow multiply paper").click()
    expect(ours).not_to_contain_text("shipped", timeout=ROUTED_MS)
    expect(ours.get_by_role("link", name=re.compile("queued|running"))).to_have_count(0, timeout=ROUTED_MS)
    expect(ours).to_contain_text("LUT4")
    expect(ours.get_by_role("link", name="routed")).to_be_visible()
    check_access(page)


def test_a_trend_marks_a_failure_and_the_workers_are_listed(server, page):
    for commit, fault in (("<b>1", 0), ("2", 1)):
        labels = {"commit": commit, "branch": "trend"}
        file = file_of(PROBE | {"set": "w32"}, [({"addend": 1}, [({"x": 2}, {"y": 3 + fault})])])
        job = server.finished(server.submit(**PROBE, until="simulate", vectors=file, labels=labels))
    page.goto(f"/jobs/{job['id']}")
    page.get_by_role("link", name="Its trend").click()
    expect(page.get_by_role("figure", name="Cycles").first.get_by_role("link")).to_have_count(2)
    expect(page.get_by_role("row", name="wrong result")).to_contain_text("vectors ")
    expect(page.get_by_role("row", name="<b>1")).to_contain_text("succeeded")
    check_access(page)

    page.get_by_role("link", name="Workers").click()
    expect(page.get_by_role("group", name="Workers")).to_contain_text("yosys 0.69")
    check_access(page)


def test_an_rsp_file_is_uploaded_in_the_form(server, page):
    page.goto("/new?scheme=probe&until=simulate")
    for text in (b"addend = 1\r\nx = two\r\ny = 3", b"\xef\xbb\xbfaddend = 1\r\nX = 2\r\ny = 3"):
        page.get_by_label("Vector file").set_input_files({"name": "kat.rsp", "mimeType": "", "buffer": text})
        page.get_by_role("button", name="Run").click()
        if b"two" in text:
            expect(page.get_by_role("alert")).to_contain_text("line 2: x")
    expect(page.get_by_text("its own vector file")).to_be_visible()
    expect(page.get_by_role("status").first).to_have_text("succeeded")
