"""GHDL's Verilog is never trusted: its own simulator runs the VHDL on the same inputs."""

from random import Random

import pytest

from pkbench_core.designs.any_module import AnyModule
from pkbench_core.instance import Instance
from tests.support.instances import run_job
from tests.support.programs import current_ghdl
from tests.support.small_core import CORE, write_files
from tests.support.vhdl import ALL, IEEE, either_ghdl, entity
from tests.support.vhdl_expressions import choosing, expressions, simulated


@pytest.fixture
def measure(lasting_instance, tmp_path, ghdl):
    def run(files, **request):
        write_files(tmp_path / "given", files)
        (tmp_path / "made").mkdir(exist_ok=True)
        AnyModule("m", [tmp_path / "given" / name for name in files]).write(tmp_path / "made")
        settings = lasting_instance.settings.model_copy(update={"designs": tmp_path / "made", "ghdl": ghdl})
        asked = {"device": "ecp5-25f", "until": "synthesize", "netlist_cycles": 3000} | request
        return run_job(Instance(settings), scheme="module-m", operation="measure", **asked)

    return run


# With selected names, no alias stands between these and GHDL's own mistake, which is to cut 20 to four bits.
MISCONVERTED = """y <= x when ieee.numeric_std."<"(unsigned(x(3 downto 0)), 20) else not x;"""


@either_ghdl(quick=True)
def test_a_wrong_conversion_is_blamed_and_not_the_core(own_core, ghdl):
    files = {"odd.vhd": entity("odd", MISCONVERTED)}
    job = run_job(own_core("odd u (y, clk_i, x);", lambda x: x, files=files, sources=ALL, ghdl=ghdl), **CORE)
    assert (job.failure.kind, job.conversion_check.passed) == ("tool_error", False)
    assert (
        "GHDL's conversion of odd to Verilog differs from its simulation of the VHDL: in cycle" in job.failure.message
    )
    assert ", y is " in job.failure.message
    assert job.simulation is job.wrong_cases is job.utilization is None


@either_ghdl()
def test_a_wrong_conversion_is_no_pass_even_where_the_vectors_agree_with_it(own_core, ghdl):
    files = {"odd.vhd": entity("odd", MISCONVERTED)}
    instance = own_core("odd u (y, clk_i, x);", lambda x: x if x % 16 < 4 else ~x, files=files, sources=ALL, ghdl=ghdl)
    assert run_job(instance, **CORE).failure.kind == "tool_error"


@either_ghdl()
def test_a_wrong_core_is_still_the_cores_fault(own_core, ghdl):
    files = {"same.vhd": entity("same", "y <= x;")}
    job = run_job(own_core("same u (y, clk_i, x);", files=files, sources=ALL, ghdl=ghdl), **CORE)
    assert (job.failure.kind, job.conversion_check.passed, job.wrong_cases.count) == ("wrong_result", True, 10)


@either_ghdl()
def test_measure_gives_no_figure_of_a_wrong_conversion(measure):
    job = measure({"m.vhd": entity("m", MISCONVERTED)})
    assert (job.failure.kind, job.conversion_check.passed, job.utilization) == ("tool_error", False, None)


@either_ghdl()
def test_random_expressions_agree_with_ghdls_simulator(own_core, tmp_path_factory, ghdl):
    random, count = Random(1), 60
    source = choosing(expressions(random, count, depth=1))
    inputs = [number << 24 | random.getrandbits(24) for number in range(count) for _ in range(8)]
    answers = simulated(ghdl, tmp_path_factory.mktemp("ghdl"), source, inputs)
    files = {"chosen.vhd": source}
    instance = own_core("chosen u (y, clk_i, x);", answers.get, inputs=inputs, files=files, sources=ALL, ghdl=ghdl)
    job = run_job(instance, **CORE, until="simulate")
    assert job.failure is None, job.failure.message
    assert (job.simulation.passed, job.conversion_check.passed) == (len(inputs), True)


TYPED = {
    "kinds.vhd": f"""{IEEE}package kinds is
      type colour is (red, green, blue, white);
      subtype small is integer range -8 to 7;
      type pair is record first : unsigned(3 downto 0); flag : boolean; shade : colour; end record;
      type rows is array (0 to 1) of signed(3 downto 0);
    end package;""",
    "sizes.vhd": "package sizes is constant STEP : natural := 3; end package;",
    "unused.vhd": "entity unused is port (a : in no_such_type); end;",
    "m.vhd": f"""{IEEE}library shapes, numbers; use shapes.kinds.all;
      entity m is generic (W : natural := 4);
        port (clk : in std_logic; -- A comment; with a semicolon.
              n : in small; count : in natural range 0 to 2 ** W - 1; p : in pair; r : in rows;
              one : in bit_vector(0 to 0);
              sum : out integer range -32 to 31; q : out pair; s : out rows; picked : out std_logic_vector(0 to W - 1));
      end;
      architecture a of m is
        signal never_reset : std_logic;
        signal low, high : unsigned(3 downto 0) := x"5";
      begin
        sum <= n + count + numbers.sizes.STEP;
        q <= (p.first + low, one(0) = '1' and p.flag, p.shade);
        s <= (r(1), r(0) + 1) when falling_edge(clk);
        low <= low + high when rising_edge(clk);
        high <= high + 1 when rising_edge(clk);
        never_reset <= to_stdulogic(one(0)) when rising_edge(clk) and count = 9 and n = -3;
        picked <= std_logic_vector(p.first) when never_reset = '0' else std_logic_vector(r(0));
      end;""",
}


@either_ghdl()
def test_ports_of_any_type_in_several_libraries_and_a_register_that_starts_unknown(measure):
    job = measure(TYPED)
    assert job.failure is None, job.failure.message
    assert (job.conversion_check.passed, job.conversion_check.cycles) == (True, 3000), job.conversion_check.note
    assert job.netlist_check.passed


@either_ghdl()
def test_where_the_simulator_stops_the_result_says_so(measure):
    counting = "process (clk) begin if rising_edge(clk) then n <= n + 1; end if; end process;"
    source = entity(
        "m",
        f"{counting} y <= x xor std_logic_vector(to_unsigned(n, 32));",
        declarations="signal n : natural range 0 to 600;",
    )
    job = measure({"m.vhd": source})
    assert (job.status, job.conversion_check.passed) == ("succeeded", None)
    assert "bound check failure" in job.conversion_check.note


SHARED = entity(
    "m",
    "\n".join(
        f"""process (clk) begin if rising_edge(clk) then
          y({low + 15} downto {low}) <= words(to_integer(unsigned(x({low + 7} downto {low}))));
          if x({low + 8}) = '1' then
            words(to_integer(unsigned(x({low + 7} downto {low})))) := x({31 - low} downto {16 - low});
          end if;
        end if; end process;"""
        for low in (0, 16)
    ),
    declarations="type store is array (0 to 255) of std_logic_vector(15 downto 0); shared variable words : store;",
)


@either_ghdl()
def test_an_old_ghdl_is_named_as_the_cause_and_a_race_is_no_fault_of_the_conversion(measure, ghdl):
    job = measure({"m.vhd": SHARED})
    if ghdl == current_ghdl() or job.failure is None:
        assert job.failure is None, job.failure.message
        assert "used one word of a shared variable" in job.conversion_check.note
    else:
        assert "is old, which may be the cause" in job.failure.message
