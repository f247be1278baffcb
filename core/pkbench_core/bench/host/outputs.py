"""Puts the words that the host has read together into an output's fields."""

import io
import itertools
import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pkbench_core.bench.host.cargo import Leaf, Path, from_words
from pkbench_core.bench.host.moves import Move
from pkbench_core.bench.host.script import Script
from pkbench_core.records.interface import Keys
from pkbench_core.vectors.shapes import FieldValues, List, Shape, word_bytes


def read_outputs(script: Script, body: bytes) -> FieldValues | str:
    """Or in words, why they make none. A bit that no step reads is zero."""
    read, shapes = dict(_readings(list(script.moves.values()), body)), script.contract.signature.output.shapes
    lengths: dict[Path, int] = {}
    values: dict[Path, int] = {}
    for move in script.moves.values():
        step, cargo, width, words = move.step, move.cargo, move.pin.port.width, read.get(move.keys, [])
        if not (step.read and cargo):
            continue
        if step.length:
            length = from_words(words, width, step) % (1 << (cargo.bits or width * len(words)))
            leaf, bits = cargo.leaves[0], length * cargo.length_unit
            if bits % 8 or bits > leaf.most_bits or (bits != leaf.most_bits and not leaf.varies):
                return f"a length of {length:,} {step.length} for {leaf.path[0]}"
            lengths[leaf.path] = bits // 8
            continue
        runs = cargo.runs(_fields(shapes, {}, lengths), joined=not move.bus or bool(move.mask))
        counts = [1 if move.mask else move.words_for(run.bits) for run in runs]
        if sum(counts) != len(words):
            return f"another length for {step.read}"
        left = iter(words)
        for run, count in zip(runs, counts, strict=True):
            whole = from_words(list(itertools.islice(left, count)), width, step)
            for span in run.spans:
                ones = (1 << span.bits) - 1
                kept = values.get(span.leaf.path, 0) & ~(ones << span.offset)
                values[span.leaf.path] = kept | (whole >> span.place & ones) << span.offset
    return _fields(shapes, values, lengths)


def _readings(moves: Sequence[Move], body: bytes) -> Iterator[tuple[Keys, list[int]]]:
    """The body has, for each step that reads, its number, the count of its words, and those."""
    stream = io.BytesIO(body)
    while head := stream.read(8):
        index, count = struct.unpack("<2I", head)
        move = moves[index]
        size, mask = word_bytes(move.pin.port.width), move.mask or move.pin.ones
        words = (move.pin.level(int.from_bytes(stream.read(size), "little")) for _ in range(count))
        yield move.keys, [(word & mask) // (mask & -mask) for word in words]


def _fields(shapes: Mapping[str, Shape], values: Mapping[Path, int], lengths: Mapping[Path, int]) -> FieldValues:
    def value(path: Path, shape: Shape) -> Any:
        if isinstance(shape, List):
            return [value((*path, index), item) for index, item in enumerate(shape.items)]
        leaf, found = Leaf(path, shape), values.get(path, 0)
        return found.to_bytes(lengths.get(path, leaf.most_bits // 8), "little") if leaf.is_bytes else found

    return {name: value((name,), shape) for name, shape in shapes.items()}
