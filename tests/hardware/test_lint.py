import subprocess

import pytest

from pkbench_core.paths import HDL
from pkbench_core.rtl.gathering import compiled
from pkbench_worker.flow.simulation.simulator import with_waivers
from pkbench_worker.flow.tools.toolchain import Toolchain
from tests.support.cores import core_id, every_core
from tests.support.instances import PROBE, design_of


@pytest.mark.parametrize("core", [*every_core(), PROBE], ids=core_id)
def test_rtl_is_free_of_lint(lasting_instance, core, tmp_path):
    sources = with_waivers(design_of(lasting_instance, **core).sources)
    sources["shell.sv"] = (HDL / "lib/bench/shell.sv").read_bytes()
    for name, content in sources.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    environment = Toolchain.ensure(lasting_instance.settings, print).environment(tmp_path)
    command = ["verilator", "--lint-only", "-Wall", "--top-module", "shell", *compiled(sources)]
    lint = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert lint.returncode == 0, lint.stderr
