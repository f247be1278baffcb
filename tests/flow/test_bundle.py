"""What a job keeps for its page and for taking away."""

import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from pkbench_core.jobs.bundle import make_bundle
from pkbench_worker.flow.tools.toolchain import Toolchain
from tests.support.instances import PROBE, run_job
from tests.support.vector_files import file_of


def artifact(instance, job, name):
    return instance.artifacts.read(job.artifacts[name].sha256).decode()


@pytest.mark.slow
@pytest.mark.parametrize("choices", [{}, {"strategy": "pinned", "parameters": {"depth": 512}}], ids=["usual", "pinned"])
def test_a_bundle_gives_the_same_figures_with_the_bare_tools(lasting_instance, tmp_path, choices):
    job = run_job(lasting_instance, **PROBE, **choices, device="ecp5-25f", seeds=1)
    zipfile.ZipFile(io.BytesIO(make_bundle(job, lasting_instance.artifacts))).extractall(tmp_path / "my downloads")
    folder = tmp_path / "my downloads" / f"pkbench-{job.id}"
    environment = Toolchain.ensure(lasting_instance.settings, print).environment(tmp_path)
    environment["PATH"] += os.pathsep + str(Path(sys.executable).parent)
    ran = subprocess.run(["sh", folder / "run.sh"], env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr[-2000:]
    report = json.loads((folder / "route-1.json").read_text())
    assert [round(clock["achieved"], 2) for clock in report["fmax"].values()] == [job.timing.fmax_mhz.median]
    assert report["utilization"]["TRELLIS_COMB"]["used"] == job.utilization.lut4.used
    assert (folder / "replies.txt").read_text() == artifact(lasting_instance, job, "replies.txt")
    assert (folder / "pinned.json").exists() == bool(choices)


@pytest.mark.xdist_group("routed probe")
@pytest.mark.parametrize("device", ["ecp5-25f", "ice40-hx8k"])
@pytest.mark.slow
def test_modules_add_up_and_the_path_leads_to_tiles_and_source_lines(lasting_instance, device):
    job = run_job(lasting_instance, **PROBE, parameters={"depth": 512}, device=device, seeds=1)
    modules = job.utilization.modules
    for resource in ("lut4", "ff", "bram"):
        assert sum(getattr(module, resource) for module in modules) == getattr(job.utilization, resource).used
    assert "u_port.u_writer" in {module.name for module in modules}

    tiles = {(x, y) for x, y, *_ in json.loads(artifact(lasting_instance, job, "floorplan-1.json"))["tiles"]}
    path = job.timing.critical_path
    assert {tuple(segment.tile) for segment in path if segment.kind == "logic"} <= tiles
    sources = json.loads(artifact(lasting_instance, job, "sources.json"))
    places = [segment.source.split(":") for segment in path if segment.source]
    assert places
    assert all(sources[file].splitlines()[int(line) - 1].strip() for file, line in places)


def test_a_wrong_case_leaves_its_waveform(lasting_instance):
    cases = [({"x": 1}, {"y": 0x101}), ({"x": 0x22}, {"y": 0})]
    job = run_job(lasting_instance, **PROBE, vectors=file_of(PROBE | {"set": "w32"}, [({"addend": 0x100}, cases)]))
    rows = json.loads(artifact(lasting_instance, job, "failure-ports.json"))
    assert [row[4] for row in rows if row[1] and row[2]] == [1, 0x22]
    assert [row[8] for row in rows if row[5] and row[6]] == [0x122, 0]
    assert (rows[0][0], rows[-1][0]) == (job.failure.mismatch.first_cycle, job.failure.mismatch.last_cycle)
    vcd = artifact(lasting_instance, job, "failure.vcd")
    assert "state_q" in vcd
    assert f"#{2 * rows[-1][0]}\n" in vcd
