"""Lets a memory with two write ports become block RAM, as vendors' tools do.

RTL says what one port reads of a word that the other writes in that cycle, and a block RAM does not. So Yosys builds
such a memory from logic, or fails. Its own `no_rw_check` would also give up what a port reads of its own write.
"""

import re
from collections.abc import Iterable

from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.rtl.wrapper import CORE

MAPPING = "relaxed.log"
"""Names the memories that Yosys could map only then."""

_SHARED = "t:$mem_v2 r:WR_PORTS>1 %i"
GUARD = f"select -assert-none {_SHARED} r:RD_CLK_ENABLE>0 %i"
"""Stops Yosys, once it has mapped the memories, if one is left that relaxing may help."""
_UNMAPPABLE = re.compile(r"ERROR: no valid mapping found for memory \w+\.(\S+)")
_STYLES = ("ram_block", "ram_style", "ramstyle", "syn_ramstyle")
_BLOCK = ("block", "block_ram", "ebr")

_PARAMETERS = ["MEMID", "SIZE", "OFFSET", "ABITS", "WIDTH", "INIT", "RD_PORTS", "WR_PORTS", "WR_PRIORITY_MASK"]
_PARAMETERS += [
    f"{side}_{name}" for side in ("RD", "WR") for name in ("CLK_ENABLE", "CLK_POLARITY", "WIDE_CONTINUATION")
]
_PARAMETERS += [
    f"RD_{name}" for name in ("TRANSPARENCY_MASK", "CE_OVER_SRST", "ARST_VALUE", "SRST_VALUE", "INIT_VALUE")
]
_PORTS = [f"RD_{name}" for name in ("CLK", "EN", "ARST", "SRST", "ADDR", "DATA")]
_PORTS += [f"WR_{name}" for name in ("CLK", "EN", "ADDR", "DATA")]
# A read and a write are one port if they have the same nets for an address; a CONNMAP numbers those.
# The new cell has another type at first, since techmap would rename a memory.
_RULE = rf"""write_file relax.v <<END
module \$mem_v2 ({", ".join(_PORTS)});
  parameter {", ".join(f"{name} = 1" for name in _PARAMETERS)}, RD_COLLISION_X_MASK = 0;
  parameter _TECHMAP_BITS_CONNMAP_ = 1, _TECHMAP_CONNMAP_RD_ADDR_ = 0, _TECHMAP_CONNMAP_WR_ADDR_ = 0;
  input [RD_PORTS-1:0] RD_CLK, RD_EN, RD_ARST, RD_SRST;
  input [RD_PORTS*ABITS-1:0] RD_ADDR;
  output [RD_PORTS*WIDTH-1:0] RD_DATA;
  input [WR_PORTS-1:0] WR_CLK;
  input [WR_PORTS*ABITS-1:0] WR_ADDR;
  input [WR_PORTS*WIDTH-1:0] WR_EN, WR_DATA;
  localparam N = ABITS * _TECHMAP_BITS_CONNMAP_;
  function [RD_PORTS*WR_PORTS-1:0] crossing(input unused);
    integer r, w;
    reg [WR_PORTS-1:0] own;
    for (r = 0; r < RD_PORTS; r = r + 1) begin
      for (w = 0; w < WR_PORTS; w = w + 1)
        own[w] = _TECHMAP_CONNMAP_RD_ADDR_[r*N +: N] == _TECHMAP_CONNMAP_WR_ADDR_[w*N +: N];
      crossing[r*WR_PORTS +: WR_PORTS] = own && RD_CLK_ENABLE[r] ? ~own : 0;
    end
  endfunction
  \$__relaxed #({", ".join(f".{name}({name})" for name in _PARAMETERS)},
      .RD_COLLISION_X_MASK(RD_COLLISION_X_MASK | crossing(0) & ~RD_TRANSPARENCY_MASK))
    _TECHMAP_REPLACE_ ({", ".join(f".{name}({name})" for name in _PORTS)});
endmodule
END"""


def relax(selection: str) -> list[str]:
    """An address may pass a multiplexer whose other input is undefined, which would hide whose it is."""
    mapping = [f"techmap -map relax.v {selection}", "chtype -map $__relaxed $mem_v2"]
    return [_RULE, "opt_expr -mux_undef", "opt_clean", *mapping]


def around(first_mapping: str, mapping: str) -> list[str]:
    """Yosys's lines that map what they can, relax what is left, and map again.

    A demand for block RAM is put aside for the first, in which it would be an error.
    """
    demands = " ".join(f'-imap {name}="{value}" demands_block=1' for name in _STYLES for value in _BLOCK)
    return [
        f"attrmap {demands} {_SHARED}",
        first_mapping,
        *relax(_SHARED),
        f'attrmap -map demands_block=1 ram_style="block" {_SHARED}',
        f"tee -o {MAPPING} {mapping}",
    ]


def may_help(log: Iterable[str]) -> bool:
    """Whether Yosys failed over a memory."""
    return any(_UNMAPPABLE.match(line) or (line.startswith("ERROR") and _SHARED in line) for line in log)


def refuse_unmappable(log: Iterable[str], device: str) -> None:
    for found in filter(None, map(_UNMAPPABLE.match, log)):
        raise StageFailedError(
            "does_not_fit",
            f"The memory {found[1].removeprefix(CORE)} has an attribute, such as ram_style, that asks for a kind of"
            f" RAM, and {device} has none of that kind that suits its ports. Remove the attribute, or use fewer ports"
            " and a register after each read.",
        )
