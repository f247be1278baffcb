"""Gates on jobs that have only area and Fmax, since nothing simulates them."""

import re
from datetime import timedelta

import pytest

from pkbench_core.gate.choosing import Wanted
from pkbench_core.gate.records import Measurement, Plan, PlannedJob, SuiteJob, Tolerance
from pkbench_core.gate.reports import report
from pkbench_core.gate.rules import judge
from pkbench_core.jobs.gate_mark import GateMark
from pkbench_core.records.hardware import NetlistCheck
from tests.support.instances import PROBE
from tests.support.teams import objections, with_rates


@pytest.fixture
def checked(routed):
    return with_rates(routed, 99, 100, 101)


@pytest.fixture
def unchecked(checked):
    spec = checked.spec.model_copy(update={"checked": False})
    later = checked.created_at + timedelta(hours=1)
    check = NetlistCheck(passed=True, cases=0, cycles=20_000, stirred=0.5, note="Random inputs stirred half.")
    changes = {"spec": spec, "simulation": None, "performance": None, "netlist_check": check, "created_at": later}
    return checked.model_copy(update=changes)


def gate(now, *candidates, **limits):
    wanted = Wanted(SuiteJob(**PROBE), now.spec)
    baseline = wanted.choose(candidates, [wanted])
    planned = PlannedJob(name="core", baseline=baseline and Measurement.of(baseline), reused={}, max=limits, min={})
    return judge("0", Plan(jobs=[planned], compares=True, tolerance=Tolerance()), [now])


def test_area_and_fmax_are_judged(unchecked):
    assert gate(unchecked, unchecked).verdict == "pass"
    worse = with_rates(unchecked, 50, 51, 52)
    worse.utilization.lut4.used *= 2
    assert objections(gate(worse, unchecked)) == {"lut4": "fail", "fmax_mhz": "fail"}
    assert objections(gate(unchecked, unchecked, cycles=100)) == {"cycles": "inconclusive"}


@pytest.mark.parametrize("kind", ["text", "markdown", "junit", "json"])
def test_reports_say_so(checked, unchecked, kind):
    assert "It is unchecked" in report(gate(unchecked, unchecked), kind)
    assert "It is unchecked" not in report(gate(checked, checked), kind)


def test_a_baseline_from_before_the_check_on_random_inputs_still_judges(unchecked):
    earlier = unchecked.model_copy(deep=True, update={"netlist_check": None})
    earlier.spec.netlist_cycles, earlier.provenance.netlist_hash = 0, "another"
    assert (earlier.figures.netlist, unchecked.figures.netlist) == ("off", "random")
    judged = gate(unchecked, earlier)
    assert judged.verdict == "pass"
    assert "Its netlist agreed with the RTL. Random inputs stirred half." in judged.entries[0].notes


def test_a_netlist_without_a_verdict_is_noted(unchecked):
    unchecked.netlist_check = NetlistCheck(passed=None, cases=0, cycles=0, note="No output could be compared.")
    assert unchecked.figures.netlist == "undecided"
    assert "has not passed a check against the RTL. No output could" in report(gate(unchecked, unchecked), "text")


def test_it_is_no_baseline_of_a_checked_job(checked, unchecked):
    assert objections(gate(checked, unchecked)) == {"baseline": "inconclusive"}
    assert gate(checked, unchecked, checked).verdict == "pass"


def test_a_core_that_was_checked_passes_unchecked_only_once_that_is_accepted(checked, unchecked):
    mark = GateMark(id="1", verdict="inconclusive", job_verdict="inconclusive", standing="earned")
    accepted = unchecked.model_copy(update={"gate": mark})
    earlier = accepted.model_copy(update={"created_at": checked.created_at - timedelta(hours=1)})
    for others in ([], [unchecked], [earlier]):
        assert objections(gate(unchecked, *others, checked)) == {"cycles": "inconclusive"}
    assert gate(unchecked, accepted, checked).verdict == "pass"


def test_a_manifest_that_stops_checking_and_starts_again(team):
    manifest = team.design / "manifest.toml"
    original = manifest.read_text()
    team.gate("a")
    manifest.write_text(re.sub(r"(?s)block_bits.*?\n\n", "checked = false\n\n", original, count=1))
    assert objections(team.gate("b", baseline=None)) == {"netlist": "inconclusive"}
    suite = [{"checked": False}]
    gates = [team.gate(commit, jobs=suite) for commit in "bc"]
    assert [objections(each) for each in gates] == [{"cycles": "inconclusive"}] * 2
    team.accept(gates[-1])
    assert objections(team.gate("d", jobs=suite)) == {}
    assert objections(team.gate("e", 1130, jobs=suite)) == {"lut4": "fail"}
    assert objections(team.gate("silent")) == {"netlist": "inconclusive"}
    manifest.write_text(original)
    assert team.gate("f").entries[0].baseline_commit == "a"
