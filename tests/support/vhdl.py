"""VHDL to put under a small core."""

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
