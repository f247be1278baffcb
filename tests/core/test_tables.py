"""Every cost and every caveat reaches the rows, the command's output and the docs."""

import re

import pytest
from pydantic import ValidationError
from sqlalchemy import select, update

from benchmarks.headline import headline
from benchmarks.markdown_tables import figure, legend
from benchmarks.results_page import pages
from benchmarks.scheme_page import scheme_page
from pkbench_cli import render
from pkbench_core.backup import rows
from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.designs.plugin import Driver
from pkbench_core.jobs import reference
from pkbench_core.jobs.design_notes import design_notes
from pkbench_core.jobs.marks import PARTIAL_LEGEND, UNCHECKED_LEGEND
from pkbench_core.jobs.record import Job
from pkbench_core.ranking.records import PointQuery
from pkbench_core.records.hardware import NetlistCheck
from pkbench_core.records.manifest import Architecture
from pkbench_core.settings import Settings
from pkbench_core.store.moving import import_job
from pkbench_core.store.tables import JobRow, PointRow
from tests.support.cores import bundled_cores
from tests.support.instances import design_of, open_instance, released_instance, restore
from tests.support.stored_results import all_frozen, frozen
from tests.support.terminal import printed


def earlier(*name):
    """As if it had been measured here before netlists were checked."""
    job = frozen(*name, "ecp5-85f")
    job.provenance.shipped, job.netlist_check, job.spec.netlist_cycles = False, None, None
    job.timing.lower_bound = False
    return job


def test_a_result_stored_without_the_times_gets_them():
    stored = earlier("pmi-plus", "encrypt", "n84", "paper").model_dump()
    del stored["performance"]["compute_us"], stored["performance"]["key_and_op_us"]
    job = Job.model_validate(stored)
    simulation, fmax = job.simulation, job.timing.fmax_mhz.median
    assert job.performance.compute_us == simulation.compute_cycles.mean / fmax < job.performance.latency_us
    assert job.performance.key_and_op_us == pytest.approx(
        simulation.key_load_cycles / fmax + job.performance.latency_us
    )


def test_the_upgrade_fills_the_new_columns(tmp_path):
    points = released_instance(tmp_path, "0003").points.page(PointQuery()).points
    routed = [point for point in points if point.latency_us]
    assert routed
    assert all(point.compute_us < point.latency_us < point.key_and_op_us for point in routed)
    assert all(point.netlist == ("unchecked" if point.lut4 else None) for point in points)


def test_the_quicker_core_is_the_slower_with_its_key(instance):
    for architecture in ("paper", "fast"):
        import_job(instance.database, earlier("pmi-plus", "encrypt", "n84", architecture))
    for name, best in (("latency_us", "fast"), ("key_load_cycles", "paper"), ("key_and_op_us", "paper")):
        points = instance.points.page(PointQuery(sort=name, order="asc")).points
        assert points[0].architecture == best
    table = printed(render.show_points, points)
    assert "Cycles Key load, cycles LUT4 Block RAM Multipliers Fmax, MHz Latency, µs Key + one op, µs" in table
    assert f" {points[1].key_load_cycles:,} † {points[1].lut4:,} " in table
    assert "† The netlist" in table


@pytest.mark.parametrize(
    ("check", "budget", "state", "text"),
    [
        (
            NetlistCheck(passed=True, cases=2, total=2, cycles=1200, note="All."),
            9,
            "passed",
            "passed: 2 cases, 1,200 cycles. All.",
        ),
        (NetlistCheck(passed=False, cases=0, cycles=7, note="Cycle 7."), 9, "failed", "failed. Cycle 7."),
        (
            NetlistCheck(passed=None, cases=0, cycles=9),
            9,
            "prefix",
            "only a prefix of 9 cycles; no output was compared",
        ),
        (None, 0, "off", "turned off"),
        (None, None, "unchecked", "not checked"),
    ],
)
def test_the_netlist_check_is_in_the_row_and_in_the_output(instance, check, budget, state, text):
    job = earlier("rainbow", "multiply", "n42", "paper")
    job.netlist_check, job.spec.netlist_cycles = check, budget
    import_job(instance.database, job)
    [point] = instance.points.page(PointQuery()).points
    assert point.netlist == state
    assert ("†" in printed(render.show_points, [point])) == (state != "passed")
    assert f"Netlist check {text}\n" in printed(render.show_job, job)


