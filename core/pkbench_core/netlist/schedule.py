"""Gathers primitives into units, and orders them so that each follows those that it reads.

The interpreter skips a unit whose inputs have not changed, and moves neighbouring bits of one as a word. So the bits
of an RTL register share a unit, and so does the logic that feeds them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pkbench_core.netlist.circuit import Circuit, loop_error
from pkbench_core.netlist.errors import NotModelledError
from pkbench_core.netlist.names import best_wires
from pkbench_core.netlist.primitives import Chain, Control, FlipFlop, Gate, Lut, Multiplier, Read

_UNIT_FLIP_FLOPS = 64
_UNIT_LUTS = 64
_UNIT_STAGES = 63

GateUnit = list[Lut] | Chain | Multiplier | Read


@dataclass(frozen=True)
class Schedule:
    registers: list[list[FlipFlop]]
    """The flip-flops of each have one control."""
    gates: list[GateUnit]


def schedule(netlist: Mapping[str, Any], circuit: Circuit) -> Schedule:
    registers = _registers(netlist, [p for p in circuit.primitives if isinstance(p, FlipFlop)])
    gates = [p for p in circuit.primitives if not isinstance(p, FlipFlop)]
    writes = [write for memory in circuit.memories for write in memory.writes]
    sinks = [
        *(net for register in registers for net in register[0].control[:3]),
        *(net for write in writes for net in (write.clock, write.enable)),
        *(flip_flop.inputs[0] for register in registers for flip_flop in register),
        *(net for write in writes for net in write.address + write.data),
        *circuit.outputs,
    ]
    try:
        ordered = _order(netlist, _join_chains(gates, sinks), sinks)
    except NotModelledError:  # A sum may feed a later stage of its own chain, which is a loop only once they are one.
        ordered = _order(netlist, gates, sinks)
    return Schedule(registers, list(_units(ordered)))


def _registers(netlist: Mapping[str, Any], flip_flops: Sequence[FlipFlop]) -> list[list[FlipFlop]]:
    wires = best_wires(netlist, {flip_flop.outputs[0] for flip_flop in flip_flops})
    groups: defaultdict[Control, list[FlipFlop]] = defaultdict(list)
    # Those that models made have no name, and are numbered downwards.
    for flip_flop in sorted(flip_flops, key=lambda f: wires.get(f.outputs[0], ("", -f.outputs[0]))):
        groups[flip_flop.control].append(flip_flop)
    return [
        group[start : start + _UNIT_FLIP_FLOPS]
        for group in groups.values()
        for start in range(0, len(group), _UNIT_FLIP_FLOPS)
    ]


def _join_chains(gates: Sequence[Gate], sinks: Iterable[int]) -> list[Gate]:
    """Joins the stages whose carry goes only to the next."""
    readers = Counter(sinks) + Counter(net for gate in gates for net in gate.inputs)
    stages = [gate for gate in gates if isinstance(gate, Chain)]
    inner = {stage.outputs[-1] for stage in stages if readers[stage.outputs[-1]] == 1}
    following = {stage.inputs[0]: stage for stage in stages if stage.inputs[0] in inner}
    joined: list[Gate] = [gate for gate in gates if not isinstance(gate, Chain)]
    for chain in (stage for stage in stages if stage.inputs[0] not in inner):
        while stage := following.get(chain.outputs[-1]):
            if len(chain.tables) == _UNIT_STAGES:
                joined.append(chain)
                chain = stage
            else:
                inputs, outputs = chain.inputs + stage.inputs[1:], chain.outputs[:-1] + stage.outputs
                chain = Chain(inputs, outputs, chain.tables + stage.tables)
        joined.append(chain)
    return joined


def _order(netlist: Mapping[str, Any], gates: Iterable[Gate], sinks: Iterable[int]) -> list[Gate]:
    """Depth first, without recursion: a carry may ripple through thousands of gates."""
    unplaced = {net: gate for gate in gates for net in gate.outputs}
    ordered = []
    path: dict[Gate, int] = {}  # with the net by which each was reached
    stack = [iter(sinks)]
    while stack:
        for net in stack[-1]:
            if (gate := unplaced.get(net)) is None:
                continue
            if gate in path:
                raise loop_error(netlist, [net, *list(path.values())[list(path).index(gate) + 1 :]])
            path[gate] = net
            stack.append(_by_pin(gate) if isinstance(gate, Chain) else iter(gate.inputs))
            break
        else:
            stack.pop()
            if path:
                gate, _ = path.popitem()
                ordered.append(gate)
                for net in gate.outputs:
                    del unplaced[net]
    return ordered


def _by_pin(chain: Chain) -> Iterator[int]:
    """So that the LUTs which make one operand are neighbours."""
    yield chain.inputs[0]
    for operand in chain.operands:
        yield from operand


def _units(ordered: Iterable[Gate]) -> Iterator[GateUnit]:
    luts: list[Lut] = []
    for gate in ordered:
        if isinstance(gate, Lut):
            luts.append(gate)
        if len(luts) == _UNIT_LUTS or (not isinstance(gate, Lut) and any(t.outputs[0] in gate.inputs for t in luts)):
            yield _by_level(luts)
            luts = []
        if not isinstance(gate, Lut):
            yield gate
    if luts:
        yield _by_level(luts)


def _by_level(luts: Sequence[Lut]) -> list[Lut]:
    """Neighbours that do not depend on each other overlap in the processor."""
    levels: dict[int, int] = {}
    for lut in luts:
        levels[lut.outputs[0]] = 1 + max(levels.get(net, 0) for net in lut.inputs)
    return sorted(luts, key=lambda lut: levels[lut.outputs[0]])
