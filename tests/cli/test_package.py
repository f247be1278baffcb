"""A package runs under FuseSoC, where no part of pkbench can be imported."""

import hashlib
import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from pkbench_core.errors import BadRequestError
from pkbench_core.jobs.bundle import make_bundle
from pkbench_core.packaging.naming import Naming
from pkbench_core.packaging.package import make_package
from pkbench_worker.flow.synthesis.netlist import without_sources
from pkbench_worker.flow.tools.toolchain import Toolchain
from tests.support.instances import PROBE, run_job
from tests.support.own_ports import ADDER_FIELDS, ADDER_MODEL, ADDER_STEPS, OWN, own_ports, sampler
from tests.support.processes import PKBENCH, environment
from tests.support.small_core import CORE, write_files

pytestmark = pytest.mark.slow

SPDX = b"SPDX-License-Identifier: Apache-2.0\n"
WITHOUT_PKBENCH = (
    "import sys; sys.modules.update(dict.fromkeys(['pkbench_core', 'pkbench_hdl', 'pkbench_cli', 'pkbench_worker']));"
    "from fusesoc.main import main; main()"
)


@pytest.fixture
def tool(lasting_instance, tmp_path):
    """Runs a command where the tools are on the path. Its Python has only the standard library."""
    write_files(tmp_path, {".bin/python3": f'#!/bin/sh\nexec "{sys.executable}" -I -S "$@"\n'})
    (tmp_path / ".bin/python3").chmod(0o755)
    env = Toolchain.ensure(lasting_instance.settings, print).environment(tmp_path)
    env["PATH"] = f"{tmp_path / '.bin'}:{env['PATH']}:{Path(sys.executable).parent}"
    return lambda folder, *command: subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


@pytest.fixture
def fusesoc(tool):
    command = [sys.executable, "-c", WITHOUT_PKBENCH, "--cores-root", ".", "run", "--target", "sim"]
    return lambda folder, name: tool(folder, *command, name)


def test_a_core_with_firmware_and_a_key_passes_and_a_wrong_vector_fails(lasting_instance, fusesoc, tmp_path):
    folder = tmp_path / "taken"
    command = [*PKBENCH, "package", "ecc", "multiply", "--arch", "fast", "--until", "simulate", "-o", folder]
    made = subprocess.run(command, env=environment(lasting_instance.settings.home), capture_output=True, text=True)
    assert made.returncode == 0, made.stderr
    page = (folder / "README.md").read_text()
    for words in ("`scalar`: a number of", "The job was not synthesized or routed.", "@misc{pkbench-"):
        assert words in page
    assert (folder / "data/firmware.hex").read_text().startswith("00000081\n")
    sources = [path for path in folder.rglob("*") if path.suffix in (".sv", ".svh", ".core", ".f")]
    assert [path for path in sources if SPDX not in path.read_bytes()[:50]] == []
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
    job = run_job(instance, **CORE, until="simulate")
    packaged = make_package(job, instance)
    assert (packaged["COPYING"], "LICENSE.pkbench" in packaged) == (b"Mine.\n", True)
    assert SPDX in packaged["rtl/small_apply_axis.sv"]
    assert packaged["rtl/parts/small_apply_seven.vh"] == b"`define small_apply_SIX 6\n"
    assert b"SPDX" not in packaged["rtl/small_apply_core.v"]
    unchanged = make_package(job, instance, Naming(keep_names=True))
    assert [unchanged[f"rtl/{file}"] for file in ("core.v", "parts/seven.vh")] == [
        (tmp_path / file).read_bytes() for file in ("core.v", "parts/seven.vh")
    ]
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
    packaged = make_package(job, instance)
    assert packaged["rtl/small_apply_latin.hex"] == files["latin.hex"]
    assert not [name for name in packaged if name.endswith((".cpp", ".vlt", "shell.sv"))]
    with zipfile.ZipFile(io.BytesIO(make_bundle(job, instance.artifacts))) as bundle:
        assert bundle.read(f"pkbench-{job.id}/latin.hex") == files["latin.hex"]
    write_files(tmp_path / ".taken", packaged)
    result = fusesoc(tmp_path / ".taken", "small_apply")
    assert (result.returncode, "PASS: " in result.stdout) == (0, True), result.stdout + result.stderr


