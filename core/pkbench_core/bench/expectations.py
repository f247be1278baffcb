"""What each reply should be, and what it was, as text. A driver makes both; the judge then needs no design's code."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel, JsonValue

from pkbench_core.bench.packets import STATUS_OK, STATUS_REFUSED, Packet, Reply
from pkbench_core.designs.plugin import Driver
from pkbench_core.fingerprints.digest import digest_of
from pkbench_core.vectors.cases import REFUSED, Case, Group

Shown = dict[str, JsonValue] | str
"""An output's fields; or in words, what came in their place."""


class ExpectedCase(BaseModel):
    name: str
    measured: bool
    identity: str
    """Equal for cases with the same key and input."""
    input: dict[str, JsonValue]
    output: Shown
    """This chip's share."""

    @property
    def accepted(self) -> bool:
        return self.output != REFUSED


class Expectation(BaseModel):
    packet: Packet
    words: int
    """The packet's."""
    case: ExpectedCase | None
    """None for a key or firmware."""

    def describe(self, chips: int) -> str:
        packet = self.packet
        how = packet.run.value + (f", on chip {packet.chip}" if chips > 1 else "")
        if packet.firmware:
            return f"The firmware, sent {how}"
        if self.case is None:
            return f"The key of group {packet.group}, sent {how}"
        return f'Case "{self.case.name}" (group {packet.group}, index {packet.index}), run {how}'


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


def read_expectations(path: Path) -> Iterator[Expectation]:
    with path.open("rb") as lines:
        yield from map(Expectation.model_validate_json, lines)


def show_reply(reply: Reply, driver: Driver) -> Shown:
    output = driver.output
    if reply.status == STATUS_REFUSED:
        return REFUSED
    if reply.status != STATUS_OK:
        return f"the unknown status word {reply.status:#x}"
    if len(reply.body) != (size := output.size_in(reply.body)):
        return f"{reply.words - 1} words of output in place of {size // 4}"
    return output.show(driver.unpack_output(reply.body))
