"""A refusal names the user's own signal, file and line, and a log that is on the job."""

import json
import re
import shutil
import subprocess

import pytest

from pkbench_core.designs.any_module import AnyModule, Sources
from pkbench_core.instance import Instance
from pkbench_core.targets.devices import DEVICES
from pkbench_worker.check.folder import check_folder
from pkbench_worker.flow.reading.sources import in_its_shell
from pkbench_worker.flow.reading.wiring import refuse_bad_wiring
from pkbench_worker.flow.reading.wording import Wording
from pkbench_worker.flow.steps.runner import Runner
from tests.support.instances import design_of, run_job
from tests.support.processes import PKBENCH, environment
from tests.support.small_core import CORE, write_files

needs_ghdl = pytest.mark.skipif(not shutil.which("ghdl"), reason="GHDL is not installed")
MEASURE = {"scheme": "module-m", "operation": "measure", "device": "ecp5-25f", "until": "synthesize"}
HEAD = "module m (input c, r, s, input [3:0] a, b, output [3:0] y);\n"
ENTITY = """library ieee; use ieee.std_logic_1164.all;
entity m is port (c, r, a: in std_logic;
  y: out std_logic); end;
architecture own of m is signal p, q: std_logic := '0'; begin
{}
end;"""


@pytest.fixture
def module(lasting_instance, tmp_path):
    def make(text, name="my top.v", **options):
        write_files(tmp_path / "given", {name: text})
        (tmp_path / "made").mkdir()
        AnyModule("m", Sources([tmp_path / "given" / name]), **options).write(tmp_path / "made")
        return Instance(lasting_instance.settings.model_copy(update={"designs": tmp_path / "made"}))

    return make


def message_of(job):
    message = job.failure.message
    assert not re.search(r"dut\.sv|shell\.sv|generated/|u_core|\$auto|/tmp/", message)
    assert set(re.findall(r"See (\S+\.log)", message)) <= job.artifacts.keys()
    assert job.utilization is None
    return message


REFUSED = {
    "assignments": (
        "assign y = a;\nassign y = 0;",
        ["my top.v:1: y has several drivers, at my top.v:2 and my top.v:3"],
    ),
    "processes and a loop": (
        "wire [3:0] p = y & a;\ninner u (c, p, b, y[3:1]);\nassign y[0] = !p[0];\nendmodule\n"
        "module inner (input c, input [3:0] a, b,\noutput reg [2:0] q);\n"
        "always @(posedge c) q <= a;\nalways @(posedge c) q <= b;",
        ["my top.v:7: u.q has several drivers, at my top.v:8 and my top.v:9", ":2: There is a loop of logic through p"],
    ),
    "start and reset": (
        "reg [3:0] n = 0, fine = 1;\nassign y = n ^ fine;\n"
        "always @(posedge c or posedge r) if (r) n <= 1; else n <= n + a;\n"
        "always @(posedge c or posedge r) if (r) fine <= 1; else fine <= b;",
        ["my top.v:4: n starts at one value and is reset asynchronously to another, but a flip-flop of ecp5-25f"],
    ),
    "load": (
        "reg [3:0] n;\nassign y = n;\nalways @(posedge c or posedge r) if (r) n <= b; else n <= n + a;",
        ["my top.v:4: n is loaded asynchronously"],
    ),
    "latches": (
        "reg [3:0] n, k;\nassign y = n ^ k;\nalways @* if (r) n = a;\nalways @* if (s) k = b;",
        ["my top.v:5: k is a latch", "my top.v:4: n is a latch"],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("body", "lines"), REFUSED.values(), ids=REFUSED)
def test_what_cannot_be_built_is_named(module, body, lines):
    job = run_job(module(f"{HEAD}{body}\nendmodule", clocks=["c"]), **MEASURE)
    for line, expected in zip(message_of(job).split("\n"), lines, strict=True):
        assert expected in line


def test_wiring_that_only_looks_wrong_is_accepted(module):
    body = """
        integer i;
        reg [3:0] p, q;
        always @(posedge c) for (i = 0; i < 4; i = i + 1) p[i] <= a[3 - i];
        always @(posedge c) for (i = 0; i < 3; i = i + 1) q[i] <= b[3 - i];
        wire [3:0] twice = a & b, bus, chain, open;
        assign twice = a & b;
        assign bus = r ? p : s ? a : 'z;
        gate g (!r && !s, q, bus);
        assign chain = {chain[2:0], s} + a;
        assign y = open;
        assign y = twice ^ bus ^ chain ^ (1'b0 ? y : b);
    endmodule
    module gate (input e, input [3:0] a, output [3:0] y);
        assign y = e ? a : 'z;
    endmodule"""
    instance = module(HEAD + body, clocks=["c"])
    runner, design = Runner(instance.settings, instance.artifacts), design_of(instance, **MEASURE)
    refuse_bad_wiring(runner, design, in_its_shell(runner, design, DEVICES["ecp5-25f"]))


def test_a_parameter_that_does_not_exist_gives_no_figures(module):
    job = run_job(module(f"{HEAD}wire Width;\nassign y = a;\nendmodule", parameters={"Width": 8}), **MEASURE)
    assert "my top.v:2: in joining m to the test bench: error: parameter 'Width' does not exist" in message_of(job)


@needs_ghdl
@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("p <= q and a;\nq <= p xor r;\ny <= q;", "m.vhd:5: There is a loop of logic through p, q"),
        ("y <= p;\np <= '1' when r = '1' else a when rising_edge(c);", "m.vhd:6: p starts at one value"),
        ("y <= one;\np <= two;", 'm.vhd:6:6: no declaration for "two"'),
    ],
    ids=["loop", "flip-flop", "names"],
)
def test_vhdl_is_cited(module, body, words):
    assert words in message_of(run_job(module(ENTITY.format(body), "m.vhd"), **MEASURE))


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("generated/m.sv:40:3: error: no 'y'", "m.vhd:3: in the Verilog made of m: error: no 'y'"),
        ("%Error: shell.sv:4:1: bad", "%Error: m.vhd:2: in joining m to the test bench: bad"),
        ("vendor/pkbench_numeric.vhd:31:5: bound", "ieee.numeric_std: bound"),
        ("manifest_defines.sv:1:9: error: odd", "the macro N: error: odd"),
        ("FF shell.$auto$ff.cc:337:slice$4 in TOP.dut.u_core.u.", "FF (unnamed) in m.u."),
    ],
)
def test_generated_names_become_the_users(module, said, meant):
    instance = module(ENTITY.format(""), "m.vhd", defines={"N": "1"})
    assert Wording(design_of(instance, **MEASURE))(said) == meant


