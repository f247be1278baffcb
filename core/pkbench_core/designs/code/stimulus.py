"""Turns cases into packets and replies into fields, through a design's driver."""

import functools
import struct
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pkbench_core.bench.expectations import Expectation, ExpectedCase, Shown
from pkbench_core.bench.host.moves import Values
from pkbench_core.bench.host.outputs import read_outputs
from pkbench_core.bench.host.script import Script
from pkbench_core.bench.packets import (
    HEADER_FIRMWARE,
    HEADER_KEY,
    STATUS_OK,
    STATUS_REFUSED,
    Packet,
    Reply,
    Run,
    stimulus_line,
)
from pkbench_core.designs.plugin import Driver
from pkbench_core.fingerprints.digest import digest_of
from pkbench_core.vectors.cases import REFUSED, Case, Group
from pkbench_core.vectors.contract import Contract
from pkbench_core.vectors.shapes import word_bytes


def firmware_body(driver: Driver, operation: int, image: bytes) -> bytes:
    """``image`` is the CPU's memory, or empty."""
    size = word_bytes(8 * len(image))
    framed = struct.pack(f"<I{size}s", size // 4, image) if image else b""
    return framed + driver.pack_firmware(operation)


def write_stimulus(
    path: Path,
    packets: Iterable[Packet],
    groups: Sequence[Group],
    drivers: Sequence[Driver],
    contract: Contract,
    image: bytes,
) -> list[int]:
    """Returns the length of each packet, in words."""
    if script := Script.of(contract):
        return _write_steps(path, packets, groups, script)
    operation = contract.number
    firmware = functools.cache(lambda chip: firmware_body(drivers[chip], operation, image))
    lengths = []
    with path.open("w") as file:
        for packet in packets:
            group, driver = groups[packet.group], drivers[packet.chip]
            if packet.firmware:
                header, body = HEADER_FIRMWARE, firmware(packet.chip)
            elif packet.index is None:
                header, body = HEADER_KEY, driver.pack_key(group.key)
            else:
                header, body = operation, driver.pack_input(group.cases[packet.index].input)
            words = [header, *struct.unpack(f"<{len(body) // 4}I", body)]
            stalls, pauses = packet.run is Run.STALLED, packet.run is Run.PAUSED
            file.write(stimulus_line(words, wait=packet.wait, stalls=stalls, pauses=pauses))
            lengths.append(len(words))
    return lengths


def _write_steps(path: Path, packets: Iterable[Packet], groups: Sequence[Group], script: Script) -> list[int]:
    """Such a core has no packets of words."""
    lengths = []
    with path.open("w") as file:
        file.write(script.header)
        for packet in packets:
            group = groups[packet.group]
            case = None if packet.index is None else group.cases[packet.index]
            values = Values(group.key | (case.input if case else {}), case.expect if case else None, packet.poll_delay)
            file.write(script.line(values, is_key=case is None, wait=packet.wait, stalls=packet.run is Run.STALLED))
            lengths.append(0)
    return lengths


def expected_case(case: Case, key: str, driver: Driver) -> ExpectedCase:
    """``key`` stands for its group's."""
    inputs = driver.signature.input.show(case.input)
    output = REFUSED if case.expect is None else driver.output.show(driver.share(case.expect))
    identity = digest_of([key, inputs])[:16]
    return ExpectedCase(name=case.name, measured=case.measured, identity=identity, input=inputs, output=output)


def expectations(
    packets: Iterable[Packet], lengths: Iterable[int], groups: Sequence[Group], drivers: Sequence[Driver]
) -> Iterator[Expectation]:
    keys = [digest_of(drivers[0].signature.key.show(group.key)) for group in groups]
    for packet, words in zip(packets, lengths, strict=True):
        case = None if packet.index is None else groups[packet.group].cases[packet.index]
        expected = None if case is None else expected_case(case, keys[packet.group], drivers[packet.chip])
        yield Expectation(packet=packet, words=words, case=expected)


def show_reply(reply: Reply, driver: Driver, script: Script | None = None) -> Shown:
    output = driver.output
    if reply.status == STATUS_REFUSED:
        return REFUSED
    if reply.status != STATUS_OK:
        return f"the unknown status word {reply.status:#x}"
    if script:
        fields = read_outputs(script, reply.body)
        return fields if isinstance(fields, str) else output.show(fields)
    if len(reply.body) != (size := output.size_in(reply.body)):
        return f"{reply.words - 1} words of output in place of {size // 4}"
    return output.show(driver.unpack_output(reply.body))
