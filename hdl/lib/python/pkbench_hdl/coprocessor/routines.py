"""The field operations, D = A op B on numbers below the modulus, as straight-line microcode."""

import itertools
from collections.abc import Sequence

from pkbench_hdl.coprocessor.assembler import R0, Address, Base, Core, Listing, Routine

# The modulus starts the memory. After the longest come two constants, and the words that cores pass.
P_PRIME = Address(Base.ZERO, 64)
"""-1 / P mod 2^32."""
WORD_ONE = Address(Base.ZERO, 65)
_MAILBOXES = 66
RESERVED_WORDS = 96


def _mailbox(kind: int, core: Core) -> Address:
    return Address(Base.ZERO, _MAILBOXES + 4 * kind + core.number)


def add(words: int) -> Listing:
    """On one core, so that no carry has to pass between two."""
    routine, core = _load_operands(words)
    for k in range(words):
        core.add(f"z{k}", f"z{k}", f"y{k}", chained=k > 0)
    core.add("over", R0, chained=True)
    for k in range(words):
        core.load(f"p{k % 4}", Address(Base.ZERO, k))
        core.subtract(f"y{k}", f"z{k}", f"p{k % 4}", chained=k > 0)
    core.subtract(R0, "over", chained=True)
    for k in range(words):
        core.select(f"z{k}", f"z{k}", f"y{k}")
        core.store(f"z{k}", Address(Base.D, k))
    return routine.schedule()


def subtract(words: int) -> Listing:
    routine, core = _load_operands(words)
    for k in range(words):
        core.subtract(f"z{k}", f"z{k}", f"y{k}", chained=k > 0)
    for k in range(words):
        core.load(f"y{k}", Address(Base.ZERO, k))
        core.select(f"y{k}", f"y{k}", R0)
    for k in range(words):
        core.add(f"z{k}", f"z{k}", f"y{k}", chained=k > 0)
        core.store(f"z{k}", Address(Base.D, k))
    return routine.schedule()


def _load_operands(words: int) -> tuple[Routine, Core]:
    routine = Routine(1)
    (core,) = routine.cores
    for k in range(words):
        core.load(f"z{k}", Address(Base.A, k))
        core.load(f"y{k}", Address(Base.B, k))
    return routine, core


def multiply(words: int, cores: int) -> Listing:
    """The Montgomery product by FIOS. Each core owns adjacent words of Z, and keeps its carries until the end."""
    routine = Routine(cores)
    edges = [-(-words * number // cores) for number in range(cores + 1)]
    shares = [range(low, high) for low, high in itertools.pairwise(edges)]
    for core, share in zip(routine.cores, shares, strict=True):
        for k in share:
            core.load(f"x{k}", Address(Base.A, k))
            core.load(f"p{k}", Address(Base.ZERO, k))
    if cores > 1:
        routine.broadcast(routine.cores, "one", WORD_ONE)
    lowest = routine.cores[0]
    lowest.load("p'", P_PRIME)
    lowest.mac("x0p'", "x0", "p'")
    _prepare_step(routine, 0)
    for step in range(words):
        _step(routine, shares, step)
    _reduce(routine, shares)
    return routine.schedule()


def _prepare_step(routine: Routine, step: int) -> None:
    """T = (z0 + x0 y) P', and the part with y need not wait for z0."""
    routine.broadcast(routine.cores, f"y{step % 3}", Address(Base.B, step))
    routine.cores[0].mac("t part", "x0p'", f"y{step % 3}")


def _step(routine: Routine, shares: Sequence[range], step: int) -> None:
    """Z = (Z + X y + P T) / 2^32."""
    lowest, *others = routine.cores
    y, t = f"y{step % 3}", f"t{step % 2}"

    def so_far(register: str) -> str:
        return register if step else R0

    lowest.mac(t, so_far("z0"), "p'", "t part")
    if others:
        lowest.store(t, _mailbox(step % 2, lowest))
        routine.broadcast(others, t, _mailbox(step % 2, lowest))
    for core, share in zip(routine.cores, shares, strict=True):
        for k in share:
            core.mac(f"z{k}", f"x{k}", y, so_far(f"z{k}"), chained=k > share.start)
        core.mac("high", chained=True)
    if step + 1 < shares[-1].stop:
        _prepare_step(routine, step + 1)

    # From the top core down, since each hands its lowest word to the one below.
    above = None
    for core, share in reversed(list(zip(routine.cores, shares, strict=True))):
        for k in share:
            core.mac(f"z{k - 1}" if k else R0, f"p{k}", t, f"z{k}", chained=k > share.start)
        if core is not lowest:
            core.store(f"z{share.start - 1}", _mailbox(step % 2, core))
        if above is None:
            core.mac("top", chained=True)
            core.add(f"z{share[-1]}", "top", "high", chained=step > 0)
        else:
            core.mac("top", "high", "one", so_far("over"), chained=True)
            core.mac("over", chained=True)
            core.load("handed", _mailbox(step % 2, above))
            core.add(f"z{share[-1]}", "top", "handed", chained=step > 0)
        above = core


def _reduce(routine: Routine, shares: Sequence[range]) -> None:
    """Passes the carries up, and the borrows of Z - P behind them. Z stays only if it is less than P."""
    *others, highest = routine.cores
    carry, borrow = 2, 3
    below = None
    for core, share in zip(routine.cores, shares, strict=True):
        core.add("over", R0 if core is highest else "over", chained=True)
        if below:
            core.load("handed", _mailbox(carry, below))
            for k in share:
                core.add(f"z{k}", f"z{k}", "handed" if k == share.start else R0, chained=k > share.start)
            core.add("over", "over", chained=True)
            core.load("borrow", _mailbox(borrow, below))
            core.subtract(R0, R0, "borrow")
        for k in share:
            core.subtract(f"x{k}", f"z{k}", f"p{k}", chained=k > 0)
        if core is highest:
            core.subtract(R0, "over", chained=True)
        else:
            core.store("over", _mailbox(carry, core))
        if others:
            core.select("borrow", "one", R0)
            core.store("borrow", _mailbox(borrow, core))
        below = core

    routine.broadcast(others, "borrow", _mailbox(borrow, highest))
    for core, share in zip(routine.cores, shares, strict=True):
        if core is not highest:
            core.subtract(R0, R0, "borrow")
        for k in share:
            core.select(f"z{k}", f"z{k}", f"x{k}")
            core.store(f"z{k}", Address(Base.D, k))
