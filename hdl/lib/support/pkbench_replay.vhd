-- Repeats, on an entity in GHDL's simulator, what its converted Verilog was given, and prints where the outputs differ.
--
-- The file's first line has a 1 for each input that is a clock. Any other is CYCLES RISING FALLING EXPECTED: for so many
-- cycles, the inputs at each edge of the clock, and the outputs just before it rises. It prints
--   pkbench differs INSTANCE CYCLE OUTPUTS
--   pkbench at INSTANCE CYCLES KNOWN     now and then; KNOWN is whether any output has been 0 or 1
--   pkbench end INSTANCE CYCLES KNOWN
library ieee;
use ieee.std_logic_1164.all;
use std.textio.all;

package pkbench_replay is
  function number_of(bits : bit_vector; is_signed : boolean) return integer;
  function bits_of(number : integer; width : natural) return std_ulogic_vector;
  procedure play(instance : natural; signal started : out boolean; signal inputs : out bit_vector;
                 signal outputs : in std_ulogic_vector);
end package;

package body pkbench_replay is
  -- Longer than any delay that a source is likely to have.
  constant SETTLING : time := 1 us;
  constant MAX_DIFFERENCES : natural := 20000;

  function number_of(bits : bit_vector; is_signed : boolean) return integer is
    variable number : integer := 0;
  begin
    if is_signed and bits(bits'left) = '1' then
      number := -1;
    end if;
    for i in bits'range loop
      number := number + (number + bit'pos(bits(i)));
    end loop;
    return number;
  end function;

  function bits_of(number : integer; width : natural) return std_ulogic_vector is
    variable bits : std_ulogic_vector(width - 1 downto 0);
    variable rest : integer := number;
  begin
    for i in bits'reverse_range loop
      bits(i) := to_stdulogic(bit'val(rest mod 2));
      rest := (rest - rest mod 2) / 2;
    end loop;
    return bits;
  end function;

  procedure say(word : string; instance, cycle : natural; rest : string) is
    variable row : line;
  begin
    write(row, "pkbench " & word & " " & integer'image(instance) & " " & integer'image(cycle) & " " & rest);
    writeline(output, row);
  end procedure;

  procedure play(instance : natural; signal started : out boolean; signal inputs : out bit_vector;
                 signal outputs : in std_ulogic_vector) is
    file recorded : text open read_mode is "instance-" & integer'image(instance) & ".txt";
    variable row : line;
    variable clocks, rising, falling : bit_vector(inputs'range);
    variable expected : bit_vector(outputs'range);
    variable shown : string(1 to outputs'length);
    variable cycles, cycle, differences : natural := 0;
    variable known, differs : boolean := false;

    -- The clocks are still as they were before this edge.
    procedure approach(edge, other : bit_vector) is
    begin
      inputs <= (edge and not clocks) or (other and clocks);
      started <= true;
      wait for SETTLING;
    end procedure;
  begin
    readline(recorded, row);
    read(row, clocks);
    while not endfile(recorded) and differences < MAX_DIFFERENCES loop
      readline(recorded, row);
      read(row, cycles);
      read(row, rising);
      read(row, falling);
      read(row, expected);
      for repeat in 1 to cycles loop
        approach(rising, falling);
        differs := false;
        for i in outputs'range loop
          case outputs(i) is
            when '0' | 'L' => shown(outputs'length - i) := '0'; known := true; differs := differs or expected(i) = '1';
            when '1' | 'H' => shown(outputs'length - i) := '1'; known := true; differs := differs or expected(i) = '0';
            when others => shown(outputs'length - i) := 'x';
          end case;
        end loop;
        if differs then
          say("differs", instance, cycle, shown);
          differences := differences + 1;
        end if;
        inputs <= rising;
        wait for SETTLING;
        approach(falling, rising);
        inputs <= falling;
        wait for SETTLING;
        cycle := cycle + 1;
        if cycle mod 256 = 0 then
          say("at", instance, cycle, boolean'image(known));
        end if;
        exit when differences = MAX_DIFFERENCES;
      end loop;
    end loop;
    if differences < MAX_DIFFERENCES then
      say("end", instance, cycle, boolean'image(known));
    end if;
  end procedure;
end package body;
