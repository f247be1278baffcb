"""VHDL through GHDL, against answers worked out here. Each core also passes its netlist check."""

import json
import os
import shutil
import subprocess

import pytest

from pkbench_core.uploads.contents import read_folder
from pkbench_worker.check.folder import check_folder
from tests.support.instances import run_job
from tests.support.processes import PKBENCH, environment
from tests.support.small_core import CORE, INPUTS, cited_line
from tests.support.vhdl import ALL, either_ghdl, entity

needs_ghdl = pytest.mark.skipif(not shutil.which("ghdl"), reason="GHDL is not installed")


def signed(value, bits=32):
    return (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def truncated(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def low(x):
    return signed(x, 8)


def divisor(x):
    return signed(x >> 8 | 1, 4)


# Each gives r, a signed(31 downto 0), from s, which is x as one. GHDL 2.0 prints many of them wrongly.
OPERATIONS = {
    "r <= shift_right(s, n);": lambda x: signed(x) >> x % 32,
    "r <= abs s;": lambda x: abs(signed(x)),
    "r <= minimum(s, to_signed(-5, 32)) + maximum(s, to_signed(9, 32));": lambda x: (
        min(signed(x), -5) + max(signed(x), 9)
    ),
    "r <= signed(rotate_left(unsigned(x), n));": lambda x: x << x % 32 | x >> 32 - x % 32,
    "r <= signed(rotate_right(unsigned(x), n));": lambda x: x >> x % 32 | x << 32 - x % 32,
    "r <= resize(s(7 downto 0) * s(15 downto 8), 32);": lambda x: low(x) * low(x >> 8),
    "r <= resize(s(7 downto 0) / d, 32);": lambda x: low(truncated(low(x), divisor(x))),
    "r <= resize(s(7 downto 0) rem d, 32);": lambda x: low(x) - truncated(low(x), divisor(x)) * divisor(x),
    "r <= resize(s(7 downto 0) mod d, 32);": lambda x: low(x) % divisor(x),
    'r <= x"00000011" when s < -7 else x"00000022";': lambda x: 0x11 if signed(x) < -7 else 0x22,
    'with x(1 downto 0) select r <= s when "00", not s when "01", x"0000BEEF" when others;': lambda x: [
        x,
        ~x,
        0xBEEF,
        0xBEEF,
    ][x % 4],
    "r <= resize(s(8 * (n mod 4) + 7 downto 8 * (n mod 4)), 32);": lambda x: low(x >> 8 * (x % 4)),
    "process (all) begin r <= s; r(8 * (n mod 4) + 7 downto 8 * (n mod 4)) <= s(7 downto 0); end process;": lambda x: (
        x & ~(0xFF << 8 * (x % 4)) | x % 256 << 8 * (x % 4)
    ),
    "r <= signed(resize(shift_right(unsigned(WIDE), n), 32));": lambda x: 0x0123456789ABCDEF >> x % 32,
    "r <= to_signed(SQUARES(n mod 4)(n / 16), 32);": lambda x: [[0, 1], [4, 9], [16, 25], [36, 49]][x % 4][
        x % 32 // 16
    ],
    "process (clk) begin if rising_edge(clk) then ram(n) <= s; r <= ram(n); end if; end process;": lambda x: x,
}
DECLARATIONS = """
  type pair is array (0 to 1) of integer range 0 to 63;
  type pairs is array (0 to 3) of pair;
  type words is array (0 to 31) of signed(31 downto 0);
  constant SQUARES : pairs := ((0, 1), (4, 9), (16, 25), (36, 49));
  constant WIDE : std_logic_vector(63 downto 0) := x"0123456789ABCDEF";
  signal s : signed(31 downto 0);
  signal d : signed(3 downto 0);
  signal n : integer range 0 to 31;
  signal ram, results : words;"""


@either_ghdl()
def test_each_operator_keeps_its_meaning(own_core, ghdl):
    blocks = "\n".join(
        f"b{number} : block signal r : signed(31 downto 0); begin {text} results({number}) <= r; end block;"
        for number, text in enumerate(OPERATIONS)
    )
    body = f"""s <= signed(x); d <= s(11 downto 9) & '1'; n <= to_integer(unsigned(x(4 downto 0)));
        {blocks}
        y <= std_logic_vector(results(to_integer(unsigned(x(23 downto 20)))));"""
    inputs = [x & ~(15 << 20) | number << 20 for number in range(len(OPERATIONS)) for x in INPUTS]
    answers = list(OPERATIONS.values())
    files = {"ops.vhd": entity("ops", body, declarations=DECLARATIONS)}
    instance = own_core(
        "ops u (y, clk_i, x);", lambda x: answers[(x >> 20) % 16](x), inputs=inputs, files=files, sources=ALL, ghdl=ghdl
    )
    job = run_job(instance, **CORE, until="synthesize")
    assert job.failure is None
    assert (job.simulation.passed, job.netlist_check.passed) == (len(inputs), True)
    assert job.conversion_check.passed, job.conversion_check.note


ADDER = entity(
    "Adder",
    """u : Twice generic map (EXTRA => ONE) port map (a => x, b => wire);
       y <= std_logic_vector(unsigned(wire) + STEP) when ENABLED else wire;""",
    generics="generic (STEP : natural := 1000; ENABLED : boolean := true);",
    declarations="""signal wire : std_logic_vector(31 downto 0);
       component Twice generic (EXTRA : integer);
         port (a : in std_logic_vector(31 downto 0); b : out std_logic_vector(31 downto 0));
       end component;""",
).replace("entity Adder", "use work.numbers.all;\nentity Adder")
MIXED = {
    "a_adder.vhd": ADDER,
    "twice.v": """module Twice #(parameter EXTRA = 0) (input [31:0] a, output [31:0] b);
        assign b = 2 * a + EXTRA; endmodule""",
    "z_numbers.VHD": "\ufeffPACKAGE Numbers IS\r\n  CONSTANT ONE : integer := 1;\r\nEND;\r\n",
}


@either_ghdl()
def test_verilog_and_vhdl_instantiate_each_other_with_generics(own_core, ghdl):
    body = """
      wire [31:0] p, q;
      Adder #(.STEP(7)) u1 (.y(p), .clk(clk_i), .x(x));
      Adder u2 (q, clk_i, p);
      Adder #(7, 0) u3 (y, clk_i, q);"""
    instance = own_core(
        body, lambda x: 2 * (2 * (2 * x + 8) + 1001) + 1, files=MIXED, sources=[*ALL, "*.VHD"], ghdl=ghdl
    )
    job = run_job(instance, **CORE, until="synthesize")
    assert job.failure is None
    assert job.netlist_check.passed
    assert "ghdl" in job.provenance.tools
    assert job.conversion_check.passed is None
    assert "The conversion of the VHDL is not fully checked. Adder instantiates" in " ".join(job.warnings)


TOP = """
library ieee; use ieee.std_logic_1164.all; use ieee.std_logic_unsigned.all;
entity Core is
  generic (Step : integer := 0);
  port (CLK_I, RST_I, IN_VALID_I, IN_LAST_I, OUT_READY_I : in std_logic; IN_DATA_I : in std_logic_vector(31 downto 0);
        IN_READY_O, OUT_VALID_O, OUT_LAST_O : out std_logic; OUT_DATA_O : out std_logic_vector(31 downto 0));
end Core;
architecture rtl of Core is
  type states is (taking, answering, closing);
  signal state : states;
  signal default : std_logic_vector(31 downto 0);  -- A keyword since VHDL-2008.
begin
  IN_READY_O <= '1' when state = taking else '0';
  OUT_VALID_O <= '0' when state = taking else '1';
  OUT_LAST_O <= '1' when state = closing else '0';
  OUT_DATA_O <= default when state = answering else (others => '0');
  process (CLK_I) begin
    if CLK_I'event and CLK_I = '1' then
      case state is
        when taking =>
          default <= IN_DATA_I + Step after 1 ns;
          if IN_VALID_I = '1' and IN_LAST_I = '1' then state <= answering; end if;
        when answering => if OUT_READY_I = '1' then state <= closing; end if;
        when closing => if OUT_READY_I = '1' then state <= taking; end if;
      end case;
      if RST_I = '1' then state <= taking; end if;
    end if;
  end process;
end rtl;
"""


@either_ghdl()
def test_a_core_in_vhdl_93_alone_is_routed_and_cites_its_lines(own_core, tmp_path, ghdl):
    instance = own_core("", files={"core.vhd": TOP}, sources=["core.vhd"], keys="generics.STEP = 7", ghdl=ghdl)
    job = run_job(instance, **CORE, device="ice40-hx8k", seeds=1)
    assert job.failure is None
    assert job.netlist_check.passed
    assert job.conversion_check.passed, job.conversion_check.note
    sources = {segment.source for segment in job.timing.critical_path}
    assert any(source and source.startswith("core.vhd:") for source in sources)
    assert not [fault for fault in check_folder(tmp_path, instance.settings, print) if not fault.style]


@needs_ghdl
def test_an_error_cites_its_line_of_vhdl(own_core, tmp_path):
    instance = own_core("bad u (y, clk_i, x);", files={"bad.vhd": entity("bad", "y <= nothing;")}, sources=ALL)
    message = run_job(instance, **CORE, until="simulate").failure.message
    [fault] = check_folder(tmp_path, instance.settings, print)
    assert cited_line(tmp_path, f"{fault.file.name}:{fault.line}") == "y <= nothing;"
    assert f"bad.vhd:{fault.line}:" in message
    assert 'no declaration for "nothing"' in message


def test_without_ghdl_one_line_says_so(own_core, tmp_path):
    own_core("good u (y, clk_i, x);", files={"good.vhd": entity("good", "y <= x;")}, sources=ALL)
    without = environment(tmp_path / "home", designs=tmp_path) | {"PATH": os.fspath(tmp_path)}
    ended = subprocess.run([*PKBENCH, "run", *CORE.values(), "--json"], env=without, capture_output=True, text=True)
    assert ended.returncode == 3
    assert json.loads(ended.stdout)["failure"]["message"] == "VHDL needs GHDL, which is not installed: apt install ghdl"


@needs_ghdl
@pytest.mark.slow
def test_an_upload_is_converted_in_the_sandbox_with_its_data(own_core, tmp_path):
    declarations = """
      impure function load return bit_vector is
        file data : std.textio.text open read_mode is "mask.txt";
        variable row : std.textio.line;
        variable mask : bit_vector(31 downto 0);
      begin std.textio.readline(data, row); std.textio.read(row, mask); return mask; end;
      constant MASK : bit_vector(31 downto 0) := load;"""
    masking = entity("masking", "y <= x xor to_stdlogicvector(MASK);", declarations=declarations)
    files = {"rtl/masking.vhd": masking, "rtl/mask.txt": f"{0xC0FFEE:032b}\r\n"}
    instance = own_core("masking u (y, clk_i, x);", lambda x: x ^ 0xC0FFEE, files=files, sources=ALL)
    job = run_job(instance, **CORE, upload=instance.uploads.add(read_folder(tmp_path)).upload, until="simulate")
    assert job.failure is None
    assert (job.simulation.passed, job.conversion_check.passed) == (10, True)
