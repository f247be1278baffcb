"""Keeps released imports working. The code is in ``pkbench_core.bench.packets``."""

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
    firmware_body,
    plan,
    read_replies,
    stimulus_line,
    write_stimulus,
)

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
