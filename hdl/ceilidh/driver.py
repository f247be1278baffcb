"""CEILIDH's programs: sequences for the paper's platform, and whole operations for the engine."""

from abc import abstractmethod
from collections.abc import Sequence

from pkbench_hdl.coprocessor import program as platform
from pkbench_hdl.engine.modular import ModularProgram
from pkbench_hdl.engine.windows import Group, fill_table, invert, power_from_table
from pkbench_hdl.formula import ONE, R_SQUARED, UNIT, Slot, Value, assign, variable
from pkbench_hdl.montgomery import MontgomeryDriver
from pkbench_hdl.words import split, word_count

from . import torus
from .fields import primes

_TORUS = Group(torus.IDENTITY, torus.multiply, torus.square)


def _entered(values: Sequence[Value]) -> list[Value]:
    return [value * R_SQUARED for value in values]


class Ceilidh(MontgomeryDriver):
    headroom_bits = 17

    def platform_program(self) -> platform.Program:
        p, q = primes(self.parameters)
        words, order_words = word_count(p.bit_length()), word_count(q.bit_length())
        d, a, b, base, power = (variable(name, 6) for name in ("d", "a", "b", "base", "power"))
        pair, divisor = variable("pair", 2), Slot("divisor")
        numerator, norm, f = torus.decompress(pair[0] * R_SQUARED, pair[1] * R_SQUARED, p)
        numerators, gamma = torus.compress(power, p)
        plain_inverse = Slot("inverse") * UNIT
        return platform.Program(
            self.geometry,
            words,
            variables={"base": 6, "power": 6, "pair": 2, "f": 1, "divisor": 1, "inverse": 1},
            sequences={
                "product": assign(d, torus.multiply(a, b)),
                "scale": assign(d, [component * b[0] for component in a]),
                "identity": assign(power, torus.IDENTITY),
                "decompress": assign([*base, divisor, Slot("f")], [*numerator, norm, f]),
                "compress": assign([*pair, divisor], [*numerators, gamma]),
                "divide": assign(pair, [component * plain_inverse for component in pair]),
            },
            definitions={"order_words": order_words, "order": split(q, order_words), "p_minus_2": split(p - 2, words)},
        )

    @abstractmethod
    def compute(self, program: ModularProgram) -> Sequence[Value]:
        """Adds the operation to the engine's program, and returns its output."""

    def pack_firmware(self, operation: int) -> bytes:
        p, _ = primes(self.parameters)
        if self.on_platform:
            return self.pack_microcode() + self.platform_program().pack_data(p, {})
        program = ModularProgram(p, self.limbs, operation)
        program.send(self.compute(program))
        return program.firmware()


class Multiply(Ceilidh):
    def compute(self, program: ModularProgram) -> Sequence[Value]:
        a, b = program.receive("a", 6), program.receive("b", 6)
        return torus.multiply(_entered(a), _entered(b))


class Exponentiate(Ceilidh):
    def compute(self, program: ModularProgram) -> Sequence[Value]:
        base = program.receive("base", 6)
        exponent = program.receive_digits(self.parameters["order_bits"])
        fill_table(program, _TORUS, _entered(base))
        return power_from_table(program, _TORUS, exponent)


class Agree(Ceilidh):
    def compute(self, program: ModularProgram) -> Sequence[Value]:
        p, q = primes(self.parameters)
        secret = program.receive_digits(self.parameters["order_bits"])
        a, b = _entered(program.receive("peer", 2))
        top, norm, f = torus.decompress(a, b, p)
        *numerator, divisor, defect = program.let("fraction", [*top, norm, f])
        program.require_nonzero([defect])
        inverse = invert(program, divisor)

        # Decompression gives an element of the torus, so the cheap squaring is right even before this test.
        fill_table(program, _TORUS, [component * inverse for component in numerator])
        first, *others = power_from_table(program, _TORUS, program.public_digits(q))
        program.require_zero([first - ONE, *others])

        pair, gamma = torus.compress(power_from_table(program, _TORUS, secret), p)
        *numerator, divisor = program.let("compressed", [*pair, gamma])
        inverse = invert(program, divisor)
        return [component * inverse for component in numerator]


DRIVERS = {"multiply": Multiply, "exponentiate": Exponentiate, "agree": Agree}
