"""`pkbench measure`: area and Fmax of any module, marked as unchecked."""

import contextlib
import json
import shutil
import sqlite3
import subprocess

import pytest

from pkbench_core.designs.any_module import AnyModule
from pkbench_core.errors import BadRequestError
from pkbench_core.instance import Instance
from pkbench_core.jobs.request import JobRequest
from pkbench_core.ranking.records import PointQuery
from tests.support.instances import run_job
from tests.support.processes import PKBENCH, environment
from tests.support.small_core import cited_line, write_files

FILES = {
    "rtl/mac.sv": """`include "step.vh"
module mac #(parameter int Width = 4) (
    input logic ck, clear, input logic [Width-1:0] terms[2], output logic [Width-1:0] sum, undefined, twin);
  always_ff @(posedge ck) sum <= clear ? `START : sum + terms[0] + terms[1] + `STEP;
  assign {undefined, twin} = {{Width{1'bx}}, sum};
endmodule""",
    "inc/step.vh": "`define STEP 1'b1",
    "secret.txt": "not the design's",
}
MAC = ["rtl/mac.sv", "--top", "mac", "-I", "inc", "-D", "START='0", "--netlist-cycles", "0"]


def measure(folder, home, *arguments):
    command = [*PKBENCH, "measure", *arguments, "--json"]
    return subprocess.run(command, cwd=folder, env=environment(home), capture_output=True, text=True)


@pytest.fixture
def module(lasting_instance, tmp_path):
    """Gives an instance and a request for a module named `m`."""

    def make(text, name="m.v", **options):
        write_files(tmp_path, {f"given/{name}": text})
        (tmp_path / "made").mkdir(exist_ok=True)
        AnyModule("m", [tmp_path / "given" / name], **options).write(tmp_path / "made")
        instance = Instance(lasting_instance.settings.model_copy(update={"designs": tmp_path / "made"}))
        settings = {"device": "ice40-hx8k", "seeds": 1, "netlist_cycles": 0}
        return instance, {"scheme": "module-m", "operation": "measure", **settings}

    return make


def test_it_gives_area_and_fmax_and_nothing_else(lasting_instance, tmp_path):
    write_files(tmp_path, FILES)
    options = ["--param", "Width=0x20", "--device", "ice40-hx8k", "--seeds", "1"]
    ended = measure(tmp_path, lasting_instance.settings.home, *MAC, *options)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    job = json.loads(ended.stdout)
    assert (job["spec"]["checked"], job["spec"]["parameters"]) == (False, {"Width": 32})
    assert job["simulation"] is job["performance"] is job["netlist_check"] is None
    assert job["warnings"][0].startswith("Unchecked")
    # Its own 32, and in the shell 65 inputs, the shift's enable, and the outputs, whose twins merge.
    assert job["utilization"]["ff"]["used"] == 32 + 65 + 1 + 32
    assert 20 < job["timing"]["fmax_mhz"]["median"] < 200
    own = [each["source"] for each in job["timing"]["critical_path"] if (each["source"] or "").startswith("rtl/")]
    assert "sum" in cited_line(tmp_path, own[-1])
    points = lasting_instance.points.page(PointQuery(scheme="module-mac")).points
    assert {(point.checked, point.ops_per_s) for point in points} == {(False, None)}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--top", "mack"], "no module 'mack'; they have mac"),
        (["--param", "Wide=3"], "mac has no 'Wide'"),
        (["--clock", "clock"], "mac has no 'clock'"),
        (["--until", "simulate"], "no cases to simulate"),
    ],
)
def test_a_slip_is_a_bad_request(lasting_instance, tmp_path, arguments, words):
    write_files(tmp_path, FILES)
    ended = measure(tmp_path, lasting_instance.settings.home, *MAC, *arguments)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert words in ended.stderr


