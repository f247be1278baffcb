import shutil
from concurrent.futures import ThreadPoolExecutor

from pkbench_core.jobs.request import JobRequest
from pkbench_worker.executor import execute
from tests.support import DESIGNS, PROBE, open_instance, run_job


def fresh_steps(job):
    assert job.status == "succeeded"
    return {step.name for step in job.provenance.steps if not step.cached}


def test_a_job_runs_only_the_steps_that_its_change_touches(instance):
    def run(**changes):
        return run_job(instance, **{**PROBE, "seeds": 1, **changes})

    first, again = run(), run(labels={"branch": "main"})
    assert fresh_steps(first) == {"build", "simulate", "yosys", "pack", "route-1"}
    assert fresh_steps(again) == set()
    assert (again.simulation, again.utilization, again.timing) == (first.simulation, first.utilization, first.timing)
    assert fresh_steps(run(seeds=2)) == {"route-2"}
    assert fresh_steps(run(vector_seed=9)) == {"simulate"}
    assert fresh_steps(run(target_mhz=50)) == {"route-1"}
    assert fresh_steps(run(device="ecp5-25f")) == {"pack", "route-1"}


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


def test_a_source_edited_after_submission_is_not_measured(tmp_path):
    folder = shutil.copytree(DESIGNS / "probe", tmp_path / "designs/probe")
    instance = open_instance(tmp_path / "home", designs=folder.parent)
    job = instance.submit(JobRequest(**PROBE))
    (folder / "probe.sv").write_text((folder / "probe.sv").read_text() + "// edited\n")
    execute(instance, *instance.queue.ready(job.id))
    assert "not those that the job was submitted with" in instance.jobs.refresh(job).failure.message


def test_a_damaged_entry_is_a_miss_and_the_netlist_comes_out_the_same(instance):
    first = run_job(instance, **PROBE, until="synthesize")
    netlist = first.artifacts["netlist.json"]
    instance.artifacts.path(netlist.sha256).write_text("damaged")
    [entry] = instance.settings.home.glob(f"cache/*/{first.provenance.steps[1].key}.json")
    entry.write_text('{"record":')

    again = run_job(instance, **PROBE, until="synthesize")
    assert fresh_steps(again) == {"simulate", "yosys"}
    assert again.artifacts["netlist.json"] == netlist
    assert bytes(instance.settings.toolchain) not in instance.artifacts.read(netlist.sha256)


def test_jobs_that_need_a_step_at_the_same_moment_run_it_once(instance):
    with ThreadPoolExecutor() as pool:
        jobs = list(pool.map(lambda _: run_job(instance, **PROBE, until="synthesize"), range(3)))
    made = [step.key for job in jobs for step in job.provenance.steps if not step.cached]
    assert all(job.status == "succeeded" for job in jobs)
    assert len(made) == len(set(made)) <= 4
    assert {stage.attempts for job in jobs for stage in job.stages} == {1}