def test_a_check_of_some_cases_says_how_many(instance):
    job = earlier("rainbow", "multiply", "n42", "paper")
    job.netlist_check = NetlistCheck(passed=True, cases=1, total=8, cycles=9)
    import_job(instance.database, job)
    [point] = instance.points.page(PointQuery()).points
    assert (point.netlist, point.netlist_cases, point.netlist_total) == ("partial", 1, 8)
    assert f" (1 of 8) {point.lut4:,} " in printed(render.show_points, [point])
    assert PARTIAL_LEGEND in printed(render.show_points, [point])
    assert figure(job, "lut4") == f"(1 of 8) {point.lut4:,}"
    assert legend([f"| {figure(job, 'lut4')} |"]) == ["", PARTIAL_LEGEND]


def test_the_upgrade_counts_the_cases_of_stored_checks(tmp_path):
    stored = restore(tmp_path, "0003")
    database = rows.Unmigrated(Settings(home=tmp_path))
    part, whole, *_ = (job_id for job_id, job in stored.items() if job["utilization"])
    with database.write() as session:
        rows.migrate(session.connection(), "0008")
        for job_id, cases in ((part, 1), (whole, stored[whole]["simulation"]["cases"])):
            result = session.scalar(select(JobRow.result).where(JobRow.id == job_id))
            result |= {"netlist_check": {"passed": True, "cases": cases, "cycles": 9}}
            session.execute(update(JobRow).where(JobRow.id == job_id).values(result=result))
            session.execute(update(PointRow).where(PointRow.id == job_id).values(netlist="passed"))
        spec = stored[whole]["spec"] | {"vectors": "a" * 64}
        session.execute(update(JobRow).where(JobRow.id == whole).values(spec=spec))

    points = open_instance(tmp_path).points.page(PointQuery(id=[part, whole])).points
    found = {each.id: (each.netlist, each.netlist_cases, each.netlist_total, each.vectors) for each in points}
    total = stored[part]["simulation"]["cases"]
    assert found == {part: ("partial", 1, total, None), whole: ("passed", total, total, "a" * 64)}


def test_a_core_without_compute_cycles_keeps_its_whole_figures(instance):
    job = earlier("rainbow", "sign", "n42", "fast")
    job.simulation.compute_cycles = job.performance.compute_us = None
    import_job(instance.database, job)
    [point] = instance.points.page(PointQuery()).points
    assert (point.cycles, point.compute_cycles, point.compute_us) == (job.simulation.cycles.mean, None, None)
    assert point.key_load_cycles == job.simulation.key_load_cycles
    assert figure(job, "compute_cycles") == f"{figure(job, 'cycles')} (with I/O)"
    assert figure(job, "compute_us") == f"{figure(job, 'latency_us')} (with I/O)"


def test_the_readme_names_every_peer_that_beats_us():
    keygen, ladder = earlier("ml-dsa", "keygen", "ml-dsa-44", "fast"), earlier("x25519", "multiply", "x25519", "fast")
    manifests = [scheme.manifest for scheme in Catalogue().all()]
    keygen.simulation.cycles.mean, ladder.performance.latency_us = 4876, 101
    text = "\n".join(headline([keygen, ladder], manifests))
    assert "| Beckwith, Nguyen and Gaj: **4,875 cycles** |" in text
    assert "| OpenTitan OTBN: 114,488 cycles; Koppermann et al.: **under 100 µs on FPGA** |" in text
    keygen.simulation.cycles.mean = 4874
    assert headline([keygen], manifests) == []


def test_the_readme_takes_in_a_scheme_that_cites_nobody_and_was_not_routed():
    job = earlier("x25519", "multiply", "x25519", "fast")
    job.published, job.timing, job.performance = [], None, None
    [manifest] = (each.manifest for each in Catalogue().all() if each.manifest.name == "x25519")
    *_, row = headline([job], [manifest.model_copy(update={"published": []})])
    assert f"| {figure(job, 'cycles')} | not routed |" in row


def test_a_running_job_waits_for_its_check_and_a_simulation_has_none():
    job = earlier("rainbow", "multiply", "n42", "paper")
    job.status = "running"
    assert "Netlist check pending" in printed(render.show_job, job)
    job.utilization = None
    assert "Netlist check" not in printed(render.show_job, job)


def test_a_lower_bound_marks_all_that_follows_from_the_clock(instance):
    job = earlier("pmi-plus", "encrypt", "n84", "fast")
    assert not re.search("[≤≥]", printed(render.show_job, job))
    job.timing.lower_bound = True
    text = printed(render.show_job, job)
    for start in (
        "Fmax ≥",
        "Latency ≤",
        "Compute time ≤",
        "Key + one op ≤",
        "Throughput ≥",
        "op/s, ≥",
        "LUT-seconds ≤",
    ):
        assert start in text
    import_job(instance.database, job)
    assert re.search(
        r"≥ [\d.]+ ≤ [\d.]+ ≤ [\d.]+", printed(render.show_points, instance.points.page(PointQuery()).points)
    )


