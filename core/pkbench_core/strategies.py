"""Named choices of the tools' options. Results record only the name, so it must keep its meaning."""

from pydantic import Field

from pkbench_core.schema import Record


class Strategy(Record):
    name: str
    summary: str
    wide_luts: bool = Field(default=True, description="False: -nowidelut on the ECP5, whatever the manifest says.")
    yosys: list[str] = Field(default=[], description="Commands that come before synthesis.")
    nextpnr: list[str] = Field(default=[], description="Options for placing and routing.")


PLAIN = "plain"
"""That of every job whose record names none."""

STRATEGIES = {
    strategy.name: strategy
    for strategy in (
        Strategy(name=PLAIN, summary="The tools' own defaults."),
        Strategy(name="narrow", summary="", wide_luts=False),
        Strategy(name="flow3", summary="", yosys=["scratchpad -copy abc9.script.flow3 abc9.script"]),
        Strategy(name="w30", summary="", nextpnr=["--placer-heap-timingweight", "30"]),
        Strategy(name="w100", summary="", nextpnr=["--placer-heap-timingweight", "100"]),
        Strategy(name="ripup", summary="", nextpnr=["--tmg-ripup"]),
        Strategy(name="static", summary="", nextpnr=["--placer", "static"]),
    )
}
DEFAULT_STRATEGY = PLAIN
