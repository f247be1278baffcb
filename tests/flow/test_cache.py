import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from pkbench_core.jobs.request import JobRequest
from pkbench_worker.executor import execute
from tests.support.instances import PROBE, open_instance, run_job
from tests.support.paths import DESIGNS
from tests.support.small_core import CORE, cited_line


def fresh_steps(job):
    assert job.status == "succeeded"
    return {step.name for step in job.provenance.steps if not step.cached}


@pytest.mark.slow
def test_a_job_runs_only_the_steps_that_its_change_touches(instance):
    def run(**changes):
        return run_job(instance, **{**PROBE, "seeds": 1, **changes})

    first, again = run(), run(labels={"branch": "main"})
    assert fresh_steps(first) == {
        "build",
        "stimulus",
        "simulate",
        "yosys",
        "pack",
        "replay-build",
        "netlist",
        "route-1",
    }
    assert fresh_steps(again) == set()
    assert (again.simulation, again.utilization, again.timing) == (first.simulation, first.utilization, first.timing)
    assert fresh_steps(run(seeds=2)) == {"route-2"}
    assert fresh_steps(run(vector_seed=9)) == {"stimulus", "simulate", "netlist"}
    assert fresh_steps(run(target_mhz=50)) == {"route-1"}
    assert fresh_steps(run(device="ecp5-25f")) == {"pack", "route-1"}


@pytest.mark.slow
def test_edits_to_rtl_and_model_are_noticed(tmp_path):
    folder = shutil.copytree(DESIGNS / "probe", tmp_path / "designs/probe")
    instance = open_instance(tmp_path / "home", designs=folder.parent)
    first = run_job(instance, **PROBE, until="simulate")

    (folder / "probe.sv").write_text((folder / "probe.sv").read_text().replace("8'(Wait)", "8'(Wait + 1)"))
    slower = run_job(instance, **PROBE, until="simulate")
    assert slower.simulation.cycles.mean == first.simulation.cycles.mean + 1
    assert slower.provenance.source_hash != first.provenance.source_hash

    (folder / "model.py").write_text((folder / "model.py").read_text().replace('"x"] + key', '"x"] - key'))
    assert run_job(instance, **PROBE, until="simulate").failure.kind == "wrong_result"


@pytest.mark.slow
def test_a_comment_or_a_move_reruns_no_route_and_the_lines_follow(own_core, tmp_path):
    instance = own_core("reg [31:0] r;\n always @(posedge clk_i) r <= x + 32'd7;\n assign y = r;")
    request = CORE | {"device": "ice40-hx8k", "seeds": 1}

    def cited(job):
        places = [step.source for step in job.timing.critical_path if step.source and "core.v" in step.source]
        return [cited_line(tmp_path, place) for place in places]

    first = run_job(instance, **request)
    lines = cited(first)
    (tmp_path / "rtl").mkdir()
    source = (tmp_path / "core.v").rename(tmp_path / "rtl/core.v")
    source.write_text(
        "// Two lines\n// of comment.\n" + source.read_text().replace("  always", "  // One more.\n  always")
    )
    second = run_job(instance, **request)
    assert fresh_steps(second).isdisjoint({"pack", "route-1"})
    assert (second.timing.fmax_mhz, second.provenance.source_hash) == (
        first.timing.fmax_mhz,
        first.provenance.source_hash,
    )
    assert cited(second) == lines != []


def test_a_source_edited_after_submission_is_not_measured(tmp_path):
    folder = shutil.copytree(DESIGNS / "probe", tmp_path / "designs/probe")
    instance = open_instance(tmp_path / "home", designs=folder.parent)
    job = instance.submit(JobRequest(**PROBE))
    (folder / "probe.sv").write_text((folder / "probe.sv").read_text() + "// edited\n")
    execute(instance, *instance.queue.ready(job.id))
    assert "not those that the job was submitted with" in instance.jobs.refresh(job).failure.message


@pytest.mark.slow
def test_a_damaged_entry_is_a_miss_and_the_netlist_comes_out_the_same(instance):
    first = run_job(instance, **PROBE, until="synthesize")
    netlist = first.artifacts["netlist.json"]
    instance.artifacts.path(netlist.sha256).write_text("damaged")
    [key] = (step.key for step in first.provenance.steps if step.name == "simulate")
    [entry] = instance.settings.home.glob(f"cache/*/{key}.json")
    entry.write_text('{"record":')

    again = run_job(instance, **PROBE, until="synthesize")
    assert fresh_steps(again) == {"simulate", "yosys"}
    assert again.artifacts["netlist.json"] == netlist
    assert bytes(instance.settings.toolchain) not in instance.artifacts.read(netlist.sha256)


@pytest.mark.slow
def test_jobs_that_need_a_step_at_the_same_moment_run_it_once(instance):
    with ThreadPoolExecutor() as pool:
        jobs = list(pool.map(lambda _: run_job(instance, **PROBE, until="synthesize"), range(3)))
    made = [step.key for job in jobs for step in job.provenance.steps if not step.cached]
    assert all(job.status == "succeeded" for job in jobs)
    assert len(made) == len(set(made)) <= 7
    assert {stage.attempts for job in jobs for stage in job.stages} == {1}


@pytest.mark.slow
def test_the_steps_of_a_stage_that_lost_its_lease_are_still_its_jobs_own(instance, monkeypatch):
    job = instance.submit(JobRequest(**PROBE, until="simulate"))
    [stage_id] = instance.queue.ready(job.id)
    with monkeypatch.context() as patch:
        patch.setattr(instance.queue, "finish", lambda claim, *_: instance.queue.defer(claim))
        execute(instance, stage_id)
    assert execute(instance, stage_id)
    job = instance.jobs.get(job.id)
    assert (fresh_steps(job), job.stages[0].cached) == ({"stimulus", "build", "simulate"}, False)
    assert "build" not in fresh_steps(run_job(instance, **PROBE, until="simulate", vector_seed=2))
