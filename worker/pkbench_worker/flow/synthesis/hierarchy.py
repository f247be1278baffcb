"""Where in the RTL a cell or a net of the flattened netlist belongs.

Yosys names each after a signal near it: the path of instances and generate blocks, the signal, and then the cells and
ports on the way from there.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pkbench_core.designs.design import Design
from pkbench_core.records.hardware import PathSegment
from pkbench_core.rtl import vhdl
from pkbench_core.rtl.files import VERILOG
from pkbench_core.rtl.verilog import instances
from pkbench_core.rtl.wrapper import CORE

_DEPTH = 2
_MAPPED_SUFFIX = re.compile(
    r"(_(LUT4|PFUMX|L6MUX21|CCU2|TRELLIS_|SB_|DP16K|MULT18X18|DO[AB]\d|FD1P3|WIDEFN9|INV_|PDP(SC)?16K|DPR16X4)|\$).*"
)
_INDEX = re.compile(r"\[\d+\]")
_SHELL = re.compile(r"(rst_q|shift_q|inputs_q|outputs_[dq]|signature_q|u_dut\.\w+)(\[\d+\])?")
# Between one of the first and one of the second lies the core's own logic, whatever its cells are named after.
_OPERANDS = ("inputs_q", "request_q", "key_word_o")
_RESULTS = ("outputs_q", "result_q", "data_q")


def signal_of(name: str) -> str:
    """The signal of the RTL, within the core, that a cell or a net is named after."""
    return (_MAPPED_SUFFIX.sub("", name) or name).removeprefix(CORE)


def without_bit(signal: str) -> str:
    return re.sub(r"\[\d+\]$", "", signal)


@dataclass(frozen=True)
class Hierarchy:
    instances: list[str]
    """The names of all the instances in the sources."""
    ports: list[str]
    """Those that are only ever one of the library's ports, which do the packets' framing."""

    @classmethod
    def of(cls, design: Design) -> "Hierarchy":
        found = {each for file in design.rtl if file.type in VERILOG for each in instances(file.content)}
        found |= {each for file in design.rtl if file.type == "vhdl" for each in vhdl.outline(file.content).instances}
        library = {file.name for file in design.rtl if file.path and not file.path.is_relative_to(design.scheme.folder)}
        others = {name for name, module in found if not (module.endswith("_port") and f"lib/{module}.sv" in library)}
        names = {name for name, _ in found}
        return cls(sorted(names), sorted(names - others))

    def _levels(self, signal: str) -> Iterator[str]:
        """Each instance on the way to it, after the generate blocks that hold it."""
        blocks: list[str] = []
        for scope in signal.split(".")[:-1]:
            blocks.append(scope)
            if _INDEX.sub("", scope) in self.instances:
                yield ".".join(blocks)
                blocks = []

    def module_of(self, cell: str) -> str:
        """The first levels of instances within the core. The copies that a loop makes count as one."""
        if not cell.startswith(CORE):
            return "(shell and unnamed)"
        return _INDEX.sub("[*]", ".".join(list(self._levels(signal_of(cell)))[:_DEPTH])) or "(top)"

    def is_outside_the_datapath(self, path: Sequence[PathSegment]) -> bool:
        """Whether it lies wholly in the shell or a port."""
        # The router names the cells that it adds to a carry chain itself.
        signals = [segment.name for segment in path if not segment.name.startswith("$nextpnr")]
        if not signals:
            return False
        first, last = (without_bit(signal).rpartition(".")[2] for signal in (signals[0], signals[-1]))
        return not (first in _OPERANDS and last in _RESULTS) and all(map(self._is_framing, signals))

    def _is_framing(self, signal: str) -> bool:
        in_port = any(_INDEX.sub("", level.rpartition(".")[2]) in self.ports for level in self._levels(signal))
        return in_port or _SHELL.fullmatch(signal) is not None
