"""Finds the clocks that a netlist has besides clk_i."""

from collections.abc import Mapping, Sequence
from typing import Any

from pkbench_core.netlist.names import net_name


def other_clocks(netlist: Mapping[str, Any], clock_pins: Mapping[str, Sequence[str]]) -> list[str]:
    """Their names, sorted. ``clock_pins`` lists the clock inputs of each type of cell."""
    nets = {
        net
        for cell in netlist["cells"].values()
        for pin in clock_pins.get(cell["type"], ())
        for net in cell["connections"].get(pin, ())
        if isinstance(net, int)
    }
    return sorted({net_name(netlist, net) for net in nets.difference(netlist["ports"]["clk_i"]["bits"])})
