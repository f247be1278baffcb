"""`pkbench new --from`, on real RTL."""

import subprocess
import tomllib

import pytest

from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.designs.design import Design
from tests.support.archives import written
from tests.support.processes import PKBENCH, environment

pytestmark = pytest.mark.slow

VERILOG = {
    "rtl/top.v": b"""`include "width.vh"
module top #(parameter Step = 1) (input tick, rst_n, start, enable,
 input [`W-1:0] a, output reg done, output reg [`W-1:0] b);
  wire [`W-1:0] sum;
  adder add (a, Step[`W-1:0], sum);
  always @(posedge tick) if (!rst_n) done <= 0; else if (enable) {done, b} <= {start, sum};
endmodule
""",
    "rtl/adder.v": b"""`include "width.vh"
module adder (input [`W-1:0] a, b, output [`W-1:0] c); assign c = a + b; endmodule
""",
    "include/width.vh": b"`define W (8 * `BYTES)\n",
}
VHDL = b"""library ieee; use ieee.std_logic_1164.all;
entity Echo is port (Clk, Reset, In_Valid : in std_logic; In_Data : in std_logic_vector(7 downto 0);
  Out_Valid : out std_logic; Out_Data : out std_logic_vector(7 downto 0)); end;
architecture rtl of Echo is begin
  Out_Valid <= In_Valid and not Reset when rising_edge(Clk);
  Out_Data <= In_Data when rising_edge(Clk);
end;
"""


@pytest.fixture
def shell(lasting_instance, tmp_path):
    def run(words):
        command = ["sh", "-c", f'"$@" {words}', "sh", *PKBENCH]
        variables = environment(lasting_instance.settings.home)
        ran = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        return ran.returncode, ran.stdout + ran.stderr

    return run


def test_nothing_passes_until_the_steps_and_the_answers_are_there(shell, tmp_path):
    manifest = written(tmp_path, VERILOG) / "manifest.toml"
    new = "new mine --from rtl/*.v --top top -I include -D BYTES=2 --param Step=3"
    status, said = shell(new)
    assert (status, "pkbench run mine apply --designs ." in said) == (0, True), said
    manifest.write_text(text := manifest.read_text().replace("  # {", "  {"))
    status, said = shell("check")
    assert (status, "apply.rsp" in said) == (1, True), said
    (tmp_path / "apply.rsp").write_text("count = 0\na = 01fe\nb = 0201\n")
    assert shell("check")[0] == 0
    assert (shell(new)[0], manifest.read_text()) == (2, text)


@pytest.mark.parametrize(
    ("name", "sources"), [("all.f", ["all.f"]), ("all.txt", ["rtl/top.v", "rtl/adder.v"])], ids=["kept", "spelt out"]
)
def test_a_file_list(shell, tmp_path, monkeypatch, name, sources):
    monkeypatch.setenv("OWN_RTL", str(tmp_path / "rtl"))
    written(tmp_path, VERILOG | {name: b"+incdir+include +define+BYTES=2 $OWN_RTL/top.v $OWN_RTL/adder.v"})
    status, said = shell(f"new mine --from -f {name} --top top --param Step=4\\'hc")
    assert status == 0, said
    monkeypatch.delenv("OWN_RTL")
    manifest = tmp_path / "manifest.toml"
    core = tomllib.loads(manifest.read_text())["operations"]["apply"]["architectures"]["main"]
    assert (core["sources"], core["generics"]) == (sources, {"Step": 12})
    design = Design(Catalogue([tmp_path]).get("mine"), "apply", "main", {})
    assert design.sources.keys() >= VERILOG.keys()
    assert b"`define BYTES 2" in b"".join(design.sources.values())


def test_vhdl(shell, tmp_path):
    written(tmp_path, {"ip/echo.vhd": VHDL})
    status, said = shell("new ip --from ip/echo.vhd --top echo --operation echo")
    assert (status, "pkbench gate ip/gate.toml" in said) == (0, True), said
    manifest = tomllib.loads((tmp_path / "ip/manifest.toml").read_text().lower())
    interface = manifest["operations"]["echo"]["architectures"]["main"]["interface"]
    assert (interface["clock"], interface["reset"], list(interface["buses"])) == ("clk", "reset", ["in", "out"])


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("mine rtl/top.v", 2, "give --from"),
        ("mine --from rtl/top.v --top nothing", 2, "no module"),
        ("mine --from rtl/top.v --top top --implements nothing", 2, "x25519"),
        ("mine --from rtl/top.v --top top -I include -D BYTES=2", 3, "adder"),
    ],
)
def test_a_refusal_writes_nothing(shell, tmp_path, words, status, message):
    written(tmp_path, VERILOG)
    found, said = shell(f"new {words}")
    assert (found, message in said) == (status, True), said
    assert not list(tmp_path.rglob("*.toml"))
