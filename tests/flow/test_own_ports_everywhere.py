"""A core with an interface is a core like any other: in VHDL, uploaded, swept, searched, gated and checked."""

import json
import shutil
import subprocess

import pytest

from pkbench_worker.check.folder import check_folder
from tests.support.instances import run_job
from tests.support.own_ports import ADDER_FIELDS, ADDER_MODEL, ADDER_STEPS, OWN, model_of, own_ports, phases, sampler
from tests.support.paths import TESTS
from tests.support.processes import PKBENCH, environment

pytestmark = pytest.mark.slow


@pytest.mark.skipif(not shutil.which("ghdl"), reason="GHDL is not installed")
def test_vhdl_ports_are_found_in_any_letter_case(lasting_instance, tmp_path):
    interface = """clock = "Pclk"
reset = "!presetN"
buses.bus = { kind = "apb", PREADY = "pReady" }
steps = [{ write = "x", to = "bus", at = 0 }, { read = "y", from = "bus", at = 4 }]"""
    fields = "input.x = { size = 32 }\noutput.y = { size = 32 }"
    model, rtl = model_of("random.getrandbits(32)", "3 * x % 2**32"), (TESTS / "ports/tripler.vhd").read_bytes()
    instance = own_ports(lasting_instance, tmp_path, interface, fields, model, rtl={"tripler.vhd": rtl}, top="TRIPLER")
    job = run_job(instance, **OWN, until="synthesize", device="ice40-hx8k")
    assert (phases(job), job.netlist_check.passed) == ((6, 2, 0, 4), True)


@pytest.mark.xdist_group("sampler")
def test_check_gives_the_line_of_a_step_that_hangs(lasting_instance, tmp_path):
    def faults(fault):
        own_ports(lasting_instance, tmp_path, sampler(fault) + ADDER_STEPS, ADDER_FIELDS, ADDER_MODEL)
        return [each for each in check_folder(tmp_path, lasting_instance.settings, print) if not each.style]

    assert faults("None") == []
    (fault,) = faults("NeverDone")
    assert (fault.kind, fault.file.read_text().splitlines()[fault.line - 1].split()[1]) == ("handshake", "wait")


@pytest.mark.xdist_group("server")
def test_an_upload_is_swept_searched_and_gated(server, lasting_instance, tmp_path):
    """Its parameter is only in its steps."""
    folder, steps = tmp_path / "own", ADDER_STEPS.replace('"sum" },', '"sum" },\n  { idle = "rest" },')
    keys = "parameters.rest = { min = 0, max = 9, default = 0, help = 'Idle cycles.' }"
    own_ports(lasting_instance, folder, sampler() + steps, ADDER_FIELDS, ADDER_MODEL, keys=keys)

    def pkbench(line):
        command = [*PKBENCH, *line.split(), "--server", server.url, "--designs", folder, "--upload", "--json"]
        ran = subprocess.run(command, env=environment(tmp_path / "home"), cwd=tmp_path, capture_output=True, text=True)
        assert ran.stdout, ran.stderr
        return ran.returncode, json.loads(ran.stdout)

    space = "own apply --device ice40-hx8k --param rest=0,3"
    status, swept = pkbench(f"sweep {space} --until simulate")
    assert (status, sorted((each["cycles"], each["bus"]) for each in swept["points"])) == (
        0,
        [(7, "ports"), (10, "ports")],
    )
    status, searched = pkbench(f"search {space} --minimize cycles --max cycles=6")
    assert (status, sorted(each["figures"]["cycles"] for each in searched["trials"])) == (1, [7, 10])
    for most, verdict in ((7, 0), (6, 1)):
        job = 'scheme = "own"\noperation = "apply"\ndevice = "ice40-hx8k"\nuntil = "simulate"'
        (tmp_path / "gate.toml").write_text(f"[[jobs]]\n{job}\nmax.cycles = {most}\n")
        assert pkbench("gate")[0] == verdict
