"""A core with ports of its own, and a module that is only measured, in Chromium."""

import csv
import re

import pytest
from playwright.sync_api import expect

from pkbench_core.records.hardware import NetlistCheck
from pkbench_core.store.moving import import_job
from tests.support.browsers import browsing, check_access, saved
from tests.support.instances import open_instance, run_job
from tests.support.own_ports import ADDER_FIELDS, ADDER_MODEL, ADDER_STEPS, OWN, own_ports, sampler
from tests.support.servers import serving
from tests.support.stored_results import AXI, behind_a_bus, result

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("own ports")]

EXPLORE = "/explore?scheme=pmi-plus&operation=encrypt&set=n20&device=ice40-hx8k"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One of its own, since other tests count the results that they find."""
    with serving(tmp_path_factory.mktemp("own-ports")) as running:
        yield running


@pytest.fixture
def instance(server):
    return open_instance(server.home)


def test_the_bus_is_shown_wherever_cores_are_compared(server, instance):
    theirs = behind_a_bus(lut4=207, labels={"commit": "b"})
    with browsing(server.url) as page:
        page.goto(EXPLORE)
        expect(page.get_by_role("group", name="Results")).to_be_visible()
        expect(page.get_by_role("columnheader", name="Bus")).to_have_count(0)
        assert "Bus" not in saved(page, "Results as LaTeX")

        earlier = result(scheme="mine", architecture="registers", labels={"commit": "a"})
        earlier.created_at = earlier.finished_at = theirs.created_at.replace(year=2020)
        for job in (earlier, theirs):
            import_job(instance.database, job)
        page.reload()
        expect(page.get_by_role("row", name="mine encrypt")).to_contain_text(AXI)
        assert {row["Bus"] for row in csv.DictReader(saved(page, "Results as CSV").splitlines())} == {"packets", AXI}
        assert AXI in saved(page, "Results as LaTeX")

        for box in page.get_by_label("Pick job").all()[:2]:
            box.check()
        page.get_by_role("link", name="Compare 2 jobs").click()
        expect(page.get_by_role("group", name="Comparison").get_by_role("columnheader", name=AXI)).to_be_visible()
        expect(page.get_by_role("row", name="Cycles of writing")).to_contain_text("3")
        expect(page.get_by_text("with I/O").first).to_have_attribute("title", re.compile("ports of its own"))

        page.get_by_role("link", name=AXI).click()
        expect(page.get_by_role("figure", name="Cycles by phase")).to_contain_text("Cycles of reading")
        expect(page.get_by_role("row", name="LUT4").first.get_by_role("cell").nth(1)).to_have_text("200")
        expect(page.get_by_role("main")).not_to_contain_text("works while words move")
        check_access(page)
        page.get_by_role("link", name="Its trend").click()
        expect(page.get_by_role("group", name="History")).to_contain_text(f"bus packets → {AXI}")
        page.goto("/schemes/pmi-plus?device=ice40-hx8k")
        expect(page.get_by_role("row", name="mine registers")).to_contain_text(AXI)


def test_a_failed_core_has_its_verdict_its_passing_cycles_and_its_waveform(server, instance, tmp_path):
    own = own_ports(instance, tmp_path, sampler("WrongForAllOnes") + ADDER_STEPS, ADDER_FIELDS, ADDER_MODEL)
    job = run_job(own, **OWN, until="simulate")
    with browsing(server.url) as page:
        page.goto(f"/jobs/{job.id}")
        expect(page.get_by_role("alert")).to_contain_text("all ones")
        expect(page.locator(".tiles")).to_contain_text("7 on only the 8 measured cases that passed; never ranked")
        expect(page.get_by_role("img", name="The ports")).to_contain_text("start_n")
        page.get_by_text("The wide ports' values in full").click()
        expect(page.get_by_role("row", name="operand").first).to_contain_text("f" * 24)
        check_access(page)


def test_a_check_on_random_inputs_is_shown_and_warnings_follow_the_figures(server, instance):
    job = result(scheme="module-m", checked=False)
    job.simulation, job.performance, job.warnings = None, None, ["A matter of style."]
    job.netlist_check = NetlistCheck(passed=True, cases=0, cycles=20_000, note="Random inputs stirred 5 of 9.")
    import_job(instance.database, job)
    with browsing(server.url) as page:
        page.goto(f"/jobs/{job.id}")
        expect(page.get_by_role("region", name="Checks")).to_contain_text(
            "passed on random inputs It agreed with the RTL for 20,000 cycles. Random inputs stirred 5 of 9."
        )
        assert page.locator(".tiles").bounding_box()["y"] < page.get_by_text("A matter of style.").bounding_box()["y"]
        page.goto("/jobs?scheme=module-m")
        expect(page.get_by_role("row", name="module-m")).to_contain_text("(random)")