def test_the_output_says_what_the_simulation_could_tell():
    job = earlier("ceilidh", "exponentiate", "p170q160", "fast")
    job.simulation.constant_time, job.simulation.zero_start, job.simulation.start_states = None, True, ["zeros"]
    job.published = [entry.model_copy(update={"derived": []}) for entry in job.published]  # As it used to be stored.
    text = printed(render.show_job, job)
    assert "Constant time unknown: too few distinct cases to tell" in text
    assert "Start states zeros; the core relies on the FPGA's zero start" in text
    assert "modular product: latency 26, interval 11 cycles, by design" in text
    assert "The host It loads the engine's scheduled microcode" in text
    assert "1,480,000 compute cycles (derived)" in text
    assert "The paper gives no exponent length" in text


def test_a_core_that_is_gone_keeps_its_citations():
    job = earlier("rsa", "exponentiate", "rsa1024", "fast")
    job.spec.architecture = "gone"
    notes = design_notes(job, Catalogue())
    assert (notes.host_prepares, notes.pipelined, notes.published) == ("", {}, job.published)


def test_the_host_is_described_wherever_it_prepares_something(instance):
    for core in bundled_cores(every_set=False):
        design = design_of(instance, **core)
        prepares = type(design.driver()).pack_key is not Driver.pack_key or design.architecture.firmware is not None
        assert bool(design.architecture.host_prepares) == prepares, core


def test_only_an_activity_can_be_pipelined():
    with pytest.raises(ValidationError, match="there is no activity sum"):
        Architecture(top="top", activities=["product"], pipelined={"sum": {"interval": 1, "latency": 2}})


def test_derived_cycles_are_a_time_at_a_clock_and_have_a_note():
    entries = [entry for scheme in Catalogue().all() for entry in scheme.manifest.published]
    derived = [entry for entry in entries if "compute_cycles" in entry.derived]
    assert len(derived) == 7
    for entry in derived:
        assert entry.compute_cycles == pytest.approx(entry.latency_us * entry.fmax_mhz, rel=1e-3)
        assert entry.note


def test_the_docs_show_the_costs(monkeypatch):
    monkeypatch.setattr(reference, "shipped", lambda _: all_frozen())
    written = {path.stem: text for path, text in pages().items()}
    key_load = earlier("pmi-plus", "encrypt", "n84", "fast").simulation.key_load_cycles
    assert f"| {key_load:,} |" in written["pmi-plus"]
    assert f" (+{key_load:,} per key) |" in written["README"]
    assert "it builds a table of all the sums" in written["pmi-plus"]
    assert re.search(r"\| modular product \| Type-B: 193 \|.* 26, interval 11 \(by design\) \|", written["ceilidh"])
    assert "| 1,480,000 (derived) |" in written["ceilidh"]
    assert "The paper names no curve" in written["ecc"]
    assert "- Its 44.27 Gbit/s assumes" in written["mqq"]
    assert written["ml-kem"].count("the implementation m4fspeed") == 1
    assert "Source: mupq/pqm4" in written["ml-kem"]


def test_operations_share_a_row_only_if_they_share_a_netlist_and_keep_their_own_marks():
    catalogue = Catalogue()
    encaps, decaps = (frozen("ml-kem", name, "ml-kem-768", "fast", "ecp5-85f") for name in ("encaps", "decaps"))
    decaps.netlist_check = None

    def page():
        return scheme_page(catalogue.get("ml-kem").manifest, [encaps, decaps], catalogue)

    area = f"| {encaps.figures.lut4:,} |"
    assert page().count(area) == 1
    assert "| 2,590 / 16.3 µs | † 3,698 / 23.3 µs |" in page()
    assert UNCHECKED_LEGEND in page()
    assert "| ml-kem-768 | HOPE-MLKEM | Simulation | 2,525 | 3,251 | 4,602 |" in page()
    decaps.provenance.netlist_hash = "0" * 64
    assert page().count(area) == 2


def test_a_scheme_without_results_has_a_page_and_no_row(monkeypatch):
    monkeypatch.setattr(reference, "shipped", lambda _: [job for job in all_frozen() if job.spec.scheme != "rsa"])
    written = {path.stem: text for path, text in pages().items()}
    assert "No results have been measured yet." in written["rsa"]
    assert "results/rsa.md" in written["results"]
    assert "results/rsa.md" not in written["README"]
