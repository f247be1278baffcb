"""VHDL to put under a small core."""

import shutil

import pytest

from tests.support.programs import current_ghdl

IEEE = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;\n"
ALL = ["**/*.v", "**/*.vhd"]


def entity(name, body, *, generics="", declarations=""):
    return f"""{IEEE}
entity {name} is
  {generics}
  port (y : out std_logic_vector(31 downto 0); clk : in std_logic; x : in std_logic_vector(31 downto 0));
end entity;
architecture rtl of {name} is
{declarations}
begin
{body}
end architecture;
"""


def either_ghdl(*, quick=False):
    """Runs a test with the system's GHDL, which on Debian 12 is 2.0, and with 5. Its argument `ghdl` is the program."""
    programs = {"system": shutil.which("ghdl"), "current": current_ghdl()}
    each = (
        pytest.param(
            program,
            id=name,
            marks=[
                pytest.mark.skipif(not program, reason="that GHDL is not installed"),
                *([] if quick and name == "system" else [pytest.mark.slow]),
            ],
        )
        for name, program in programs.items()
    )
    return pytest.mark.parametrize("ghdl", list(each))
