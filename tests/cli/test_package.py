"""A package runs under FuseSoC, where no part of pkbench can be imported."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from pkbench_core.errors import BadRequestError
from pkbench_core.jobs.bundle import make_bundle
from pkbench_core.packaging.package import make_package
from pkbench_worker.flow.tools.toolchain import Toolchain
from tests.support.instances import PROBE, run_job
from tests.support.own_ports import ADDER_FIELDS, ADDER_MODEL, ADDER_STEPS, OWN, own_ports, sampler
from tests.support.processes import PKBENCH, environment
from tests.support.small_core import CORE, write_files

pytestmark = pytest.mark.slow

WITHOUT_PKBENCH = (
    "import sys; sys.modules.update(dict.fromkeys(['pkbench_core', 'pkbench_hdl', 'pkbench_cli', 'pkbench_worker']));"
    "from fusesoc.main import main; main()"
)


@pytest.fixture
def fusesoc(lasting_instance, tmp_path):
    def run(folder, name):
        env = Toolchain.ensure(lasting_instance.settings, print).environment(tmp_path)
        env["PATH"] += f":{Path(sys.executable).parent}"
        command = [sys.executable, "-c", WITHOUT_PKBENCH, "--cores-root", ".", "run", "--target", "sim", name]
        return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)

    return run


def test_a_core_with_firmware_and_a_key_passes_and_a_wrong_vector_fails(lasting_instance, fusesoc, tmp_path):
    folder = tmp_path / "taken"
    command = [*PKBENCH, "package", "ecc", "multiply", "--arch", "fast", "--until", "simulate", "-o", folder]
    made = subprocess.run(command, env=environment(lasting_instance.settings.home), capture_output=True, text=True)
    assert made.returncode == 0, made.stderr
    page = (folder / "README.md").read_text()
    for words in ("`scalar`: a number of", "The job was not synthesized or routed.", "@misc{pkbench-"):
        assert words in page
    assert (folder / "data/firmware.hex").read_text().startswith("00000081\n")
    assert "Apache License" in (folder / "LICENSE").read_text()
    right = fusesoc(folder, "ecc_multiply")
    assert (right.returncode, "PASS" in right.stdout) == (0, True), right.stdout + right.stderr

    lines = (folder / "data/replies.hex").read_text().splitlines()
    lines[3] = f"{int(lines[3], 16) ^ 1:09x}"
    (folder / "data/replies.hex").write_text("\n".join(lines))
    wrong = fusesoc(folder, "ecc_multiply")
    assert wrong.returncode != 0
    assert "for line 4 of replies.hex" in wrong.stdout + wrong.stderr

    again = subprocess.run(command, env=environment(lasting_instance.settings.home), capture_output=True, text=True)
    assert (again.returncode, "is no empty folder" in again.stderr) == (2, True)


def test_a_users_core_keeps_its_includes_its_data_and_its_licence(own_core, fusesoc, tmp_path):
    body = (
        '`include "parts/seven.vh"\nreg [31:0] t[0:1];\ninitial $readmemh("table.hex", t);\nassign y = x + t[1] + `SIX;'
    )
    files = {"parts/seven.vh": "`define SIX 6\n", "table.hex": "0\n1\n", "COPYING": "Mine.\n"}
    instance = own_core(body, files=files)
    packaged = make_package(run_job(instance, **CORE, until="simulate"), instance.artifacts, instance.catalogue)
    assert (packaged["COPYING"], "LICENSE.pkbench" in packaged) == (b"Mine.\n", True)
    write_files(tmp_path / ".taken", packaged)
    result = fusesoc(tmp_path / ".taken", "small_apply")  # The ten cases, one paused, and two bursts.
    assert "PASS: 41 replies" in result.stdout, result.stdout + result.stderr


def test_a_package_has_every_file_that_its_rtl_reads_byte_for_byte(own_core, fusesoc, tmp_path):
    body = """
      `include "defs.h"
      `define NAMED "late.inc"
      `include `NAMED
      reg [31:0] a[0:0], b[0:0], c[0:0], d[0:0];
      initial begin
        $readmemh("latin.hex", a);
        $readmemh("./table.c", b);
        $readmemh("rom.coe", c);
        $readmemh("requests.hex", d);
      end
      wire [31:0] more;
      inner u (more);
      assign y = x + `STEP + LATE + more + a[0] + b[0] + c[0] + d[0];"""
    files = {
        "defs.h": b'// \xa9 2001\n`include "deep/er.h"\n',
        "deep/er.h": "`define STEP 1\n",
        "late.inc": "localparam LATE = 2;\n",
        "inner.v": "module inner (output [31:0] y); assign y = 4; endmodule\n",
        "all.v": '`include "inner.v"\n',
        "latin.hex": b"// M\xfcller\n8\n",
        "table.c": "10\n",
        "rom.coe": "20\n",
        "requests.hex": "40\n",
    }
    instance = own_core(body, lambda x: x + 127, files=files)
    job = run_job(instance, **CORE, until="simulate")
    packaged = make_package(job, instance.artifacts, instance.catalogue)
    assert packaged["rtl/latin.hex"] == files["latin.hex"]
    assert not [name for name in packaged if name.endswith((".cpp", ".vlt", "shell.sv"))]
    with zipfile.ZipFile(io.BytesIO(make_bundle(job, instance.artifacts))) as bundle:
        assert bundle.read(f"pkbench-{job.id}/latin.hex") == files["latin.hex"]
    write_files(tmp_path / ".taken", packaged)
    result = fusesoc(tmp_path / ".taken", "small_apply")
    assert (result.returncode, "PASS: " in result.stdout) == (0, True), result.stdout + result.stderr


def test_a_core_that_failed_gets_none(lasting_instance):
    job = run_job(lasting_instance, **PROBE, parameters={"fault": 1}, until="simulate")
    with pytest.raises(BadRequestError, match="has passed its simulation"):
        make_package(job, lasting_instance.artifacts, lasting_instance.catalogue)


def test_a_core_with_ports_of_its_own_takes_its_host_along(lasting_instance, fusesoc, tmp_path):
    instance = own_ports(lasting_instance, tmp_path / "own", sampler() + ADDER_STEPS, ADDER_FIELDS, ADDER_MODEL)
    packaged = make_package(run_job(instance, **OWN, until="simulate"), instance.artifacts, instance.catalogue)
    assert [name for name in packaged if name.startswith("rtl/")] == ["rtl/sampler.sv"]
    assert b'"pulse": "!start_n"' in packaged["README.md"]
    write_files(tmp_path / "taken", packaged)
    right = fusesoc(tmp_path / "taken", "own_apply")
    assert (right.returncode, "PASS: 28 replies" in right.stdout) == (0, True), right.stdout + right.stderr

    write_files(
        tmp_path / "taken", {"rtl/sampler.sv": packaged["rtl/sampler.sv"].replace(b"operand + ", b"operand - ")}
    )
    wrong = fusesoc(tmp_path / "taken", "own_apply")
    assert (wrong.returncode != 0, "FAIL" in wrong.stdout + wrong.stderr) == (True, True)
