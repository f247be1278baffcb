"""What Verilator and Yosys are given of a design, and how they are told to read it."""

from dataclasses import dataclass, replace

from pkbench_core.paths import HDL
from pkbench_core.records.ports import Ports
from pkbench_core.rtl.files import NOT_COMPILED, SourceFile, contents
from pkbench_core.rtl.gathering import compiled
from pkbench_core.rtl.references import reads_files

SUPPORT = HDL / "lib/support"
"""What other people's designs need, and ours do not."""
CONSTANT_STEPS = "--max-constexpr-steps 1000000000"
"""An option of slang's, for large tables."""
# A parameter that does not exist would otherwise leave the figures of the default.
_FOR_SYNTHESIS = ("--ignore-timing", "--ignore-assertions", "-Werror=undefined-param-override")


@dataclass(frozen=True)
class Converted:
    """A VHDL entity with one set of generics, which GHDL has turned into Verilog."""

    entity: str
    key: str
    standard: str
    generics: tuple[str, ...]
    """GHDL's options."""
    inputs: dict[str, int]
    outputs: dict[str, int]
    """The width of each port, as the Verilog has them."""
    foreign: tuple[str, ...]
    """The Verilog modules and the primitives within it."""


@dataclass(frozen=True)
class Reading:
    files: tuple[SourceFile, ...]
    lenient: bool = False
    """The bundled cores are held to the standard. Others may have what the usual commercial tools accept."""
    ports: Ports | None = None
    """Those of a top that lacks the core interface."""
    conversions: tuple[Converted, ...] = ()

    def plus(self, *files: SourceFile) -> "Reading":
        return replace(self, files=(*self.files, *files))

    @property
    def sources(self) -> dict[str, bytes]:
        return contents(self.files)

    @property
    def data(self) -> dict[str, bytes]:
        """What its simulator reads while it runs."""
        return contents(file for file in self.files if file.type == "data")

    @property
    def reads_files(self) -> bool:
        return self.lenient and any(map(reads_files, self.files))

    @property
    def arguments(self) -> list[str]:
        if not self.lenient:
            return compiled(self.sources)
        # The design's own includes have been settled, from the top of the folder.
        return ["-I.", "-Ilib", *(file.name for file in self.files if file.type not in NOT_COMPILED)]

    @property
    def slang_options(self) -> list[str]:
        """As in Verilator, macros last from one file into the next."""
        options = "--single-unit --compat vcs --timescale 1ns/1ps --disable-local-includes -Wno-duplicate-definition"
        return options.split() if self.lenient else []

    def yosys_command(self, top: str, *options: str) -> str:
        lenience = [*self.slang_options, *_FOR_SYNTHESIS] if self.lenient else []
        limits = ["--unroll-limit 10000000", CONSTANT_STEPS]
        command = " ".join(["read_slang -j 1", *limits, *lenience, *options, "--top", top, *self.arguments])
        return f"{command}; delete t:$print t:$check" if self.lenient else command  # Only a simulator can print.
