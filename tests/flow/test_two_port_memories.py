"""A memory with two write ports becomes block RAM, and only what the ports see of each other is given up."""

import pytest

from pkbench_cli.job_facts import job_facts
from pkbench_core.jobs.design_notes import DesignNotes
from tests.support.instances import run_job
from tests.support.programs import current_ghdl
from tests.support.small_core import CORE
from tests.support.vhdl import IEEE, either_ghdl

pytestmark = pytest.mark.slow

PORTS = {
    "read_first": "begin if (put_@) words[at_@] <= new_@; got_@ <= words[at_@]; end",
    "write_first": "if (put_@) begin words[at_@] <= new_@; got_@ <= new_@; end else got_@ <= words[at_@];",
    "no_change": "if (put_@) words[at_@] <= new_@; else got_@ <= words[at_@];",
    "by_bytes": "begin if (put_@) words[at_@][7:0] <= new_@[7:0];"
    " if (put_@ && new_@ != 16'hdead) words[at_@][15:8] <= new_@[15:8]; got_@ <= words[at_@]; end",
}


def ram(name, *, attribute="", between="end always @(posedge clk) begin"):
    a, b = (f"if (on_{side}) {PORTS[name].replace('@', side)}" for side in "ab")
    return f"""module {name} (input clk, on_a, on_b, put_a, put_b, input [8:0] at_a, at_b,
    input [15:0] new_a, new_b, output reg [15:0] got_a, got_b);
  {attribute} reg [15:0] words[0:511];
  always @(posedge clk) begin {a} {between} {b} end
endmodule
"""


def body(names, *, collides=False):
    """Each port stores half of x. A reads B's word, and then inverts its own, which B reads then or a cycle later."""
    # Through a register, so that Yosys cannot prove the two addresses distinct.
    idle = "  reg was_idle;\n  always @(posedge clk_i) was_idle <= state == 0;\n"
    instances = "".join(
        f"""  wire [31:0] {name}_y;
  {name} u_{name} (.clk(clk_i), .on_a(state >= 1 && state <= 3), .put_a(state != 2), .at_a({{state == 2, x[7:0]}}),
      .new_a(state == 1 ? x[15:0] : ~x[15:0]), .got_a({name}_y[31:16]),
      .on_b(state == 1 || state == {3 if collides else 4}), .put_b(state == 1), .at_b({{was_idle, x[7:0]}}),
      .new_b(x[31:16]), .got_b({name}_y[15:0]));
"""
        for name in names
    )
    total = " + ".join(f"{name}_y" for name in names)
    return f"{idle}{instances}  assign y = {total};"


def answer(names, *, collides=False):
    def of(x):
        low, inverse = x % 2**16, ~x % 2**16
        got_a = {"read_first": low, "by_bytes": low, "write_first": inverse, "no_change": x >> 16}
        return sum(got_a[name] << 16 | (low if collides else inverse) for name in names)

    return of


def run(own_core, device, files, names, *, collides=False, **settings):
    given = body(names, collides=collides), answer(names, collides=collides)
    return run_job(
        own_core(*given, files=files, sources=["core.v", *files], **settings), **CORE, device=device, until="synthesize"
    )


@pytest.mark.parametrize(
    ("device", "relaxed"),
    [("ecp5-25f", ["by_bytes", "read_first", "write_first"]), ("xc7a100t", [])],
)
def test_each_port_keeps_its_own_order_of_reading_and_writing(own_core, device, relaxed):
    """Yosys can prove that no_change never reads while it is written, and the Artix-7 defines what it would read."""
    rams = [ram("read_first"), ram("write_first", attribute='(* ram_style = "BLOCK" *)'), ram("no_change", between="")]
    job = run(own_core, device, {"rams.v": "".join([*rams, ram("by_bytes")])}, list(PORTS))
    assert (job.failure, job.warnings) == (None, [])
    assert job.netlist_check.passed
    assert job.utilization.bram.used == 4
    assert sorted(job.utilization.relaxed_memories) == [f"u_{name}.words" for name in relaxed]
    assert ("u_read_first.words" in dict(job_facts(job, DesignNotes(published=[]))).get("Relaxed", "")) == bool(relaxed)


@pytest.mark.parametrize("device", ["ecp5-25f", "lifcl-40"])
def test_a_core_that_depends_on_a_collision_fails_its_netlist_check(own_core, device):
    text = ram("no_change").replace("reg [15:0] words", "for (genvar i = 0; i < 1; i++) begin : g reg [15:0] words")
    job = run(own_core, device, {"rams.sv": text.replace("endmodule", "end endmodule")}, ["no_change"], collides=True)
    assert job.simulation.passed == job.simulation.cases
    assert (job.failure.kind, job.netlist_check.passed, job.utilization) == ("wrong_result", False, None)
    assert "while another port writes it" in job.failure.message


def test_a_collision_that_the_device_defines_is_kept(own_core):
    job = run(own_core, "xc7a100t", {"rams.v": ram("read_first")}, ["read_first"], collides=True)
    assert job.netlist_check.passed
    assert (job.utilization.bram.used, job.utilization.relaxed_memories) == (1, [])


def test_a_demand_that_no_block_ram_meets_is_explained(own_core):
    job = run(
        own_core, "ice40-hx8k", {"rams.v": ram("read_first", attribute='(* ram_style = "block" *)')}, ["read_first"]
    )
    assert job.failure.kind == "does_not_fit"
    assert job.failure.message.startswith("The memory u_read_first.words has an attribute")


def vhdl_ram(is_shared):
    port = """if on_@ = '1' then
        got_@ <= words(to_integer(at_@));
        if put_@ = '1' then words(to_integer(at_@)) TAKES new_@; end if;
      end if;""".replace("TAKES", ":=" if is_shared else "<=")
    begin, end = "process (clk) begin if rising_edge(clk) then\n", "\nend if; end process;\n"
    return f"""{IEEE}entity read_first is
  port (clk, on_a, on_b, put_a, put_b : in std_logic; at_a, at_b : in unsigned(8 downto 0);
        new_a, new_b : in unsigned(15 downto 0); got_a, got_b : out unsigned(15 downto 0));
end;
architecture rtl of read_first is
  type store is array (511 downto 0) of unsigned(15 downto 0);
  {"shared variable" if is_shared else "signal"} words : store;
begin
{begin}{(end + begin if is_shared else " ").join(port.replace("@", side) for side in "ab")}{end}end;
"""


@either_ghdl()
def test_it_may_be_vhdl(own_core, ghdl):
    """Only the current GHDL converts a shared variable."""
    files = {"ram.vhd": vhdl_ram(is_shared=ghdl == current_ghdl())}
    job = run(own_core, "ecp5-25f", files, ["read_first"], ghdl=ghdl)
    assert job.failure is None
    assert (job.netlist_check.passed, job.conversion_check.passed) == (True, True)
    assert (job.utilization.bram.used, len(job.utilization.relaxed_memories)) == (1, 1)
