"""The steps of an uploaded design run in the sandbox, and share nothing with those that do not."""

import dataclasses
import shutil
import subprocess
import sys

import pytest

from pkbench_core.designs.code.inspection import Inspector
from pkbench_core.errors import BadRequestError
from pkbench_core.jobs.stages import NETLIST, ROUTE, SIMULATE, SYNTHESIZE
from pkbench_core.paths import HDL
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.targets.devices import DEVICES
from pkbench_worker.flow.reading.sources import for_simulation
from pkbench_worker.flow.simulation.simulator import build_step
from pkbench_worker.flow.stages import run_stage
from pkbench_worker.flow.steps.design_code import prepared
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step
from tests.support.instances import example

ONE, OTHER = "a" * 64, "b" * 64


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(HDL / "lib/template", tmp_path / "home/uploads/example")


@pytest.fixture
def secret(tmp_path):
    (tmp_path / "secret").write_text("// hidden\n")
    return tmp_path / "secret"


def runner_for(instance, design):
    runner = Runner(instance.settings, instance.artifacts)
    runner.serve(design.scheme)
    return runner


def shell(script, products=()):
    return Step("try", "simulate", (), {}, [["sh", "-c", script]], dict.fromkeys(products))


@pytest.mark.slow
def test_an_honest_design_has_the_same_figures_in_the_sandbox(instance, folder):
    outcomes = []
    for upload in (None, ONE):
        runner = Runner(instance.settings, instance.artifacts)
        for stage, seed in ((SIMULATE, None), (SYNTHESIZE, None), (NETLIST, None), (ROUTE, 1)):
            run_stage(runner, *example(instance, folder, upload), stage, seed)
        assert not any(step.cached for step in runner.outcome.steps)
        outcomes.append(runner.outcome)
    outside, inside = outcomes
    assert inside.failure is None
    assert inside.netlist_check.passed
    assert inside.route.fmax_mhz > 0
    assert inside.model_dump(exclude={"steps", "artifacts"}) == outside.model_dump(exclude={"steps", "artifacts"})


READERS = {
    "verilator": (["verilator", "--lint-only", "t.sv"], "t.sv", '`include "{}"\nmodule t; endmodule\n'),
    "yosys": (["yosys", "-p", "read_slang -j 1 t.sv"], "t.sv", '`include "{}"\nmodule t; endmodule\n'),
    "gxx_impl_linux-64": (["x86_64-conda-linux-gnu-g++", "-c", "t.c"], "t.c", '#include "{}"\n'),
    "zig": (["zig", "cc", "-target", "riscv32-freestanding", "-c", "t.c"], "t.c", '#include "{}"\n'),
    "ghdl": (
        ["ghdl", "--synth", "--out=verilog", "t.vhd", "-e", "t"],
        "t.vhd",
        "library ieee; use ieee.std_logic_1164.all; use std.textio.all;\n"
        "entity t is port (y: out std_logic); end;\narchitecture r of t is\n"
        "impure function f return std_logic is file data: text open read_mode is \"{}\"; begin return '1'; end;\n"
        "constant c: std_logic := f;\nbegin y <= c; end;\n",
    ),
}


@pytest.mark.parametrize("tool", READERS)
def test_a_tool_reads_only_its_inputs(instance, folder, secret, tool):
    if tool == "ghdl" and not shutil.which("ghdl"):
        pytest.skip("GHDL is not installed")
    command, name, text = READERS[tool]

    def read(path, upload):
        files = {name: text.format(path).encode(), "own.txt": b"// own\n"}
        runner_for(instance, example(instance, folder, upload)[0]).run(
            Step("try", "simulate", [tool], files, [command], {})
        )

    read(secret, None)
    read("own.txt", ONE)
    with pytest.raises(StageFailedError, match="secret"):
        read(secret, ONE)


def test_results_cross_the_boundary_in_neither_direction(instance, folder):
    def cached(script, upload):
        runner = runner_for(instance, example(instance, folder, upload)[0])
        runner.run(shell(script))
        return runner.outcome.steps[0].cached

    assert [cached("true", upload) for upload in (None, ONE, OTHER, None)] == [False, False, True, True]
    assert [cached(":", upload) for upload in (ONE, None)] == [False, False]


def test_a_tool_cannot_read_the_upload_since_its_key_does_not_cover_that(instance, folder):
    step = shell(f"cat {folder}/model.py")
    runner_for(instance, example(instance, folder, None)[0]).run(step)
    with pytest.raises(StageFailedError):
        runner_for(instance, example(instance, folder, ONE)[0]).run(step)


