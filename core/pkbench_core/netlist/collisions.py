"""A block RAM does not define a bit that one port uses while another writes it. In the models such a bit is noise.

A model that gave the old bit, or the new, would pass a core that works only in a simulator.
"""

from collections.abc import Iterable, Sequence

from pkbench_core.netlist.logic import Logic
from pkbench_core.netlist.primitives import ONE, ZERO, Control, Nets, Write

_XOR, _XNOR = 0b0110, 0b1001
_FLIP_IF_BOTH = 0x6A
"""The table of inputs (bit, first, second)."""
_NOISE_BITS, _TAPS = 17, (16, 13)
"""A shift register that has the longest period there is."""


def disturbed(
    logic: Logic, word: Nets, clock: int, address: Nets, places: Sequence[int], others: Iterable[Write]
) -> Nets:
    """``word``, whose bits lie at these places beyond the address, with noise where ``others`` write at its edge."""
    writes = [write for write in others if write.clock == clock]
    hits = [logic.any_of(*(_hit(logic, write, address, place) for write in writes)) for place in places]
    if (any_hit := logic.any_of(*hits)) == ZERO:
        return word
    noise = _noise(logic, Control(clock, any_hit))
    pairs = enumerate(zip(word, hits, strict=False))
    return tuple(logic.lut(_FLIP_IF_BOTH, bit, hit, noise[index % _NOISE_BITS]) for index, (bit, hit) in pairs)


def _hit(logic: Logic, write: Write, address: Nets, place: int) -> int:
    """Whether the write stores that bit. An address is zero wherever a place beyond it has a one."""
    low = max(place, write.mask.bit_length() - 1).bit_length()
    written = (each for each in range(write.mask.bit_length()) if write.mask >> each & 1)
    own = _beyond(address[:low], place)
    in_word = logic.any_of(*(equal(logic, own, _beyond(write.address[:low], each)) for each in written))
    if in_word == ZERO:
        return ZERO
    return logic.all_of(write.enable, equal(logic, address[low:], write.address[low:]), in_word)


def _beyond(address: Nets, place: int) -> Nets:
    return tuple([ONE if place >> index & 1 else net for index, net in enumerate(address)])


def equal(logic: Logic, first: Nets, second: Nets) -> int:
    pairs = [pair for pair in zip(first, second, strict=True) if pair[0] != pair[1]]
    if (ZERO, ONE) in pairs or (ONE, ZERO) in pairs:
        return ZERO
    return logic.all_of(*(logic.lut(_XNOR, *pair) for pair in pairs))


def _noise(logic: Logic, control: Control) -> Nets:
    """It starts from all ones, so that the first collision spoils every bit."""
    state = tuple(logic.net() for _ in range(_NOISE_BITS))
    feedback = logic.lut(_XOR, *(state[tap] for tap in _TAPS))
    for d, q in zip((feedback, *state), state, strict=False):
        logic.flip_flop(control, d, q, initial=1)
    logic.collisions.append(state[0])
    return state
