"""What Yosys makes of a design's text, before any synthesis, and the user's names for what is in that."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from pkbench_core.files.artifacts import Artifact
from pkbench_core.rtl.reading import Reading
from pkbench_core.rtl.wrapper import CORE
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step

MARK_HELD = [f"setattr -set near {9 - n} t:$*dff* t:$*dlatch* %u %co{n}:+[Q]:+$buf[A,Y] w:* %i" for n in (5, 3, 1)]
"""Commands that tell a register's own signal from those that only carry its value."""

Bit = int | str
"""A net's number, or a constant."""
Cell = Mapping[str, Any]

_OF_GHDL = re.compile(r"(.*\.)?(n\d+(_\w+)?|wrap_\w+)")


def ask_yosys(runner: Runner, reading: Reading, name: str, commands: list[str], *products: str) -> list[Artifact]:
    """The files that these commands write. ``reading`` is in its shell."""
    script = "".join(f"{line}\n" for line in (reading.yosys_command("shell"), *commands))
    files = reading.sources | {f"{name}.ys": script.encode()}
    step = Step(name, "synthesize", ("yosys",), files, (["yosys", "-s", f"{name}.ys"],), dict.fromkeys(products))
    made = runner.run(step, record=False).products
    return [made[product] for product in products]


def source_of(cell: Cell) -> str | None:
    place = re.match(r"[^:|]+:\d+", cell["attributes"].get("src", ""))
    return place and place[0]


class Signals:
    """Of the shell, in Yosys's JSON."""

    def __init__(self, design: Mapping[str, Any]) -> None:
        shell = design["modules"].get("shell", {})
        self.cells: list[Cell] = list(shell.get("cells", {}).values())
        self.nets: Mapping[str, Any] = shell.get("netnames", {})
        self.ports: Mapping[str, Any] = shell.get("ports", {})

    @cached_property
    def _names(self) -> dict[Bit, str]:
        def rank(name: str) -> tuple[bool, int, int]:
            return not _OF_GHDL.fullmatch(name), int(self.nets[name]["attributes"].get("near", "0"), 2), name.count(".")

        own = sorted((name for name in self.nets if name.startswith(CORE)), key=rank)
        return {bit: name.removeprefix(CORE) for name in own for bit in self.nets[name]["bits"]}

    def name_of(self, bit: Bit) -> str | None:
        """With its path within the top."""
        return self._names.get(bit)
