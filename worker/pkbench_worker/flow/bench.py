"""Keeps released imports working. The code is in ``pkbench_core.bench.packets``."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pkbench_core.bench import packets as _packets
from pkbench_core.bench.packets import (
    HEADER_FIRMWARE,
    HEADER_KEY,
    MAX_BURST,
    MIN_BURST,
    STATUS_OK,
    STATUS_REFUSED,
    Halt,
    Packet,
    Reply,
    Run,
    read_replies,
    stimulus_line,
)
from pkbench_core.designs import loading
from pkbench_core.designs.design import Design
from pkbench_core.vectors.cases import Group

__all__ = [
    "HEADER_FIRMWARE",
    "HEADER_KEY",
    "MAX_BURST",
    "MIN_BURST",
    "STATUS_OK",
    "STATUS_REFUSED",
    "Halt",
    "Packet",
    "Reply",
    "Run",
    "firmware_body",
    "plan",
    "read_replies",
    "stimulus_line",
    "write_stimulus",
]


def plan(groups: Sequence[Group], design: Design) -> Sequence[Packet]:
    return _packets.plan(groups, design.contract)


def firmware_body(design: Design, image: bytes, chip: int = 0) -> bytes:
    return _packets.firmware_body(design.driver(chip), design.operation.number, image)


def write_stimulus(
    path: Path, packets: Iterable[Packet], groups: Sequence[Group], design: Design, image: bytes = b""
) -> list[int]:
    drivers = loading.drivers(design.scheme.folder, design.contract)
    return _packets.write_stimulus(path, packets, groups, drivers, design.operation.number, image)
