"""What a simulation finds: its cases, their cycles, and whether time depends on a secret."""

import statistics
from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from pkbench_core.records.base import Record
from pkbench_core.records.failure import StartState

PACKETS = "packets"
"""The bus of a core that has the core interface."""
Span = Literal["key_load", "before", "operation", "after"]


class Cycles(Record):
    min: int
    mean: float
    max: int

    @classmethod
    def of(cls, counts: Sequence[int]) -> "Cycles | None":
        return cls(min=min(counts), mean=statistics.fmean(counts), max=max(counts)) if counts else None


class Bin(Record):
    min: int
    max: int
    count: int


class Activity(Record):
    name: str
    cycles: float = Field(description="Mean for one operation.")
    starts: float = Field(description="Mean for one operation.")


class Leak(Record):
    """Two runs that differ only in secrets, and took different times."""

    group: int = Field(description="The variant's, in secret-vectors.json.")
    original_group: int
    span: Span = Field(
        description="`before` and `after` are waits for the core to take this input and the next packet."
    )
    cycles: int
    original_cycles: int


class SecretComparison(Record):
    inputs: int = Field(description="The random inputs whose secrets were varied.")
    variants: int = Field(description="The distinct, accepted variants that were timed against them.")
    leak: Leak | None = Field(default=None, description="The first that was found.")


class Attempts(Record):
    """Of an operation that repeats until an attempt succeeds, over the measured cases."""

    mean: float
    max: int
    first_cases: int = Field(description="The cases that needed only one.")
    first_cycles: float | None = Field(description="Their mean `cycles`; null if there were none.")


class SkippedCases(Record):
    """Cases of a vector file that a job leaves out."""

    reason: str
    cases: int


class PassingCases(Record):
    """What a core that failed took on the measured cases that it got right. It is no figure, and is never ranked."""

    cases: int
    cycles: Cycles


class ConversionCheck(Record):
    """The Verilog that GHDL made of a design's VHDL, beside GHDL's simulation of that VHDL."""

    passed: bool | None = Field(description="Null if no difference was found, but some of it could not be compared.")
    cycles: int
    note: str = Field(default="", description="What differed, or what was left out.")


class Simulation(Record):
    """The figures are null unless every case passed."""

    workload: Literal["model", "file"] = Field(description="Figures from a file do not compare with others.")
    cases: int
    passed: int
    measured: int = Field(default=0, description="The cases behind the figures: no edge cases or refusals.")
    cycles: Cycles | None = None
    compute_cycles: Cycles | None = Field(
        default=None, description="Also null if the core works while words move, or has ports of its own."
    )
    bus: str = Field(default=PACKETS, description="How the host reached the core: its buses, `ports` or `packets`.")
    write_cycles: float | None = Field(default=None, description="Of the mean `cycles`, for a core with its own ports.")
    wait_cycles: float | None = None
    read_cycles: float | None = None
    passing: PassingCases | None = Field(default=None, description="Null unless some cases were right and some wrong.")
    interval_cycles: float | None = None
    key_load_cycles: int | None = None
    constant_time: bool | None = Field(default=None, description="Also null if there were too few cases to tell.")
    block_bits: int | None = None
    activities: list[Activity] = []
    distribution: list[Bin] = Field(default=[], description="The measured cases by their cycles, in equal bins.")
    start_states: list[StartState] = Field(default=[], description="What the registers held before reset, in each run.")
    zero_start: bool = Field(default=False, description="The core relies on the FPGA's registers starting at zero.")
    median_cycles: float | None = None
    p95_cycles: int | None = Field(default=None, description="The least that 95% of the measured cases keep within.")
    cycles_standard_error: float | None = Field(default=None, description="Of the mean. Null for a single case.")
    attempts: Attempts | None = Field(default=None, description="Null unless the core has an activity `attempt`.")
    secret_independent_time: bool | None = Field(
        default=None, description="Null if the model names no secrets, or too few variants were compared."
    )
    secret_comparison: SecretComparison | None = Field(default=None, description="Null if the model names no secrets.")
    skipped: list[SkippedCases] = Field(
        default=[], description="The vector file's cases that were left out, by reason."
    )

    @model_validator(mode="after")
    def _with_what_equal_cycles_imply(self) -> Self:
        """An earlier release stored only the minimum, the mean and the maximum."""
        if self.median_cycles is None and self.cycles and self.cycles.min == self.cycles.max:
            self.median_cycles, self.p95_cycles = float(self.cycles.min), self.cycles.min
            self.cycles_standard_error = 0.0 if self.measured > 1 else None
        return self

    @model_validator(mode="after")
    def _with_what_a_leak_implies(self) -> Self:
        if self.secret_independent_time is False:
            self.constant_time = False
        return self
