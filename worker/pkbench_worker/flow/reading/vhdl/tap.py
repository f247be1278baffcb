"""Records the ports of every converted entity during a simulation, and reads that record.

A simulator that is run with +tap writes to ``FILE``. Each instance has a line `instance NUMBER CONVERSION PATH`, and
then `NUMBER EDGE CYCLE INPUTS OUTPUTS` at each edge of the bench's clock at which they differ from the last such edge.
`collision CYCLE` says that two processes used one word of a shared variable, which VHDL leaves to their order.
"""

import bisect
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from pkbench_core.rtl.files import SourceFile

FILE = "tap.txt"
MACRO = "PKBENCH_TAP"
SHARED = f"""\
`ifdef {MACRO}
`ifndef {MACRO}_FILE
`define {MACRO}_FILE
int pkbench_tap_file = $test$plusargs("tap") ? $fopen("{FILE}", "w") : 0;
int pkbench_taps = 0, pkbench_now = 0;
`endif
`endif
"""
_WRITE = re.compile(r"always @\((\w+edge [^)]+)\)\s+if \(([^)]+)\)\s+(\w+)\[([^]]+)\] <= ")
_TAP = """\
`ifdef {macro}
  int pkbench_tap, pkbench_cycle = -1;
  logic [$bits({{{inputs}, {outputs}}}):0] pkbench_last[2] = '{{default: '0}};
  initial if (pkbench_tap_file != 0) begin
    pkbench_tap = pkbench_taps++;
    $fdisplay(pkbench_tap_file, "instance %0d {key} %m", pkbench_tap);
  end
  always @(edge $root.dut.clk_i) if (pkbench_tap_file != 0) begin
    if ($root.dut.clk_i) pkbench_cycle++;
    pkbench_now = pkbench_cycle;
    if (pkbench_cycle >= 0 && pkbench_last[$root.dut.clk_i] != {{1'b1, {inputs}, {outputs}}})
      $fdisplay(pkbench_tap_file, "%0d %0d %0d %h %h", pkbench_tap, $root.dut.clk_i, pkbench_cycle,
                {inputs}, {outputs});
    if (pkbench_cycle >= 0) pkbench_last[$root.dut.clk_i] = {{1'b1, {inputs}, {outputs}}};
  end
  final if (pkbench_tap_file != 0) $fdisplay(pkbench_tap_file, "cycles %0d", pkbench_cycle + 1);
`endif
"""


def tap(key: str, inputs: Sequence[str], outputs: Sequence[str]) -> str:
    """Verilog for the body of a converted entity that has these ports."""
    joined = ("{" + (", ".join(f"\\{name} " for name in names) or "1'b0") + "}" for names in (inputs, outputs))
    return _TAP.format(macro=MACRO, key=key, inputs=next(joined), outputs=next(joined)) if outputs else ""


def watching_collisions(verilog: str, sources: Iterable[SourceFile]) -> str:
    """GHDL's Verilog, with a watch on each memory that was a shared variable."""
    found = (re.findall(rb"(?i)\bshared\s+variable\s+([\w\s,]+):", file.content) for file in sources)
    shared = {name.lower() for lists in found for names in lists for name in re.findall(r"\w+", names.decode())}

    def watched(module: re.Match[str]) -> str:
        watches = [
            f"  always @({edge}) if (pkbench_tap_file != 0 && {enable} && {address} == {other})"
            ' $fdisplay(pkbench_tap_file, "collision %0d", pkbench_now);\n'
            for edge, enable, memory, address in _WRITE.findall(module[0])
            if memory.lower() in shared
            for other in sorted(set(re.findall(rf"\b{memory}\[([^]:]+)\](?:;| <=)", module[0])) - {address})
            if not other.isdigit()
        ]
        return f"{module[0]}`ifdef {MACRO}\n{''.join(watches)}`endif\n" if watches else module[0]

    return re.sub(r"(?ms)^module .*?^(?=endmodule)", watched, verilog) if shared else verilog


@dataclass
class Changes:
    cycles: list[int] = field(default_factory=list)
    values: list[tuple[int, int]] = field(default_factory=list)
    """The inputs and the outputs, from each of those cycles on."""

    def at(self, cycle: int) -> tuple[int, int]:
        return self.values[max(0, bisect.bisect_right(self.cycles, cycle) - 1)] if self.values else (0, 0)


@dataclass
class Instance:
    key: str
    path: str
    falling: Changes = field(default_factory=Changes)
    rising: Changes = field(default_factory=Changes)

    def clocks(self, single_bits: int) -> int:
        """Of these inputs, those that change at the very edge; data keep their value from a fall to the next rise."""
        varying = [0, 0]
        for index, edge in enumerate((self.falling, self.rising)):
            for inputs, _ in edge.values:
                varying[index] |= inputs ^ edge.values[0][0]
        jumping = 0
        for cycle in {*self.rising.cycles, *(each + 1 for each in self.falling.cycles)} - {0}:
            jumping |= self.rising.at(cycle)[0] ^ self.falling.at(cycle - 1)[0]
        return single_bits & jumping & ~(varying[0] & varying[1])

    def spells(self, cycles: int) -> Iterator[tuple[int, int, int, int]]:
        """For each stretch in which nothing changes: its length, the inputs at each edge, and the outputs."""
        starts = sorted(each for each in {*self.rising.cycles, *self.falling.cycles} if each < cycles)
        for start, end in zip(starts, [*starts[1:], cycles], strict=False):
            (rising, outputs), (falling, _) = self.rising.at(start), self.falling.at(start)
            yield end - start, rising, falling, outputs


@dataclass
class Tapped:
    instances: dict[str, Instance] = field(default_factory=dict)
    """By their paths."""
    cycles: int = 0
    collision: int | None = None
    """The first."""


def read_tap(lines: Iterable[str]) -> Tapped:
    tapped, numbered = Tapped(), dict[str, Instance]()
    for line in lines:
        first, *words = line.split()
        if first == "instance":
            numbered[words[0]] = Instance(words[1], " ".join(words[2:]))
        elif first == "cycles":
            tapped.cycles = int(words[0])
        elif first == "collision":
            tapped.collision = int(words[0]) if tapped.collision is None else tapped.collision
        else:
            edge = numbered[first].rising if words[0] == "1" else numbered[first].falling
            edge.cycles.append(int(words[1]))
            edge.values.append((int(words[2], 16), int(words[3], 16)))
    tapped.instances = {each.path: each for each in numbered.values()}
    return tapped
