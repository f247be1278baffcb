"""Writes the program that the interpreter runs. hdl/lib/replay/program.h has its format."""

import struct
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pkbench_core.netlist.cell import CellModel
from pkbench_core.netlist.circuit import Circuit, lower
from pkbench_core.netlist.primitives import ONE, ZERO, Chain, FlipFlop, Lut, Multiplier, Read
from pkbench_core.netlist.schedule import GateUnit, Schedule, schedule

_MAGIC = b"pkprog02"
_UNIT_BITS = 64
_CONSTANTS, _CLOCK, _INPUTS = range(3)
_LUTS, _CHAIN, _MULTIPLIER, _READ = range(4)


def write_program(netlist: Mapping[str, Any], models: Mapping[str, CellModel], path: Path) -> None:
    """``netlist`` is the module ``shell`` of Yosys's JSON. Raises NotModelledError."""
    circuit = lower(netlist, models)
    words = _Encoder(circuit, schedule(netlist, circuit)).encode()
    body = _MAGIC + struct.pack(f"<{len(words)}I", *words)
    path.write_bytes(body + struct.pack("<I", zlib.crc32(body)))


class _Encoder:
    def __init__(self, circuit: Circuit, units: Schedule) -> None:
        self._circuit = circuit
        self._units = units
        self._words: list[int] = []
        self._memories = {memory: number for number, memory in enumerate(circuit.memories)}
        self._signals = {ZERO: _CONSTANTS * _UNIT_BITS, ONE: _CONSTANTS * _UNIT_BITS + 1}
        self._input_bits = max(circuit.inputs.values(), default=-1) + 1
        for number, unit in enumerate((*units.registers, *units.gates), _INPUTS + -(-self._input_bits // _UNIT_BITS)):
            outputs = [part.outputs[0] for part in unit] if isinstance(unit, list) else unit.outputs
            self._signals.update((net, number * _UNIT_BITS + bit) for bit, net in enumerate(outputs))
        self._signals.update((net, _INPUTS * _UNIT_BITS + bit) for net, bit in circuit.inputs.items())
        self._signals[circuit.clock] = _CLOCK * _UNIT_BITS

    def encode(self) -> list[int]:
        circuit, units = self._circuit, self._units
        self._words += (self._input_bits, len(circuit.memories), len(units.registers), len(units.gates))
        for memory in circuit.memories:
            count = memory.bits // 32
            self._words += (count // 2, *struct.unpack(f"<{count}I", memory.initial.to_bytes(4 * count, "little")))
            self._words.append(len(memory.writes))
            for write in memory.writes:
                self._nets((write.clock, write.enable))
                self._bus(write.address)
                self._bus(write.data)
                self._wide(write.mask)
        for register in units.registers:
            self._register(register)
        for gate in units.gates:
            self._gate(gate)
        starts = range(0, len(circuit.outputs), _UNIT_BITS)
        self._words.append(len(starts))
        for start in starts:
            self._bus(circuit.outputs[start : start + _UNIT_BITS])
        self._bus(circuit.collisions)
        return self._words

    def _register(self, flip_flops: Sequence[FlipFlop]) -> None:
        control = flip_flops[0].control
        self._nets(control[:3])
        self._words.append(control.asynchronous)
        self._bus([flip_flop.inputs[0] for flip_flop in flip_flops])
        self._bits(flip_flop.reset_value for flip_flop in flip_flops)
        self._bits(flip_flop.initial for flip_flop in flip_flops)

    def _gate(self, gate: GateUnit) -> None:
        match gate:
            case list():
                self._words += (_LUTS, len(gate))
                for lut in gate:
                    self._lut(lut)
            case Chain():
                self._words += (_CHAIN, len(gate.outputs))
                self._nets(gate.inputs[:1])
                for operand in gate.operands:
                    self._bus(operand)
                self._words += (generate << 16 | propagate for propagate, generate in gate.tables)
            case Multiplier():
                self._words += (_MULTIPLIER, len(gate.outputs))
                width = len(gate.inputs) // 2
                for factor, signed in zip((gate.inputs[:width], gate.inputs[width:]), gate.signed, strict=True):
                    self._bus(factor)
                    self._words.append(signed)
            case Read():
                self._words += (_READ, len(gate.outputs), self._memories[gate.memory])
                self._bus(gate.inputs)

    def _lut(self, lut: Lut) -> None:
        self._nets(lut.inputs + (ZERO,) * (4 - len(lut.inputs)))
        self._words.append(lut.table)

    def _nets(self, nets: Iterable[int]) -> None:
        self._words += map(self._signals.__getitem__, nets)

    def _bus(self, nets: Sequence[int]) -> None:
        self._words.append(len(nets))
        self._nets(nets)

    def _bits(self, bits: Iterable[int]) -> None:
        self._wide(sum(bit << place for place, bit in enumerate(bits)))

    def _wide(self, value: int) -> None:
        self._words += (value & 0xFFFFFFFF, value >> 32)
