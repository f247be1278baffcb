"""What a step moves: which bits of which field, and how they are cut into words."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pkbench_core.errors import BadRequestError, quote
from pkbench_core.records.interface import Interface, InterfaceError, Keys, Number, Step
from pkbench_core.records.manifest import evaluate
from pkbench_core.vectors.shapes import Bytes, FieldValues, Int, List, Shape, Signature, VariableBytes

_FIELD = re.compile(r"(\w+)((?:\[\d+\])*)")
_MAX_BITS = 2**16

Path = tuple[str | int, ...]
"""A field's name, and indices within it."""


def number(given: Number, parameters: Mapping[str, int], keys: Keys) -> int:
    try:
        value = evaluate(given, parameters)
    except BadRequestError as error:
        raise InterfaceError(keys, error.problems[0].message) from error
    if value < 0:
        raise InterfaceError(keys, f"{quote(given)} is negative")
    return value


@dataclass(frozen=True)
class Leaf:
    """A number, or a string of bytes, which counts as a number whose lowest byte is its first."""

    path: Path
    shape: Int | Bytes | VariableBytes

    @property
    def is_bytes(self) -> bool:
        return not isinstance(self.shape, Int)

    @property
    def varies(self) -> bool:
        return isinstance(self.shape, VariableBytes)

    @property
    def most_bits(self) -> int:
        shape = self.shape
        return shape.bits if isinstance(shape, Int) else 8 * (shape.size if isinstance(shape, Bytes) else shape.limit)

    def of(self, fields: FieldValues | None) -> tuple[int, int]:
        """Its value and its bits. Without fields, it is zero and as long as it can be."""
        if fields is None:
            return 0, self.most_bits
        value: Any = fields
        for key in self.path:
            value = value[key]
        return (value, self.most_bits) if isinstance(value, int) else (int.from_bytes(value, "little"), 8 * len(value))


def leaves(path: Path, shape: Shape) -> Iterator[Leaf]:
    if isinstance(shape, List):
        for index, item in enumerate(shape.items):
            yield from leaves((*path, index), item)
    else:
        yield Leaf(path, shape)


@dataclass(frozen=True)
class Span:
    """Bits of one leaf, and where they lie in a number that is sent."""

    leaf: Leaf
    offset: int
    bits: int
    place: int


@dataclass(frozen=True)
class Run:
    """One number, which begins on a new word."""

    spans: list[Span]
    bits: int

    def value(self, fields: FieldValues | None) -> int:
        return sum((span.leaf.of(fields)[0] >> span.offset) % 2**span.bits << span.place for span in self.spans)