def test_a_core_that_failed_gets_none(lasting_instance):
    job = run_job(lasting_instance, **PROBE, parameters={"fault": 1}, until="simulate")
    with pytest.raises(BadRequestError, match="has passed its simulation"):
        make_package(job, lasting_instance)


def test_a_core_with_ports_of_its_own_takes_its_host_along(lasting_instance, fusesoc, tmp_path):
    instance = own_ports(lasting_instance, tmp_path / "own", sampler() + ADDER_STEPS, ADDER_FIELDS, ADDER_MODEL)
    job = run_job(instance, **OWN, until="simulate")
    assert b"Instantiate `sampler`" in make_package(job, instance)["README.md"]
    assert "rtl/sampler.sv" in make_package(job, instance)
    packaged = make_package(job, instance, Naming("mine"))
    assert b"Instantiate `mine_sampler`" in packaged["README.md"]
    assert [name for name in packaged if name.startswith("rtl/")] == ["rtl/mine_sampler.sv"]
    assert b'"pulse": "!start_n"' in packaged["README.md"]
    write_files(tmp_path / "taken", packaged)
    right = fusesoc(tmp_path / "taken", "mine")
    assert (right.returncode, "PASS: 28 replies" in right.stdout) == (0, True), right.stdout + right.stderr

    write_files(
        tmp_path / "taken",
        {"rtl/mine_sampler.sv": packaged["rtl/mine_sampler.sv"].replace(b"operand + ", b"operand - ")},
    )
    wrong = fusesoc(tmp_path / "taken", "mine")
    assert (wrong.returncode != 0, "FAIL" in wrong.stdout + wrong.stderr) == (True, True)


def test_two_packages_fit_beside_a_foreign_keccak_round_and_run_their_rom_files(
    lasting_instance, tool, fusesoc, tmp_path
):
    job = run_job(lasting_instance, scheme="ml-kem", operation="keccak", architecture="compact", until="simulate")
    for prefix in ("left", "right"):
        write_files(tmp_path / prefix, make_package(job, lasting_instance, Naming(prefix)))
    pins = "aclk, aresetn, s_axis_tvalid, s_axis_tdata, s_axis_tlast, m_axis_tready".replace(", ", "(), .")
    chip = f"""
      module keccak_round (output logic foreign); assign foreign = 1; endmodule
      package math_pkg; endpackage
      module chip (output logic foreign);
        keccak_round u_round (.foreign);
        left_axis u_left (.{pins}());
        right_axis u_right (.{pins}());
      endmodule"""
    write_files(tmp_path, {"chip.sv": chip})
    lists = ("-F", "left/left.f", "-F", "right/right.f")
    whole = tool(tmp_path, "verilator", "--lint-only", "-Wno-PINMISSING", "--top-module", "chip", *lists, "chip.sv")
    assert whole.returncode == 0, whole.stderr
    assert [path.name for path in (tmp_path / "left/rtl").rglob("*.*") if not path.name.startswith("left_")] == []
    assert (tmp_path / "left/rtl/lib/left_keccak_round.sv").exists()

    listing = (tmp_path / "left/rtl/rom/left_reader_program.svh").read_text()
    assert "a.send(state, Sink.SPONGE, Rate.WHOLE)" in listing
    right = fusesoc(tmp_path / "left", "left")
    assert (right.returncode, "PASS" in right.stdout) == (0, True), right.stdout + right.stderr


