"""A module's header gives its timing, and a shared module that is misused says what was wrong."""

import re
import subprocess

import pytest

from pkbench_core.paths import HDL
from pkbench_core.rtl.files import contents
from pkbench_core.rtl.gathering import compiled, rtl_files
from pkbench_core.rtl.project import Project
from pkbench_worker.flow.tools.toolchain import Toolchain

MODULES = sorted(
    path for path in HDL.glob("**/rtl/**/*.sv") if re.search(r"^module\s", path.read_text(), flags=re.MULTILINE)
)

# Sends requests back to back, and gives each result a cycle after its start. Each plusarg plants one fault.
MISUSE = """
module dut (input logic clk_i);
  logic rst_i, in_ready_o, in_last_i, out_valid_o, out_last_o, start_o, done_q;
  logic [31:0] request_o, result_q;
  int cycle_q = 0, replies_q = 0;

  assign rst_i = cycle_q < 4;

  always_ff @(posedge clk_i) begin
    cycle_q <= cycle_q + 1;
    in_last_i <= !rst_i && (in_last_i ^ in_ready_o);
    done_q <= !rst_i && (start_o || $test$plusargs("done_twice") && done_q && !out_valid_o);
    if (start_o || $test$plusargs("unsteady")) result_q <= cycle_q;
    if (!rst_i && out_valid_o && out_last_o && cycle_q % 8 == 0) replies_q <= replies_q + 1;
    if (cycle_q == 100) begin
      $display("%0d replies", replies_q);
      $finish;
    end
  end

  serial_port u_port (
      .*,
      .in_valid_i(1'b1), .in_data_i(32'd1), .out_ready_i(cycle_q % 8 == 0), .out_data_o(),
      .key_start_o(), .key_valid_o(), .key_word_o(),
      .done_i(done_q), .result_i(result_q), .refused_i(1'b0)
  );
endmodule
"""

CLOCK = """
#include "Vdut.h"

int main(int argc, char** argv) {
  Verilated::commandArgs(argc, argv);
  for (Vdut dut; !Verilated::gotFinish(); dut.clk_i ^= 1) dut.eval();
}
"""


def verilate(instance, folder, dut, *options):
    sources = contents(rtl_files(Project(folder), dut, "", None))
    for name, content in sources.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    environment = Toolchain.ensure(instance.settings, print).environment(folder)
    command = ["verilator", *options, "--top-module", "dut", *compiled(sources)]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_the_library_the_template_and_the_schemes_are_all_looked_at():
    assert {"ram", "example_core", "rsa_fast"} <= {path.stem for path in MODULES}


@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.stem)
def test_header_gives_latency_and_back_pressure(path):
    header = re.match(r"(//.*\n)*", path.read_text())[0]
    assert re.search(r"\bLatency: \S", header)
    assert re.search(r"\bBack-pressure: \S", header)


@pytest.mark.parametrize(
    ("module", "parameter", "good", "bad", "message"),
    [
        ("cpu_memory", "Words", "2", "1", "Words must be at least 2, not 1."),
        ("stream_port", "KeyWords", "0", "-1", "KeyWords must be at least 0, not -1."),
        ("gf256_inverter", "Polynomial", "'h11b", "'h11a", "Polynomial must be irreducible"),
    ],
    ids=["size", "count", "polynomial"],
)
def test_a_parameter_out_of_range_is_named(lasting_instance, tmp_path, module, parameter, good, bad, message):
    def lint(value):
        dut = f"module dut;\n  {module} #(.{parameter}({value})) u_unit ();\nendmodule\n"
        return verilate(lasting_instance, tmp_path, dut, "--lint-only", "-Wno-PINMISSING")

    accepted, refused = lint(good), lint(bad)
    assert accepted.returncode == 0, accepted.stderr
    assert refused.returncode != 0
    assert message in refused.stderr


@pytest.fixture(scope="module")
def simulate(lasting_instance, tmp_path_factory):
    folder = tmp_path_factory.mktemp("misuse")
    (folder / "clock.cpp").write_text(CLOCK)
    options = ["--cc", "--exe", "--build", "clock.cpp", "-Wno-lint", "-MAKEFLAGS", "OBJCACHE=ccache OPT_FAST=-O0"]
    options += ["-LDFLAGS", "-static-libstdc++ -static-libgcc"]
    build = verilate(lasting_instance, folder, MISUSE, *options)
    assert build.returncode == 0, build.stderr
    return lambda *faults: subprocess.run(
        [folder / "obj_dir/Vdut", *faults], cwd=folder, capture_output=True, text=True, timeout=60
    )


@pytest.mark.xdist_group("misuse")
def test_a_sound_handshake_trips_nothing(simulate):
    run = simulate()
    assert run.returncode == 0, run.stdout
    assert re.search(r"^[1-9]\d* replies", run.stdout, flags=re.MULTILINE)


@pytest.mark.xdist_group("misuse")
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("done_twice", "done_i came with no operation running."),
        ("unsteady", "result_i or refused_i changed after done_i."),
    ],
    ids=["done twice", "unsteady result"],
)
def test_a_broken_handshake_is_named(simulate, fault, message):
    run = simulate(f"+{fault}")
    assert run.returncode != 0
    assert message in run.stdout
