"""What a user is told of RTL that cannot be measured, in either language."""

from collections.abc import Iterable, Sequence

from pkbench_core.records.stage_errors import StageFailedError
from pkbench_worker.flow.reading.elaboration import Definition
from pkbench_worker.flow.steps.tool_errors import bounded

LATCH = "is a latch, which the FPGA lacks and the router cannot time. Assign it in every branch, or clock it"
_SHOWN = 8


def _opening(definition: Definition) -> str:
    return f"{definition['file']}:{definition['line']}: the {definition['kind']} {definition['name']}"


def no_body(stub: Definition) -> StageFailedError:
    return StageFailedError(
        "tool_error",
        f"{_opening(stub)} has outputs, and no body that synthesis reads, so the figures would leave it out."
        " Give its RTL in place of the stub, with no `blackbox`, `celldefine`, `translate_off` or `ifdef` to hide it.",
    )


def placed(place: str | None, text: str) -> str:
    return f"{place}: {text}" if place else text


def of_all(faults: Iterable[str]) -> StageFailedError:
    return StageFailedError("tool_error", "\n".join(bounded(list(dict.fromkeys(faults)))))


def latch(placed_name: str) -> StageFailedError:
    return of_all([f"{placed_name} {LATCH}."])


def several_drivers(place: str | None, signal: str, drivers: Sequence[str]) -> str:
    where = f", at {' and '.join(drivers[:_SHOWN])}" if len(drivers) > 1 else ""
    return placed(place, f"{signal} has several drivers{where}. Give it one assignment, process or instance.")


def loop(place: str | None, signals: Sequence[str]) -> str:
    through = f" through {', '.join(signals[:_SHOWN])}" if signals else ""
    return placed(place, f"There is a loop of logic{through}, which the router cannot time. Put a register in it.")


def rivalry(rivals: Sequence[Definition]) -> StageFailedError:
    places = list(dict.fromkeys(f"{each['file']} (line {each['line']})" for each in rivals))
    more = f" and {len(places) - _SHOWN} more" if len(places) > _SHOWN else ""
    return StageFailedError(
        "tool_error",
        f"{_opening(rivals[0])} has different definitions, in {', '.join(places[:_SHOWN])}{more}."
        " List only the one that is meant, or rename the others.",
    )
