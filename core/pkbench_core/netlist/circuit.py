"""The core as primitives: cut out of its shell, and without its dead logic."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pkbench_core.netlist.cell import Cell, CellModel, net_of
from pkbench_core.netlist.errors import NotModelledError
from pkbench_core.netlist.logic import Logic
from pkbench_core.netlist.names import net_name
from pkbench_core.netlist.primitives import ONE, ZERO, Control, FlipFlop, Memory, Nets, Primitive, Read


@dataclass(frozen=True)
class Circuit:
    clock: int
    inputs: dict[int, int]
    """The forced nets, each with its place: those of inputs_q, then rst_q."""
    outputs: Nets
    """outputs_q."""
    primitives: list[Primitive]
    memories: list[Memory]
    collisions: Nets
    """Each changes when a block RAM first gives noise."""


def lower(netlist: Mapping[str, Any], models: Mapping[str, CellModel]) -> Circuit:
    logic = _model_cells(netlist, models)
    (clock,) = netlist["ports"]["clk_i"]["bits"]
    inputs = _forced_nets(netlist)
    follow = _follower(netlist, {net: source for net, source in logic.wires if net not in inputs})
    drivers = _drivers(netlist, logic)
    outputs = tuple(map(follow, _output_nets(netlist)))

    # From the outputs back, as far as the forced nets. On the way, each input moves to the start of its wire.
    live: dict[Primitive, None] = {}
    memories: dict[Memory, None] = {}
    seen, waiting = {ZERO, ONE, clock, *inputs}, list(outputs)
    while waiting:
        if (net := waiting.pop()) in seen:
            continue
        if net not in drivers:
            raise _undriven(netlist, net)
        primitive = drivers[net]
        live[primitive] = None
        seen.update(primitive.outputs)
        primitive.inputs = tuple(map(follow, primitive.inputs))
        waiting += primitive.inputs
        if isinstance(primitive, FlipFlop):
            edge, enable, reset = nets = tuple(map(follow, primitive.control[:3]))
            primitive.control = Control(edge, enable, reset, primitive.control.asynchronous)
            waiting += nets
        elif isinstance(primitive, Read) and primitive.memory not in memories:
            memories[primitive.memory] = None
            for write in primitive.memory.writes:
                write.clock, write.enable = follow(write.clock), follow(write.enable)
                write.address, write.data = tuple(map(follow, write.address)), tuple(map(follow, write.data))
                waiting += (write.clock, write.enable, *write.address, *write.data)
    return Circuit(
        clock, inputs, outputs, list(live), list(memories), tuple(filter(seen.__contains__, logic.collisions))
    )


def _model_cells(netlist: Mapping[str, Any], models: Mapping[str, CellModel]) -> Logic:
    logic = Logic()
    for name, description in netlist["cells"].items():
        if description["type"] == "$scopeinfo":
            continue
        cell = Cell(name, description, logic)
        if cell.type not in models:
            raise NotModelledError(f"Cell {name} is a {cell.type}, which is not modelled.")
        models[cell.type](cell, logic)
        cell.finish()
    return logic


def _bits(netlist: Mapping[str, Any], register: str) -> list[int | str]:
    return list(netlist["netnames"].get(register, {}).get("bits", ()))


def _forced_nets(netlist: Mapping[str, Any]) -> dict[int, int]:
    """A register that is gone is not forced. If the core needs it all the same, it reaches a pin of the shell."""
    places = enumerate(_bits(netlist, "inputs_q") + _bits(netlist, "rst_q"))
    forced = [(net, place) for place, net in places if isinstance(net, int)]
    if len(dict(forced)) < len(forced):
        raise NotModelledError("Synthesis merged two of the shell's input registers, so they cannot be driven.")
    return dict(forced)


def _output_nets(netlist: Mapping[str, Any]) -> Nets:
    if not (bits := _bits(netlist, "outputs_q")):
        raise NotModelledError("Synthesis removed the shell's output registers, so they cannot be read.")
    return tuple(map(net_of, bits))


def _drivers(netlist: Mapping[str, Any], logic: Logic) -> dict[int, Primitive]:
    driven: set[int] = set()
    for net in [net for primitive in logic.primitives for net in primitive.outputs] + [net for net, _ in logic.wires]:
        if net in driven:
            raise NotModelledError(f"Several cells drive {net_name(netlist, net)}.")
        driven.add(net)
    return {net: primitive for primitive in logic.primitives for net in primitive.outputs}


def _follower(netlist: Mapping[str, Any], wires: Mapping[int, int]) -> Callable[[int], int]:
    """A function from a net to the one that it repeats, or to itself."""
    starts = {}
    for net in wires:
        path = [net]
        while (source := wires[path[-1]]) in wires:
            if source in path:
                raise loop_error(netlist, path[path.index(source) :])
            path.append(source)
        starts[net] = source
    return lambda net: starts.get(net, net)


def loop_error(netlist: Mapping[str, Any], nets: list[int]) -> NotModelledError:
    return NotModelledError(f"A combinational loop, such as a latch, runs through {net_name(netlist, *nets)}.")


def _undriven(netlist: Mapping[str, Any], net: int) -> NotModelledError:
    for name, port in netlist["ports"].items():
        if port["direction"] == "input" and net in port["bits"]:
            return NotModelledError(
                f"Synthesis merged the shell's input registers into the core, which now depends on the pin {name}, "
                "so the core's inputs cannot be driven."
            )
    return NotModelledError(f"Nothing that is modelled drives {net_name(netlist, net)}.")