@pytest.mark.parametrize("strategy", ["registered", "pinned"])
def test_the_script_gives_the_jobs_own_netlist_and_figures_and_a_bitstream(own_core, tool, tmp_path, strategy):
    body = """
      `include "parts/sizes.vh"
      reg [31:0] offsets[0:1];
      initial $readmemh("offsets.hex", offsets);
      wire [31:0] product;
      scale scale (.clk(clk_i), .a(x[`LOW-1:0]), .b(x[31:`LOW]), .p(product));
      wire [31:0] sum = product + offsets[x[0]] + terms::Last;
      assign y = sum + (sum >> 24);  // Slow enough to stay below the multiplier's limit."""
    files = {
        "parts/sizes.vh": "`ifndef SIZES\n`define SIZES\n`define LOW 16\n`endif\n",
        "offsets.hex": b"// M\xfcller\r\n3\r\n5\r\n",
        "scale.sv": """
          package terms; localparam Last = 9; endpackage
          module scale (input clk, input [15:0] a, b, output logic [31:0] p);
            always_ff @(posedge clk) p <= a * b;
          endmodule""",
    }

    def answer(x):
        total = (x % 2**16 * (x >> 16) + (3, 5)[x % 2] + 9) % 2**32
        return total + (total >> 24)

    instance = own_core(body, answer, files=files, sources=["*.v", "*.sv"])
    folder = tmp_path / ".my cores"
    command = [*PKBENCH, "package", "small", "apply", "--device", "ecp5-25f", "--seeds", "2", "--prefix", "mine_"]
    command += ["--strategy", strategy, "--designs", tmp_path, "-o", folder]
    made = subprocess.run(command, env=environment(instance.settings.home), capture_output=True, text=True)
    assert made.returncode == 0, made.stderr
    job = run_job(instance, **CORE, device="ecp5-25f", seeds=2, strategy=strategy)

    built, results = tool(tmp_path, folder / "build.sh"), folder / "build/fpga"
    assert built.stdout.endswith("These are the measured figures.\n"), built.stdout[-2000:] + built.stderr[-2000:]
    assert "Registers moved in, for products: 1" in built.stdout
    with (results / "netlist.json").open("rb") as netlist:
        assert hashlib.sha256(b"".join(without_sources(netlist))).hexdigest() == job.provenance.netlist_hash
    for each in job.timing.seeds:
        report = json.loads((results / f"route-{each.seed}.json").read_bytes())
        assert [round(clock["achieved"], 2) for clock in report["fmax"].values()] == [each.fmax_mhz]
        used = [report["utilization"][cell]["used"] for cell in ("TRELLIS_COMB", "TRELLIS_FF", "MULT18X18D")]
        assert used == [job.utilization.lut4.used, job.utilization.ff.used, 1]
    if strategy == "pinned":
        [site] = re.findall(r'"BEL": "(X\w+/Y\w+/MULT18_\d)"', (results / "pinned.json").read_text())
        assert f'"NEXTPNR_BEL": "{site}"' in (results / "placed.json").read_text()
    assert b"Part: LFE5U-25F" in (results / "mine.bit").read_bytes()[:100]

    write_files(results, {"pack.json": (results / "pack.json").read_text().replace('"used": 1', '"used": 2')})
    assert "DIFFER" in tool(results, "python3", "figures.py").stdout


def test_the_cpu_takes_the_prefix_and_keeps_its_licence_and_the_firmware_comes_as_source(
    lasting_instance, tool, tmp_path
):
    job = run_job(lasting_instance, scheme="ceilidh", operation="multiply", architecture="type-b", until="simulate")
    packaged = make_package(job, lasting_instance, Naming("soft"))
    cpu = packaged["rtl/vendor/soft_VexRiscv.v"]
    assert (b"module soft_VexRiscv " in cpu, b"SPDX" in cpu, "LICENSE.VexRiscv" in packaged) == (True, False, True)
    assert SPDX in packaged["firmware/lib/system.c"]
    write_files(tmp_path, packaged)
    read = tool(
        tmp_path, "verilator", "--lint-only", "-Wno-lint", "-Wno-fatal", "--top-module", "soft_axis", "-f", "soft.f"
    )
    assert read.returncode == 0, read.stderr