@pytest.mark.slow
def test_a_server_gets_only_what_the_sources_name(server, tmp_path):
    write_files(tmp_path, FILES)
    ended = measure(tmp_path, tmp_path / "home", *MAC, "--until", "synthesize", "--server", server.url, "--upload")
    assert ended.returncode == 0, ended.stdout + ended.stderr
    job = json.loads(ended.stdout)
    files = server.http.get(f"/designs/{job['spec']['upload']}").json()["files"]
    assert sorted(files) == ["inc/step.vh", "manifest.toml", "rtl/mac.sv"]
    assert server.finished(server.submit(**job["spec"]))["utilization"] == job["utilization"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        "json_remove(result, '$.utilization.core', '$.utilization.shell')",
        """json_set(result, '$.netlist_check', json('{"passed": null, "cases": 0, "cycles": 0}'))""",
    ],
    ids=["from an earlier release", "without a verdict on its netlist"],
)
def test_an_incomplete_result_is_not_repeated(server, tmp_path, change):
    write_files(tmp_path, FILES)
    ended = measure(tmp_path, tmp_path / "home", *MAC, "--until", "synthesize", "--server", server.url)
    spec = json.loads(ended.stdout)["spec"]
    repeated = server.submit(**spec)
    assert repeated["status"] == "succeeded"
    with contextlib.closing(sqlite3.connect(server.home / "pkbench.db")) as database, database:
        database.execute(f"UPDATE jobs SET result = {change} WHERE id = ?", [repeated["id"]])
    again = server.finished(server.submit(**spec))
    assert (again["utilization"], again["netlist_check"]) == (repeated["utilization"], None)


TWO_CLOCKS = """module m (input a, b, input [7:0] d, output reg [7:0] p, q);
  always @(posedge a) p <= d + 1;
  always @(posedge b) q <= p + d;
endmodule"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("clocks", "words"), [([], "Several inputs of m reach a clock pin: a, b"), (["a"], "no Fmax"), (["d"], "one bit")]
)
def test_no_fmax_leaves_a_second_clock_untimed(module, clocks, words):
    instance, request = module(TWO_CLOCKS, clocks=clocks)
    job = run_job(instance, **request)
    assert job.timing is None
    assert words in job.failure.message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "name", "options"),
    [
        (TWO_CLOCKS, "m.v", {"clocks": ["a", "b"]}),
        ("module m (input [7:0] a, b, output [7:0] c); assign c = a * b; endmodule", "m.v", {}),
        pytest.param(
            """library ieee; use ieee.numeric_std.all; use ieee.std_logic_1164.all;
            entity M is generic (W : natural); port (Clk : in std_logic; A : in unsigned(W - 1 downto 0);
              Q : out unsigned(W - 1 downto 0)); end;
            architecture r of M is begin Q <= A + 3 when rising_edge(Clk); end;""",
            "m.vhd",
            {"clocks": ["CLK"], "parameters": {"W": 12}},
            marks=pytest.mark.skipif(not shutil.which("ghdl"), reason="GHDL is not installed"),
        ),
    ],
    ids=["joined clocks", "no clock", "vhdl"],
)
def test_other_modules_are_timed(module, text, name, options):
    instance, request = module(text, name, **options)
    job = run_job(instance, **request)
    assert job.failure is None
    assert job.utilization.lut4.used >= 12
    assert job.timing.fmax_mhz.median > 20


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("module m (input a, inout b, output c); assign c = a ^ b; endmodule", "inout port of m: b"),
        ("module m (input a); endmodule", "no output"),
        ("module m (input [7:0] a, output [7:0] c); assign c = 8'd5; endmodule", "outputs are constant"),
        ("module m (input a, output c); gone u (a, c); endmodule", "m.v:1:"),
    ],
    ids=["inout", "no output", "constant", "missing module"],
)
def test_what_cannot_be_measured_has_no_figure(module, text, words):
    instance, request = module(text)
    job = run_job(instance, **request, until="synthesize")
    assert job.utilization is None
    assert words in job.failure.message


def test_a_job_that_must_be_checked_is_refused(module):
    instance, request = module(TWO_CLOCKS)
    with pytest.raises(BadRequestError, match="is not checked"):
        instance.submit(JobRequest(**request, checked=True))
