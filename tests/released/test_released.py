"""What was written against commit 0651dd0 keeps working. `ecc` is a user's copy of that commit's folder."""

import importlib
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

from pkbench_core.instance import Instance
from pkbench_core.resolve import resolve
from pkbench_core.spec import JobRequest
from pkbench_core.vectors import VectorFile, dump_file, load_file
from pkbench_worker.flow import bench, layout, reports, workload
from pkbench_worker.flow.judge import Judge
from pkbench_worker.flow.tally import Tally
from tests.support import PROBE, known_answers, run_job

HERE = Path(__file__).parent
NAMES = {line.split()[0]: line.split()[1:] for line in (HERE / "names.txt").read_text().splitlines()}


def has_member(owner, name):
    fields = {*getattr(owner, "model_fields", ()), *getattr(owner, "__dataclass_fields__", ())}
    return name in fields or hasattr(owner, name)


def takes(function, released):
    """The same parameters in the same order, with no default lost, and a default for each new one."""
    now = [each for each in inspect.signature(function).parameters.values() if each.name not in ("self", "cls")]
    positional, _, keywords = (list(filter(None, part.split(","))) for part in released.partition("*"))
    optional = {each.name for each in now if each.default is not each.empty or "VAR" in each.kind.name}
    before = {name.rstrip("="): name.endswith("=") for name in (*positional, *keywords)}
    return (
        [each.name for each in now[: len(positional)]] == [name.rstrip("=") for name in positional]
        and before.keys() <= {each.name for each in now}
        and all(each.name in optional for each in now if before.get(each.name, True))
    )


def test_every_released_name_takes_its_released_arguments():
    lost = []
    for module, names in NAMES.items():
        for name in names:
            path, called, parameters = name.removesuffix(")").partition("(")
            owner, _, member = path.rpartition(".")
            holder = importlib.import_module(module)
            holder = getattr(holder, owner, None) if owner else holder
            if not has_member(holder, member) or (called and not takes(getattr(holder, member), parameters)):
                lost.append(f"{module}.{name}")
    assert lost == []


@pytest.mark.xdist_group("server")
@pytest.mark.slow
def test_a_client_script_runs(server):
    ran = subprocess.run([sys.executable, HERE / "client_script.py", server.url], capture_output=True, text=True)
    assert ran.stdout.split() == ["ok", "11", "simulate", "1", "1", "2", "fail"], ran.stderr


@pytest.mark.slow
def test_a_client_script_has_the_same_types(tmp_path):
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", HERE / "client_script.py"]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


@pytest.mark.xdist_group("ecc.multiply.secp160r1.fast")
def test_a_copy_of_a_scheme_gives_the_known_answers(lasting_instance):
    instance = Instance(lasting_instance.settings.model_copy(update={"designs": HERE / "ecc"}))
    core = {"scheme": "ecc", "operation": "multiply", "set": "secp160r1", "architecture": "fast"}
    job = run_job(instance, **core, until="simulate", vectors=known_answers(core))
    assert instance.catalogue.get("ecc").folder == HERE / "ecc"
    assert job.failure is None
    assert job.simulation.passed == job.simulation.cases > 5


def test_the_parts_of_the_flow_still_fit_together(lasting_instance, tmp_path):
    job = run_job(lasting_instance, **PROBE, seeds=1)
    _, design = resolve(JobRequest(**PROBE), lasting_instance.catalogue, lasting_instance.artifacts)

    def artifact(name):
        return lasting_instance.artifacts.path(job.artifacts[name].sha256)

    groups = workload.generate(design.model(), keyed=True, cases=20, seed=1)
    assert dump_file(groups, design, "w32") == artifact("vectors.json").read_bytes()
    assert len(VectorFile.of(load_file(artifact("vectors.json"))).read_checked(design)) == 2
    packets = bench.plan(groups, design)
    lengths = bench.write_stimulus(tmp_path / "stimulus.txt", packets, groups, design)
    assert (tmp_path / "stimulus.txt").read_bytes() == artifact("stimulus.txt").read_bytes()
    replies = list(bench.read_replies(artifact("replies.txt")))
    simulation = Judge(design, groups).outcome(packets, lengths, replies, from_file=False).simulation
    assert (simulation.passed, simulation.cycles) == (24, job.simulation.cycles)
    tally = Tally(design)
    for packet, words, reply in zip(packets, lengths, replies, strict=True):
        tally.add(packet, None if packet.index is None else groups[packet.group].cases[packet.index], words, reply)
    simulation.compute_cycles = None
    tally.fill(simulation)
    assert simulation.compute_cycles == job.simulation.compute_cycles

    assert reports.route(artifact("route-1.json").read_bytes()).fmax_mhz == job.timing.fmax_mhz.median
    cells = reports.cell_counts(artifact("cells.json").read_bytes())
    assert reports.utilization(artifact("pack.json").read_bytes(), "ecp5", cells).lut4 == job.utilization.lut4
    assert layout.module_of("u_dut.u_core.gen_rows[2].u_row.sum_q_LUT4_Z") == "gen_rows[*].u_row"
