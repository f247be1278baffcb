"""The stimulus of hdl/lib/bench/stir.cpp, which drives any module at random; and the guess at its resets."""

import re

from pkbench_core.bench.host.script import port_lines, text_of
from pkbench_core.records.ports import Ports

_RESET = re.compile(
    r"(?:^|[_.])(?P<before>n_?)?(?:a|s|h|p|sys|async)?(?:rst|reset)(?P<after>_?[nbl]i?)?(?:$|_)", re.IGNORECASE
)


def resets(ports: Ports) -> list[str]:
    """By their names, and with ``!`` before those that seem to be active low."""
    named = ((port.name, _RESET.search(port.name)) for port in ports.of("input") if port.width == 1)
    return [f"!{name}" if found["before"] or found["after"] else name for name, found in named if found]


def stirring(ports: Ports) -> str:
    listed = [*ports.of("input"), *ports.of("output")]
    places = {port.name: index for index, port in enumerate(listed)}
    lines = [text_of(("reset", places[name.removeprefix("!")], not name.startswith("!"))) for name in resets(ports)]
    return "".join([*port_lines(ports, listed), *lines])
