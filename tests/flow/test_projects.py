"""Projects as they come, through the tools: lists, core files, stray files, and parameters of any kind."""

import json
import subprocess

import pytest

from pkbench_core.designs.any_module import AnyModule
from pkbench_core.errors import BadRequestError
from pkbench_core.instance import Instance
from pkbench_core.jobs.request import JobRequest
from pkbench_core.ranking.records import PointQuery
from tests.support.archives import zipped
from tests.support.instances import run_job
from tests.support.processes import PKBENCH, environment
from tests.support.small_core import CORE, write_files
from tests.support.vhdl import either_ghdl

pytestmark = pytest.mark.slow

QUICK = {"device": "ice40-hx8k", "until": "synthesize", "netlist_cycles": 0}
PROJECT = {
    "sim/all.f": "+incdir+$HERE/inc +define+STEP=3 rtl/sizes.vh -F rtl/rtl.f -v lib/cells.v",
    "rtl/rtl.f": "counter.sv glue.sv",
    "rtl/sizes.vh": "`define WIDE",
    "inc/bits.vh": "`ifdef WIDE `define BITS 11\n`else `define BITS 5\n`endif",
    "rtl/counter.sv": """`include "bits.vh"
module counter (input logic clk, output logic [`BITS-1:0] at);
  hold #(`BITS) u (clk, at + `BITS'(`STEP), at);
endmodule""",
    "rtl/glue.sv": "module glue import absent_pkg::*; (); endmodule",
    "lib/cells.v": """module hold #(parameter W = 1) (input c, input [W-1:0] d, output reg [W-1:0] q);
  always @(posedge c) q <= d;
endmodule
module counter; endmodule""",
    "counter.core": """CAPI=2:
name: ::counter:0
filesets:
  rtl:
    file_type: systemVerilogSource
    files: [{inc/bits.vh: {is_include_file: true}}, rtl/counter.sv, rtl/glue.sv, lib/hold.v]
parameters: {STEP: {datatype: int, paramtype: vlogdefine, default: 1}}
targets: {default: {filesets: [rtl], toplevel: counter, parameters: [STEP]}}
""",
}
PROJECT["lib/hold.v"] = PROJECT["lib/cells.v"].rpartition("\n")[0]


