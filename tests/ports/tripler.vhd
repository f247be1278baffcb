-- Triples a number, behind APB: x is written at 0, and the result is at 4 after Latency wait states.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity Tripler is
  generic (Latency : natural := 2);
  port (
    PCLK, PRESETn, PSEL, PENABLE, PWRITE : in  std_logic;
    PADDR                                : in  std_logic_vector(7 downto 2);
    PWDATA                               : in  std_logic_vector(31 downto 0);
    PRDATA                               : out std_logic_vector(31 downto 0);
    PREADY                               : out std_logic
  );
end entity;

architecture rtl of Tripler is
  signal x         : unsigned(31 downto 0);
  signal left_over : natural range 0 to 15;
begin
  PREADY <= '1' when PWRITE = '1' or left_over = 0 else '0';
  PRDATA <= std_logic_vector(x + x + x) when unsigned(PADDR) = 1 else (others => '0');

  process (PCLK)
  begin
    if rising_edge(PCLK) then
      if PRESETn = '0' or PENABLE = '0' then
        left_over <= Latency;
      elsif left_over /= 0 then
        left_over <= left_over - 1;
      end if;
      if PSEL = '1' and PENABLE = '1' and PWRITE = '1' and unsigned(PADDR) = 0 then
        x <= unsigned(PWDATA);
      end if;
    end if;
  end process;
end architecture;
