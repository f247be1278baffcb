"""Yosys's own cell for a memory, $mem_v2, which a stand-in's netlist keeps. Each of its ports is one word wide."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pkbench_core.netlist.cell import Cell
from pkbench_core.netlist.collisions import disturbed, equal
from pkbench_core.netlist.logic import MUX, Logic
from pkbench_core.netlist.primitives import ZERO, Control, Memory, Nets, Write

_WIDEST = 64
"""Of the columns into which it is cut."""


@dataclass(frozen=True)
class _Shape:
    width: int
    words: int
    address_bits: int
    readers: int
    writers: int


@dataclass(frozen=True)
class _Writer:
    clock: int
    enables: Nets
    address: Nets
    data: Nets
    beats: Sequence[bool]
    """For each write port, whether this one's word is stored where the two meet."""


@dataclass(frozen=True)
class _Reader:
    control: Control | None
    """None if it has no register."""
    address: Nets
    outputs: Nets
    initial: int
    reset_value: int
    sees: Sequence[bool]
    """For each write port, whether it gets the word that is being written."""
    undefined: Sequence[bool]


def memory(cell: Cell, logic: Logic) -> None:
    cell.ignore("MEMID")
    shape = _Shape(*(cell.number(name, 32) for name in ("WIDTH", "SIZE", "ABITS", "RD_PORTS", "WR_PORTS")))
    for name in ("OFFSET", "RD_WIDE_CONTINUATION", "WR_WIDE_CONTINUATION"):
        cell.number(name, 0)
    contents = f"{cell.number('INIT', shape.width * shape.words):0{shape.width * shape.words}b}"[::-1]
    words = [contents[start : start + shape.width] for start in range(0, len(contents), shape.width)]
    writers, readers = _writers(cell, logic, shape), _readers(cell, logic, shape)
    for low in range(0, shape.width, _WIDEST):
        _column(logic, words, slice(low, low + _WIDEST), writers, readers)


def _flags(cell: Cell, parameter: str, count: int) -> list[bool]:
    value = cell.number(parameter, max(1, count))
    return [bool(value >> index & 1) for index in range(count)]


def _of(port: int, width: int) -> slice:
    return slice(port * width, (port + 1) * width)


def _clocks(cell: Cell, logic: Logic, side: str, count: int) -> list[int | None]:
    clocked, rising = (_flags(cell, f"{side}_CLK_{name}", count) for name in ("ENABLE", "POLARITY"))
    pins = enumerate(cell.inputs(f"{side}_CLK", count, ZERO))
    return [logic.invert(pin, not rising[port]) if clocked[port] else None for port, pin in pins]


def _writers(cell: Cell, logic: Logic, shape: _Shape) -> list[_Writer]:
    count, writers = shape.writers, []
    enables, data = (cell.inputs(name, count * shape.width, ZERO) for name in ("WR_EN", "WR_DATA"))
    addresses, beats = (
        cell.inputs("WR_ADDR", count * shape.address_bits, ZERO),
        _flags(cell, "WR_PRIORITY_MASK", count**2),
    )
    for port, clock in enumerate(_clocks(cell, logic, "WR", count)):
        if clock is None:
            raise cell.refuse("a write that has no clock")
        word, address = _of(port, shape.width), addresses[_of(port, shape.address_bits)]
        writers.append(_Writer(clock, enables[word], address, data[word], beats[_of(port, count)]))
    return writers


def _readers(cell: Cell, logic: Logic, shape: _Shape) -> list[_Reader]:
    count, width, readers = shape.readers, shape.width, []
    enables, resets, clears = (cell.inputs(f"RD_{name}", count, ZERO) for name in ("EN", "SRST", "ARST"))
    addresses, outputs = (
        cell.inputs("RD_ADDR", count * shape.address_bits, ZERO),
        cell.outputs("RD_DATA", count * width),
    )
    initial, on_reset, on_clear = (cell.number(f"RD_{name}_VALUE", count * width) for name in ("INIT", "SRST", "ARST"))
    sees, undefined = (
        _flags(cell, f"RD_{name}_MASK", count * shape.writers) for name in ("TRANSPARENCY", "COLLISION_X")
    )
    gated = _flags(cell, "RD_CE_OVER_SRST", count)
    for port, clock in enumerate(_clocks(cell, logic, "RD", count)):
        is_cleared = clears[port] != ZERO
        if is_cleared and resets[port] != ZERO:
            raise cell.refuse("two resets of one read port")
        reset = logic.all_of(resets[port], enables[port]) if gated[port] else resets[port]
        control = (
            None if clock is None else Control(clock, enables[port], logic.any_of(reset, clears[port]), is_cleared)
        )
        readers.append(
            _Reader(
                control=control,
                address=addresses[_of(port, shape.address_bits)],
                outputs=outputs[_of(port, width)],
                initial=initial >> port * width,
                reset_value=(on_clear if is_cleared else on_reset) >> port * width,
                sees=sees[_of(port, shape.writers)],
                undefined=undefined[_of(port, shape.writers)],
            )
        )
    return readers


def _column(
    logic: Logic, words: Sequence[str], bits: slice, writers: Sequence[_Writer], readers: Sequence[_Reader]
) -> None:
    """``words`` are the initial ones, each from its lowest bit."""
    places = range(len(words[0][bits]))
    low, high = places[-1].bit_length(), (len(words) - 1).bit_length()
    initial = "".join(word[bits].ljust(1 << low, "0") for word in words)
    column = Memory(max(_WIDEST, 1 << low + high), int(initial[::-1], 2))

    def first_bit(address: Nets) -> Nets:
        return (ZERO,) * low + address[:high]

    writes: list[list[Write]] = []
    for writer in writers:
        rivals = (
            write for earlier, beaten in zip(writes, writer.beats, strict=False) if not beaten for write in earlier
        )
        address, within = first_bit(writer.address), logic.invert(logic.any_of(*writer.address[high:]))
        data = disturbed(logic, writer.data[bits], writer.clock, address, places, rivals)
        masks: dict[int, int] = {}
        for place, enable in enumerate(writer.enables[bits]):
            masks[enable] = masks.get(enable, 0) | 1 << place
        writes.append(
            [Write(writer.clock, logic.all_of(on, within), address, data, mask) for on, mask in masks.items()]
        )
        column.writes += writes[-1]

    for reader in readers:
        address = first_bit(reader.address)
        word = logic.read(column, address, places)
        if not (control := reader.control):
            logic.connect(reader.outputs[bits], word)
            continue
        for own, sees, undefined in zip(writes, reader.sees, reader.undefined, strict=True):
            if undefined:
                meeting = (replace(write, enable=logic.all_of(write.enable, control.enable)) for write in own)
                word = disturbed(logic, word, control.clock, address, places, meeting)
            elif sees:
                word = _overwritten(logic, word, address, own)
        for bit, (d, q) in enumerate(zip(word, reader.outputs[bits], strict=True), bits.start):
            logic.flip_flop(control, d, q, reset_value=reader.reset_value >> bit & 1, initial=reader.initial >> bit & 1)


def _overwritten(logic: Logic, word: Nets, address: Nets, writes: Sequence[Write]) -> Nets:
    for write in writes:
        hit = logic.all_of(write.enable, equal(logic, address, write.address))
        pairs = enumerate(zip(word, write.data, strict=True))
        word = tuple(logic.lut(MUX, old, new, hit) if write.mask >> place & 1 else old for place, (old, new) in pairs)
    return word
