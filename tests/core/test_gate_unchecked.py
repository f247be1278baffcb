"""Gates on jobs that have only area and Fmax, since nothing simulates them."""

import re
from datetime import timedelta

import pytest

from pkbench_core.gate.choosing import Wanted
from pkbench_core.gate.records import Measurement, Plan, PlannedJob, SuiteJob, Tolerance
from pkbench_core.gate.reports import report
from pkbench_core.gate.rules import judge
from pkbench_core.jobs.gate_mark import GateMark
from tests.support.instances import PROBE
from tests.support.teams import objections, with_rates


@pytest.fixture
def checked(routed):
    return with_rates(routed, 99, 100, 101)


@pytest.fixture
def unchecked(checked):
    spec = checked.spec.model_copy(update={"checked": False})
    later = checked.created_at + timedelta(hours=1)
    return checked.model_copy(update={"spec": spec, "simulation": None, "performance": None, "created_at": later})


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
