"""The table of figures, and what derives from it."""

import pytest

from pkbench_core.errors import BadRequestError, validated
from pkbench_core.gate.records import Measurement, Plan, PlannedJob, SuiteJob, Tolerance
from pkbench_core.gate.rules import judge
from pkbench_core.jobs.merge_outcomes import add_timing
from pkbench_core.jobs.record import Job
from pkbench_core.ranking.records import PointQuery
from pkbench_core.records.figures import FIGURES
from pkbench_core.targets.families import listed_figures

USE = {name: {"used": used, "available": 1000} for name, used in {"lut4": 100, "ff": 50, "bram": 2, "dsp": 0}.items()}
SPEC = {"scheme": "s", "operation": "o", "set": "x", "architecture": "a", "parameters": {}, "device": "ecp5-85f"}
SPEC |= {"speed_grade": 8, "target_mhz": 200, "until": "route", "seeds": 3, "vector_seed": 1, "cases": 4}
SIMULATION = {"workload": "model", "cases": 4, "passed": 4, "measured": 4, "block_bits": 8, "key_load_cycles": 100}
SIMULATION |= {"cycles": {"min": 200, "mean": 200, "max": 200}, "compute_cycles": {"min": 150, "mean": 150, "max": 150}}
SIMULATION |= {"interval_cycles": 50, "constant_time": True, "secret_independent_time": True}
SIMULATION |= {"write_cycles": 30, "wait_cycles": 150, "read_cycles": 20}


def routed(rates=(80, 100, 125), use=USE):
    seeds = [{"seed": seed, "fmax_mhz": mhz} for seed, mhz in enumerate(rates, 1)]
    fmax = {"min": rates[0], "median": rates[len(rates) // 2], "max": rates[-1]}
    job = Job(
        id="1",
        status="succeeded",
        spec=SPEC | {"labels": {}, "vectors": None},
        created_at=0,
        finished_at=1,
        stages=[],
        provenance={"pkbench_version": "1", "source_hash": "0"},
        simulation=SIMULATION,
        utilization=use | {"chips": 2},
        timing={"fmax_mhz": fmax, "seeds": seeds, "critical_path": [], "critical_path_seed": 1},
    )
    add_timing(job, job.timing)
    return job


def checks(job, baseline=None, **limits):
    suite = validated(SuiteJob, {"scheme": "s", "operation": "o", **limits})
    planned = PlannedJob(name="core", baseline=baseline, reused={}, max=suite.max, min=suite.min)
    [entry] = judge("g", Plan(jobs=[planned], compares=bool(baseline), tolerance=Tolerance()), [job]).entries
    return [(check.figure, check.verdict) for check in entry.checks if check.against]


def test_a_jobs_json_has_its_figures_and_their_ranges():
    figures = routed().model_dump(mode="json")["figures"]
    expected = {"cycles": 200, "lut4": 200, "dsp": 0, "latency_us": 2, "compute_us": 1.5, "key_and_op_us": 3}
    assert figures.items() >= (expected | {"ops_per_s": 2e6, "mbit_per_s": 16, "lut_seconds": 4e-4}).items()
    assert [name for name in FIGURES if figures[name] is None] == ["lut6"]
    assert figures["seed_ranges"]["latency_us"] == {"slowest": 2.5, "fastest": 1.6}
    assert figures["seed_ranges"]["mbit_per_s"] == {"slowest": 12.8, "fastest": 20}


def test_the_figures_in_a_saved_job_are_worked_out_again():
    saved = routed().model_dump(mode="json")
    saved["figures"]["cycles"] = 1
    assert Job.model_validate(saved).figures.cycles == 200


def test_times_follow_from_either_size_of_lut():
    wide = routed(use=USE | {"lut4": None, "lut6": USE["lut4"]})
    assert wide.performance == routed().performance


@pytest.mark.parametrize("name", sorted(FIGURES.keys() - {"lut6"}))
def test_a_gate_limits_every_figure(name):
    job = routed()
    value = float(getattr(job.figures, name))
    assert checks(job, max={name: value}, min={name: value + 1}) == [(name, "pass"), (name, "fail")]
    on_one_seed = "inconclusive" if name.startswith("fmax") or name in type(job.performance).model_fields else "pass"
    assert checks(routed([100]), max={name: 1e9}) == [(name, on_one_seed)]


def test_what_a_baseline_judges():
    cycles = ["cycles", "max_cycles", "interval_cycles", "key_load_cycles", "constant_time", "secret_independent_time"]
    judged = [*cycles, "lut4", "ff", "bram", "dsp", "fmax_mhz"]
    assert checks(routed(), Measurement.of(routed())) == [(name, "pass") for name in judged]


def test_the_families_that_give_a_figure():
    families = {figure.name: figure.families for figure in listed_figures()}
    assert families["lut6"] == ["xc7"]
    assert families["lut4"] == families["latency_us"] == ["ecp5", "ice40", "nexus"]
    assert families["cycles"] == families["ff"] == ["ecp5", "ice40", "nexus", "xc7"]


@pytest.mark.parametrize("name", ["constant_time", "write_cycles", "wait_cycles", "read_cycles"])
def test_a_yes_or_no_or_a_phase_makes_no_front(name):
    assert validated(PointQuery, {"front": ["max_cycles"], "max_ff": 3}).max_ff == 3
    with pytest.raises(BadRequestError, match="front"):
        validated(PointQuery, {"front": [name]})