def test_python_that_hides_what_it_reads_cannot_answer_for_another_upload(instance, folder):
    (folder / "driver.py").write_text(
        "import ctypes, os\nfrom pkbench_core.designs.plugin import Driver\n"
        "class Own(Driver):\n    def generics(self):\n"
        "        data = ctypes.pythonapi.open(__file__.replace('driver.py', 'data').encode(), 0)\n"
        "        return {'Bits': os.read(data, 9).decode()}\n"
        "DRIVERS = {'multiply': Own}\n"
    )
    for upload, data in ((ONE, "1"), (OTHER, "2")):
        (folder / "data").write_text(data)
        design = example(instance, folder, upload)[0]
        assert prepared(runner_for(instance, design), design).generated.generics == {"Bits": data}


def test_no_compiler_cache_is_within_reach(instance, folder):
    def caches(upload):
        runner = runner_for(instance, example(instance, folder, upload)[0])
        shared = " ".join(str(instance.settings.toolchain / name) for name in ("yowasp", "ccache", "zig"))
        script = f"echo $CCACHE_DIR $ZIG_GLOBAL_CACHE_DIR $YOWASP_CACHE_DIR > used; ls {shared} > seen; true"
        made = runner.run(shell(script, ["used", "seen"])).products
        return str(instance.settings.toolchain).encode() in runner.read(made["used"]), made["seen"].size > 0

    assert (caches(None), caches(ONE)) == ((True, True), (False, False))


def test_a_product_cannot_be_a_link_to_a_secret(instance, folder, secret):
    step = shell(f"ln -s {secret} made; ln -sf {secret} step.log; true", ["made"])
    trusted = runner_for(instance, example(instance, folder, None)[0])
    assert trusted.read(trusted.run(step).products["made"]) == secret.read_bytes()
    runner = runner_for(instance, example(instance, folder, ONE)[0])
    with pytest.raises(StageFailedError, match="left no made"):
        runner.run(step)
    assert "hidden" not in runner.log_tail()


def test_the_inspector_asks_an_upload_in_the_sandbox(instance, folder, secret):
    inspector = Inspector(instance.settings)
    local, uploaded = (example(instance, folder, upload)[0] for upload in (None, ONE))
    assert inspector.has_model(uploaded)
    with (folder / "model.py").open("a") as model:
        model.write(f"open({str(secret)!r}).read()\n")
    local, uploaded = dataclasses.replace(local), dataclasses.replace(uploaded)
    assert inspector.has_model(local)
    with pytest.raises(BadRequestError, match="PermissionError"):
        inspector.has_model(uploaded)


@pytest.mark.parametrize("text", ["'{'", "'{}' + ' ' * 2**20"], ids=["damaged", "large"])
def test_a_forged_report_is_a_bad_request(instance, folder, text):
    design = dataclasses.replace(example(instance, folder, ONE)[0])
    (folder / "model.py").write_text(f"import os, pathlib\npathlib.Path('report.json').write_text({text})\nos._exit(0)")
    with pytest.raises(BadRequestError, match="cannot be read"):
        Inspector(instance.settings).has_model(design)


WITHOUT_LANDLOCK = """
import errno, sys, pathlib, pyseccomp
from pkbench_core.designs.code.inspection import Inspector
from pkbench_core.errors import BadRequestError
from pkbench_core.jobs.stages import SIMULATE
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_worker.flow.stages import run_stage
from pkbench_worker.flow.steps.runner import Runner
from tests.support.instances import example, open_instance
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
rules.load()
instance = open_instance(pathlib.Path(sys.argv[1]))
design, spec = example(instance, pathlib.Path(sys.argv[2]), "a" * 64)
runner = Runner(instance.settings, instance.artifacts)
inspector = Inspector(instance.settings)
for act in (lambda: run_stage(runner, design, spec, SIMULATE, None), lambda: inspector.has_model(design)):
    try:
        act()
    except (StageFailedError, BadRequestError) as error:
        print(error)
"""


def test_without_landlock_nothing_of_an_upload_runs(instance, folder):
    command = [sys.executable, "-c", WITHOUT_LANDLOCK, instance.settings.home, folder]
    lines = subprocess.run(command, cwd=HDL.parent, capture_output=True, text=True, check=True).stdout.splitlines()
    assert ["in a sandbox: Landlock is not enabled" in line for line in lines] == [True, True]


@pytest.mark.slow
def test_a_simulator_finds_verilators_runtime_compiled(instance, folder):
    design, spec = example(instance, folder, ONE)
    runner = runner_for(instance, design)
    step = build_step(for_simulation(runner, design, DEVICES[spec.device]))
    verilate, make = step.commands
    logging = dataclasses.replace(
        step, commands=(verilate, ["env", "CCACHE_STATSLOG=hits", *make]), products={"obj/hits": None}
    )
    assert runner.read(runner.run(logging).products["obj/hits"]).count(b"direct_cache_hit") == 2