class Cargo:
    """Of a step that writes or reads. It is a part of a field, a field's length, or a constant."""

    def __init__(self, step: Step, keys: Keys, shapes: Mapping[str, Shape], parameters: Mapping[str, int]) -> None:
        self._step, self._keys = step, keys
        given = step.write if step.read is None else step.read
        field = _FIELD.fullmatch(given) if isinstance(given, str) else None
        self.leaves = list(self._leaves(field, shapes)) if field and field[1] in shapes else []
        self.constant = None if self.leaves else self._constant(given or 0, shapes, parameters)
        self._offset, self.bits, self._item_bits = (
            None if each is None else number(each, parameters, keys)
            for each in (step.offset, step.bits, step.item_bits)
        )
        if max(self._item_bits or 0, 0 if self.leaves and not step.length else self.bits or 0) > _MAX_BITS:
            raise InterfaceError(keys, f"an item, a constant or a length may have at most {_MAX_BITS:,} bits")
        if step.length and (len(self.leaves) != 1 or not self.leaves[0].is_bytes):
            raise InterfaceError(keys, "only a field of bytes has a `length`")
        if self._item_bits is not None and any(leaf.most_bits > self._item_bits for leaf in self.leaves):
            raise InterfaceError(keys, f"the items of {given} have more than {self._item_bits} bits")
        whole = sum(self._item_bits or leaf.most_bits for leaf in self.leaves)
        if self.leaves and not step.length and ((self._offset or 0) + (self.bits or 1) > whole or self.bits == 0):
            raise InterfaceError(keys, f"`offset` and `bits` must choose some of the {whole:,} bits of {given}")

    def _leaves(self, field: re.Match[str], shapes: Mapping[str, Shape]) -> Iterator[Leaf]:
        shape, indices = shapes[field[1]], list(map(int, re.findall(r"\d+", field[2])))
        for index in indices:
            if not isinstance(shape, List) or index >= len(shape.items):
                raise InterfaceError(self._keys, f"there is no item {field[0]}")
            shape = shape.items[index]
        return leaves((field[1], *indices), shape)

    def _constant(self, given: Number, shapes: Mapping[str, Shape], parameters: Mapping[str, int]) -> int:
        lack = f"there is no field {quote(given)} to {self._step.verb}; there {'are' if len(shapes) > 1 else 'is'}"
        missing = InterfaceError(self._keys, f"{lack} {', '.join(shapes) or 'none'}")
        if self._step.read is not None:
            raise missing
        try:
            return number(given, parameters, self._keys)
        except InterfaceError as error:
            raise missing from error

    @property
    def length_unit(self) -> int:
        """In bits."""
        return 8 if self._step.length == "bytes" else 1

    def runs(self, fields: FieldValues | None, *, joined: bool) -> list[Run]:
        """Each item of a list is one, unless they are ``joined`` or the step takes them as one number."""
        sized = [(leaf, leaf.of(fields)[1]) for leaf in self.leaves]
        if not joined and (self._item_bits, self._offset, self.bits) == (None, None, None):
            return [Run([Span(leaf, 0, bits, 0)], bits) for leaf, bits in sized]
        total = sum(self._item_bits or bits for _, bits in sized)
        start = self._offset or 0
        end = total if self.bits is None else start + self.bits
        spans, low = [], 0
        for leaf, bits in sized:
            first, beyond = max(start, low), min(end, low + bits)
            if first < beyond:
                spans.append(Span(leaf, first - low, beyond - first, first - start))
            low += self._item_bits or bits
        return [Run(spans, max(0, end - start))]


def cargoes(interface: Interface, signature: Signature, parameters: Mapping[str, int]) -> dict[Keys, Cargo]:
    """By the place of their steps. Every field must be moved by some step."""
    key, inputs, outputs = signature.key.shapes, signature.input.shapes, signature.output.shapes
    found = {}
    for keys, step in interface.walk():
        if step.verb == "write":
            found[keys] = Cargo(step, keys, key if keys[0] == "key_steps" else key | inputs, parameters)
        elif step.verb == "read":
            found[keys] = Cargo(step, keys, outputs if keys[0] == "steps" else {}, parameters)
    for verb, shapes in (("write", key | inputs), ("read", outputs)):
        steps = [(found[keys], step) for keys, step in interface.walk("steps", "key_steps") if step.verb == verb]
        moved = {leaf.path[0] for cargo, step in steps if not step.length for leaf in cargo.leaves}
        for name in (name for name in shapes if name not in moved):
            raise InterfaceError(("steps",), f"no step {verb}s the field {name}")
    lengths: dict[Leaf, Keys] = {}
    for keys, step in interface.walk("steps"):
        for leaf in found[keys].leaves if step.read else ():
            if step.length:
                lengths.setdefault(leaf, keys)
            elif leaf.varies and (leaf not in lengths or _run_together(lengths[leaf], keys)):
                raise InterfaceError(
                    keys, f"the length of {leaf.path[0]} varies, so a step must first read its `length`"
                )
    return found


def _run_together(one: Keys, other: Keys) -> bool:
    """Whether two steps are in different lanes of one ``together``."""
    parting = next(place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return one[parting - 1] == "together"


def _swapped(word: int, width: int) -> int:
    return int.from_bytes(word.to_bytes(width // 8, "little"), "big")


def to_words(value: int, count: int, width: int, step: Step) -> list[int]:
    digits = f"{value:0{count * width}b}"
    words = [int(digits[end - width : end], 2) for end in range(count * width, 0, -width)]
    words = [_swapped(word, width) for word in words] if step.swap_bytes else words
    return words[::-1] if step.order == "high-first" else words


def from_words(words: list[int], width: int, step: Step) -> int:
    words = words[::-1] if step.order == "high-first" else words
    words = [_swapped(word, width) for word in words] if step.swap_bytes else words
    return int("".join(f"{word:0{width}b}" for word in reversed(words)) or "0", 2)