def measured(folder, home, *arguments):
    command = [
        *PKBENCH,
        "measure",
        *arguments,
        "--device=ice40-hx8k",
        "--until=synthesize",
        "--netlist-cycles=0",
        "--json",
    ]
    ended = subprocess.run(
        command, cwd=folder, env=environment(home) | {"HERE": str(folder)}, capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return json.loads(ended.stdout)


@pytest.mark.parametrize(("arguments", "bits"), [(["-f", "sim/all.f", "--top", "counter"], 11), (["counter.core"], 5)])
def test_a_server_gets_what_a_project_reaches(server, tmp_path, arguments, bits):
    write_files(tmp_path, PROJECT)
    job = measured(tmp_path, tmp_path / "home", *arguments, "--server", server.url)
    assert job["utilization"]["core"]["ff"] == bits
    assert "rtl/glue.sv" not in server.http.get(f"/designs/{job['spec']['upload']}").json()["files"]


def test_a_server_reads_an_uploads_core_file_and_none_of_its_own_variables(server):
    def submit(sources):
        core = f'[operations.m.architectures.a]\ntop = "counter"\nsources = ["{sources}"]'
        files = PROJECT | {"manifest.toml": f'name = "sent"\noperations.m.checked = false\n{core}', "own.f": "$PATH"}
        upload = server.http.post("/designs", content=zipped({path: text.encode() for path, text in files.items()}))
        return server.http.post(
            "/jobs", json={"scheme": "sent", "operation": "m", "upload": upload.json()["upload"], **QUICK}
        )

    assert server.finished(submit("counter.core").json())["utilization"]["core"]["ff"] == 5
    assert "own.f:1: the variable 'PATH' is not set" in submit("own.f").json()["detail"]


def test_a_manifest_takes_a_list_reals_strings_and_a_top_that_is_a_keyword(own_core, tmp_path):
    body = """parameter real GAIN = 1.0; parameter MODE = "up"; parameter ROM = "";
      reg [31:0] rom[0:1];
      initial $readmemh(ROM, rom);
      localparam integer Step = $rtoi(GAIN * `SCALE);
      assign y = (MODE == "down" ? x - Step : x + Step) ^ rom[x[0]];"""
    keys = """variables.TOP = "."\ngenerics = { GAIN = 2.5, MODE = '"down"', ROM = '"my data/rom.hex"' }"""
    files = {
        "all.f": "+define+SCALE=4 $TOP/core.v tb.v",
        "tb.v": "module tb; gone u (; endmodule",
        "my data/rom.hex": "5 6",
    }
    instance = own_core(body, lambda x: (x - 10) ^ (5 + x % 2), keys=keys, files=files, sources=["all.f"])
    for path, old, new in (("core.v", "module core", "module const"), ("manifest.toml", '"core"', '"const"')):
        (tmp_path / path).write_text((tmp_path / path).read_text().replace(old, new))
    job = run_job(instance, **CORE, until="simulate")
    assert job.failure is None
    assert job.spec.generics == {"GAIN": 2.5, "MODE": "down", "ROM": "my data/rom.hex"}
    with pytest.raises(BadRequestError, match="changed in its manifest"):
        instance.submit(JobRequest(**CORE, generics={"GAIN": 3.5}))


@pytest.fixture
def measure(lasting_instance, tmp_path_factory):
    def run(top, name, text, ghdl=None, **parameters):
        given, made = tmp_path_factory.mktemp("given"), tmp_path_factory.mktemp("made")
        write_files(given, {name: text, "rom 1.hex": "1 2"})
        module = AnyModule(top, [given / name], parameters=parameters)
        module.write(made)
        settings = {"designs": made} | ({"ghdl": ghdl} if ghdl else {})
        instance = Instance(lasting_instance.settings.model_copy(update=settings))
        return run_job(instance, scheme=module.scheme, operation="measure", **QUICK)

    return run


PACE = """module static #(parameter real MHZ = 8.0, parameter MODE = "short", parameter integer N = 1,
    parameter W = N + 1, parameter [15:0] type = "ab", parameter ROM = "")
    (input clk, output reg [$clog2($rtoi(MHZ * 2)) + (MODE == "long"):1] n);
  reg [1:0] rom[0:1];
  initial $readmemh(ROM, rom);
  always @(posedge clk) n <= n + rom[0];
endmodule"""


def test_jobs_that_differ_in_a_real_or_a_string_stand_side_by_side(measure, lasting_instance):
    choices = [{"MHZ": 64.5, "MODE": "short"}, {"MHZ": 64.25, "MODE": "short"}, {"MHZ": 64.5, "MODE": "long"}]
    jobs = [measure("static", "m.v", PACE, ROM="rom 1.hex", type="cd", **each) for each in choices]
    assert [job.failure or job.utilization.core["ff"] for job in jobs] == [8, 7, 9]
    points = {point.id: point for point in lasting_instance.points.page(PointQuery(scheme="module-static")).points}
    assert [points[job.id].generics for job in jobs] == [each | {"ROM": "rom 1.hex", "type": "cd"} for each in choices]


def test_a_value_of_the_wrong_kind_gives_no_figure(measure):
    job = measure("static", "m.v", PACE, MHZ="fast", MODE=1, N=2.5, W="wide", type="abc")
    assert job.utilization is None
    for words in (
        "MHZ takes a number",
        "MODE takes a string",
        "N takes a whole",
        "W takes a number",
        "type has 16 bits",
    ):
        assert words in job.failure.message


VHDL = """package kinds is type size is (small, large); end;
library ieee; use ieee.numeric_std.all; use ieee.std_logic_1164.all; use work.kinds.all;
entity e is generic (MODE : string := "a"; KIND : size := small; N : natural := 0; MHZ : real := 1.0);
  port (clk : in std_logic; d : in unsigned(15 downto 0);
    q : out unsigned(MODE'length + 8 * size'pos(KIND) + N downto 1));
end;
architecture r of e is begin q <= d(q'range) + 1 when rising_edge(clk); end;"""


@either_ghdl()
def test_vhdl_takes_strings_and_enumerations_and_refuses_the_rest(measure, ghdl):
    job = measure("e", "e.vhd", VHDL, ghdl, MODE="down", KIND="large")
    assert (job.failure or job.utilization.core["ff"]) == 12
    assert "cannot be given MHZ = 62.5" in measure("e", "e.vhd", VHDL, ghdl, MHZ=62.5).failure.message
    assert measure("e", "e.vhd", VHDL, ghdl, N="a").failure.kind == "tool_error"