def test_both_tools_read_the_sources_before_a_simulation(own_core, tmp_path):
    instance = own_core("assign y = x + 7;")
    (tmp_path / "core.v").write_text((tmp_path / "core.v").read_text().replace("in_last_i", "last"))
    job = run_job(instance, **CORE, until="synthesize")
    assert "core.v:1: in joining core to the test bench: error: port 'in_last_i' does not exist" in message_of(job)
    assert not {"build.log", "simulate.log"} & job.artifacts.keys()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("absent u (x);\nassign y = nowhere;", {20: "absent", 21: "nowhere"}),
        ("assign y = x;\nassign y = 7;", {9: "y has several drivers, at core.v:20 and core.v:21"}),
        (
            "reg [31:0] k;\nalways @(posedge clk_i, posedge rst_i) if (rst_i) k <= x; else k <= 0;\nassign y = k;",
            {21: "k is"},
        ),
    ],
    ids=["both tools", "drivers", "flip-flop"],
)
def test_check_finds_them_and_names_no_log(own_core, tmp_path, body, found):
    faults = [each for each in check_folder(tmp_path, own_core(body).settings, print) if not each.style]
    assert sorted((fault.file.name, fault.line) for fault in faults) == [("core.v", line) for line in found]
    assert all(found[fault.line] in fault.message and ".log" not in fault.message for fault in faults)


@pytest.mark.slow
def test_measure_cites_paths_as_typed_and_leads_to_the_log(lasting_instance, tmp_path):
    top = f'{HEAD}`include "more.vh"\nassign y = absent;\nendmodule'
    write_files(tmp_path, {"far away/m.v": top, "far away/more.vh": "wire w = gone;\n", "here/empty": ""})

    def pkbench(*words):
        options = {"cwd": tmp_path / "here", "env": environment(lasting_instance.settings.home)}
        return subprocess.run([*PKBENCH, *words], capture_output=True, text=True, **options).stdout

    said = pkbench("measure", "../far away/m.v", "--top", "m", "--until", "synthesize")
    assert " ../far away/more.vh:1:10: error" in said
    assert " ../far away/m.v:3:12: error" in said
    assert "undeclared identifier 'gone'" in pkbench(*re.search(r"Log +pkbench (.*)", said)[1].split())
    whole = str(tmp_path / "far away/m.v")
    job = json.loads(pkbench("measure", whole, "--top", "m", "--until", "synthesize", "--json"))
    assert f"\n{whole}:3:12: error" in job["failure"]["message"]


@pytest.mark.slow
def test_an_asynchronous_load_is_not_imitated_with_latches(module):
    instance = module(f"{HEAD}{REFUSED['load'][0]}\nendmodule", clocks=["c"])
    assert ":4: n is loaded asynchronously" in message_of(run_job(instance, **MEASURE | {"device": "xc7a100t"}))
