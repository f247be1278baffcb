"""Named choices of the tools' options. Results record only the name, so it must keep its meaning."""

from pydantic import Field

from pkbench_core.records.base import Record


class Strategy(Record):
    name: str
    summary: str
    wide_luts: bool = Field(default=True, description="False: -nowidelut on the ECP5, whatever the manifest says.")
    names_cells: bool = Field(default=True, description="Whether Yosys names each cell after a signal near it.")
    hard_registers: bool = Field(default=False, description="Whether registers move into block RAMs and multipliers.")
    pins_blocks: bool = Field(default=False, description="Whether those blocks get their sites before each route.")
    yosys: list[str] = Field(default=[], description="Commands that come before synthesis.")
    nextpnr: list[str] = Field(default=[], description="Options of each route.")


PLAIN = "plain"
"""That of every job whose record names none."""

STRATEGIES = {
    strategy.name: strategy
    for strategy in (
        Strategy(
            name="registered",
            summary="As narrow, and registers move into the ECP5's block RAMs and multipliers.",
            wide_luts=False,
            hard_registers=True,
        ),
        Strategy(
            name="registered-wide", summary="As registered, with the wide functions of plain.", hard_registers=True
        ),
        Strategy(
            name="registered-static",
            summary="As registered, with the placer of static.",
            wide_luts=False,
            hard_registers=True,
            nextpnr=["--placer", "static"],
        ),
        Strategy(
            name="pinned",
            summary="As registered-static, but the ECP5's block RAMs and multipliers are placed first.",
            wide_luts=False,
            hard_registers=True,
            pins_blocks=True,
            nextpnr=["--placer", "static"],
        ),
        Strategy(name="narrow", summary="Only 4-input LUTs, which suits XOR networks.", wide_luts=False),
        Strategy(name=PLAIN, summary="The tools' own defaults, which join LUTs into functions of up to 7 inputs."),
        Strategy(
            name="quick",
            summary="As narrow, without the passes of Yosys that stall on the largest cores; no area by module.",
            wide_luts=False,
            names_cells=False,
            yosys=["scratchpad -set abc9.nomfs 1", "scratchpad -set abc9.verify 0"],
        ),
        Strategy(
            name="quick-static",
            summary="As quick, with the placer of static, which here shortens wires and ignores timing.",
            wide_luts=False,
            names_cells=False,
            yosys=["scratchpad -set abc9.nomfs 1", "scratchpad -set abc9.verify 0"],
            nextpnr=["--placer", "static", "--no-tmdriv"],
        ),
        Strategy(
            name="static",
            summary="As narrow, with nextpnr's electrostatic placer, for cores on which the router stalls.",
            wide_luts=False,
            nextpnr=["--placer", "static"],
        ),
    )
}
DEFAULT_STRATEGY = next(iter(STRATEGIES))
