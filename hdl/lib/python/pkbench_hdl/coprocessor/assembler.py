"""The second level of microcode. A routine is written in order, core by core; the scheduler overlaps it."""

import enum
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pkbench_hdl.schedule import Task, schedule

R0 = "0"
"""The register that is always zero. Any other name is a register too, and each core has its own."""

_RESULT_LATENCY = 3
_SHARED_BITS = 12


class Opcode(enum.IntEnum):
    NOP = 0
    LD = 1
    ST = 2
    MAC = 3
    ADD = 4
    SUB = 5
    SEL = 6


class Base(enum.IntEnum):
    """What an address counts from: an operand of the call, or the start of the memory."""

    B = 0
    A = 1
    D = 2
    ZERO = 3


class Address(NamedTuple):
    base: Base
    offset: int


@dataclass(frozen=True)
class Instruction:
    cores: tuple[int, ...]
    """Several may load one word together."""
    opcode: Opcode
    d: str = R0
    a: str = R0
    b: str = R0
    c: str = R0
    chained: bool = False
    address: Address | None = None

    def task(self) -> Task:
        reads: dict[Hashable, int] = {}
        writes: dict[Hashable, int] = {}
        uses: list[tuple[Hashable, int]] = [(core, 0) for core in self.cores]
        for core in self.cores:
            operands = ((self.c, 1), (self.a, 0), (self.b, 0))
            reads |= {(core, name): delay for name, delay in operands if name != R0}
            if self.d != R0:
                writes[core, self.d] = _RESULT_LATENCY
            state = (core, "high word" if self.opcode is Opcode.MAC else "carry flag")
            if self.chained or self.opcode is Opcode.SEL:
                reads[state] = 0
            if self.opcode in (Opcode.MAC, Opcode.ADD, Opcode.SUB):
                writes[state] = 1
        if self.address:
            uses.append(("memory", 0))
            # The operands of a call may be one slot, so their words count as one place.
            place = ("word", self.address.base is Base.ZERO, self.address.offset)
            if self.opcode is Opcode.ST:
                writes[place] = 1
            else:
                reads[place] = 0
        return Task(reads, writes, uses)

    def __str__(self) -> str:
        operands = {
            Opcode.LD: [self.d],
            Opcode.ST: [self.a],
            Opcode.MAC: [self.d, self.a, self.b, self.c],
        }.get(self.opcode, [self.d, self.a, self.b])
        if self.address:
            operands.append(f"{self.address.base.name}+{self.address.offset}")
        return f"{self.opcode.name}{'.K' if self.chained else ''} {', '.join(operands)}"


@dataclass(frozen=True)
class Core:
    """Adds one core's instructions to a routine."""

    number: int
    instructions: list[Instruction]

    def load(self, d: str, address: Address) -> None:
        self.instructions.append(Instruction((self.number,), Opcode.LD, d, address=address))

    def store(self, a: str, address: Address) -> None:
        self.instructions.append(Instruction((self.number,), Opcode.ST, a=a, address=address))

    def mac(self, d: str, a: str = R0, b: str = R0, c: str = R0, *, chained: bool = False) -> None:
        """(H, d) = a b + c, and the old H if chained."""
        self.instructions.append(Instruction((self.number,), Opcode.MAC, d, a, b, c, chained))

    def add(self, d: str, a: str, b: str = R0, *, chained: bool = False) -> None:
        """(C, d) = a + b, and the old C if chained."""
        self.instructions.append(Instruction((self.number,), Opcode.ADD, d, a, b, chained=chained))

    def subtract(self, d: str, a: str, b: str = R0, *, chained: bool = False) -> None:
        """d = a - b, less the old C if chained. C is the borrow."""
        self.instructions.append(Instruction((self.number,), Opcode.SUB, d, a, b, chained=chained))

    def select(self, d: str, a: str, b: str) -> None:
        """d = a if C, else b."""
        self.instructions.append(Instruction((self.number,), Opcode.SEL, d, a, b))


class Routine:
    def __init__(self, cores: int) -> None:
        self._instructions: list[Instruction] = []
        self.cores = [Core(number, self._instructions) for number in range(cores)]

    def broadcast(self, cores: Sequence[Core], d: str, address: Address) -> None:
        if cores:
            self._instructions.append(Instruction(tuple(core.number for core in cores), Opcode.LD, d, address=address))

    def schedule(self) -> "Listing":
        starts = schedule([instruction.task() for instruction in self._instructions])
        rows: list[list[Instruction]] = [[] for _ in range(max(starts) + 1)]
        for start, instruction in zip(starts, self._instructions, strict=True):
            rows[start].append(instruction)
        return Listing(rows)


@dataclass(frozen=True)
class Listing:
    rows: list[list[Instruction]]
    """The instructions of each cycle."""

    def registers(self) -> dict[int, dict[str, int]]:
        """For each core, the number of each register."""
        numbers: dict[int, dict[str, int]] = defaultdict(lambda: {R0: 0})
        for row in self.rows:
            for instruction in row:
                for core in instruction.cores:
                    numbers[core].setdefault(instruction.d, len(numbers[core]))
        return numbers

    def encode(self, register_bits: int, activity: int) -> list[int]:
        """A word for each cycle, as in coprocessor_pkg.sv and coprocessor_core.sv."""
        registers, words = self.registers(), []
        for cycle, row in enumerate(self.rows, 1):
            word = (cycle == len(self.rows)) << 11 | activity << 9
            for instruction in row:
                if instruction.address:
                    word |= instruction.address.base << 7 | instruction.address.offset
                for core in instruction.cores:
                    bits = instruction.opcode << 1 | instruction.chained
                    for name in (instruction.d, instruction.a, instruction.b, instruction.c):
                        bits = bits << register_bits | registers[core][name]
                    word |= bits << word_bits(core, register_bits)
            words.append(word)
        return words

    def __str__(self) -> str:
        """A line for each cycle, and a column for each core."""
        cells = [{core: str(instruction) for instruction in row for core in instruction.cores} for row in self.rows]
        cores = sorted(self.registers())
        return "\n".join("".join(f"{row.get(core, 'NOP'):30}" for core in cores).rstrip() for row in cells)


def word_bits(cores: int, register_bits: int) -> int:
    return _SHARED_BITS + cores * (4 + 4 * register_bits)
