"""Yosys refuses a latch or a flip-flop that the device lacks by a name that it made up. This finds the signal."""

import contextlib
import json
import re
from collections.abc import Iterator

from pkbench_core.designs.design import Design
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.targets.devices import Device
from pkbench_worker.flow.reading import refusals
from pkbench_worker.flow.reading.places import declaration, owner
from pkbench_worker.flow.reading.signals import MARK_HELD, Bit, Cell, Signals, ask_yosys, source_of
from pkbench_worker.flow.reading.sources import in_its_shell
from pkbench_worker.flow.steps.runner import Runner

_REFUSED = re.compile(r"'check -assert'|cannot be legalized")
_OTHER_START = "initial value"
"""In Yosys's message. Only some devices lack such flip-flops."""
_LATCH_CELL = re.compile(rb'"LD[CP]E"')
"""Of AMD's devices, on which Yosys imitates an asynchronous load with latches that no figure counts."""
_LACKS = {
    "$adff": "starts at one value and is reset asynchronously to another, but a flip-flop of {} has one value for"
    " both. Make the two the same, or the reset synchronous",
    "$aldff": "is loaded asynchronously with a value that is not a constant, but a flip-flop of {} can only be set or"
    " cleared so. Reset it to a constant, or load it on the clock's edge",
}


@contextlib.contextmanager
def explaining_storage(runner: Runner, design: Design, device: Device, target: str | None = None) -> Iterator[None]:
    """Around a synthesis, for ``target`` if that is not the device itself."""
    try:
        yield
    except StageFailedError as error:
        message = error.failure.message
        starts = _OTHER_START in message
        if _REFUSED.search(message) and (found := odd_storage(runner, design, device, target, other_starts=starts)):
            raise refusals.of_all(found) from error
        raise
    cells = runner.outcome.artifacts.get("cells.json")
    has_latches = cells and _LATCH_CELL.search(runner.read(cells))
    if has_latches and (found := odd_storage(runner, design, device, other_starts=False)):
        raise refusals.of_all(found)


def odd_storage(
    runner: Runner, design: Design, device: Device, target: str | None = None, *, other_starts: bool = True
) -> list[str]:
    """What the device may lack, each as a refusal. Only synthesis can tell whether it is needed."""
    script = [*MARK_HELD, "opt", "json -o storage.json t:$*dlatch* t:$a*dff* w:*"]
    (made,) = ask_yosys(runner, in_its_shell(runner, design, device), "storage", script, "storage.json")
    signals = Signals(json.loads(runner.read(made)))
    starts = {
        bit: value
        for net in signals.nets.values()
        for bit, value in zip(net["bits"], reversed(net["attributes"].get("init", "")), strict=False)
    }
    found = {}
    for cell in signals.cells:
        kind, bits = cell["type"], cell["connections"]["Q"]
        if kind.startswith("$adff"):
            bits = _reset_otherwise(cell, starts) if other_starts else []
        lack = refusals.LATCH if "dlatch" in kind else _LACKS[kind.removesuffix("e")].format(target or device.name)
        for signal in {signals.name_of(bit) or "A signal" for bit in bits}:
            found[signal] = source_of(cell), lack
    return [
        refusals.placed(place or declaration(design, *owner(design, signal)), f"{signal} {lack}.")
        for signal, (place, lack) in sorted(found.items())
    ]


def _reset_otherwise(cell: Cell, starts: dict[Bit, str]) -> list[Bit]:
    resets = zip(cell["connections"]["Q"], reversed(cell["parameters"]["ARST_VALUE"]), strict=True)
    return [bit for bit, value in resets if {value, starts.get(bit)} == {"0", "1"}]
