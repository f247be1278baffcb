"""PMI+ (Ding and Gower, PKC 2006): a perturbed Matsumoto-Imai map with extra random equations.

u = L2(x);   y = L1( u^(2^theta + 1) + H(Z(u))  ||  Q(u) )
"""

import itertools
import math
from collections.abc import Iterator, Mapping
from random import Random

import numpy as np

from pkbench_core.designs.fields import Fields
from pkbench_core.designs.plugin import Model
from pkbench_hdl import gf2
from pkbench_hdl.encryption import QuadraticEncryption
from pkbench_hdl.gf2 import Bits
from pkbench_hdl.gf2n import Field, standard_modulus


class PmiPlus(Model):
    def __init__(self, parameters: Mapping[str, int]) -> None:
        super().__init__(parameters)
        self.n, self.theta, self.r, self.a = (parameters[name] for name in ("n", "theta", "r", "a"))
        self.t = pow(2**self.theta + 1, -1, 2**self.n - 1)
        self.field = Field(standard_modulus(self.n))

    def private_key(self, random: Random) -> Fields:
        n, r, a = self.n, self.r, self.a
        return {
            "l1_inverse": gf2.random_full_rank(n + a, n + a, random),
            "l1_offset": random.getrandbits(n + a),
            "l2_inverse": gf2.random_full_rank(n, n, random),
            "l2_offset": random.getrandbits(n),
            "z_rows": gf2.random_full_rank(r, n, random),
            "z_offset": random.getrandbits(r),
            "perturbation": [random.getrandbits(n) for _ in range(1 + math.comb(r + 1, 2))],
            "plus": [random.getrandbits(a) for _ in range(1 + math.comb(n + 1, 2))],
        }

    def z(self, key: Fields, u: Bits) -> Bits:
        return gf2.apply(key["z_rows"], u) ^ gf2.to_bits([key["z_offset"]], self.r)

    def public_map(self, key: Fields, x: Bits) -> Bits:
        """Encrypts each row of ``x``, by way of the private key."""
        n, a = self.n, self.a
        u = gf2.apply(gf2.invert(key["l2_inverse"]), x) ^ gf2.to_bits([key["l2_offset"]], n)
        v = self.field.power(u, 2**self.theta + 1) ^ gf2.evaluate(key["perturbation"], self.z(key, u), n)
        w = gf2.evaluate(key["plus"], u, a)
        return gf2.apply(gf2.invert(key["l1_inverse"]), np.hstack([v, w])) ^ gf2.to_bits([key["l1_offset"]], n + a)


class Encrypt(PmiPlus, QuadraticEncryption):
    pass


class Decrypt(PmiPlus):
    def generate_key(self, random: Random) -> Fields:
        return self.private_key(random)

    def random_input(self, key: Fields, random: Random) -> Fields:
        return self._encrypted(key, random.getrandbits(self.n))

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        yield from ((name, self._encrypted(key, x)) for name, x in gf2.edge_vectors(self.n))
        for name, guess in (("first guess", 0), ("last guess", 2**self.r - 1)):
            draws = (gf2.to_bits([random.getrandbits(self.n)], self.n) for _ in itertools.count())
            u = next(u for u in draws if gf2.to_ints(self.z(key, u)) == [guess])
            yield name, self._encrypted(key, self._plaintext(key, u))
        yield "altered", {"ciphertext": self.random_input(key, random)["ciphertext"] ^ 1}

    def compute(self, key: Fields, inputs: Fields) -> Fields | None:
        n = self.n
        unmixed = gf2.apply(key["l1_inverse"], gf2.to_bits([inputs["ciphertext"] ^ key["l1_offset"]], n + self.a))
        guesses = gf2.to_bits(range(2**self.r), self.r)
        u = self.field.power(unmixed[:, :n] ^ gf2.evaluate(key["perturbation"], guesses, n), self.t)
        agreeing = (self.z(key, u) == guesses).all(axis=1)
        matches = u[agreeing & (gf2.evaluate(key["plus"], u, self.a) == unmixed[:, n:]).all(axis=1)]
        return {"plaintext": self._plaintext(key, matches[:1])} if len(matches) else None

    def _encrypted(self, key: Fields, x: int) -> Fields:
        return {"ciphertext": gf2.to_ints(self.public_map(key, gf2.to_bits([x], self.n)))[0]}

    def _plaintext(self, key: Fields, u: Bits) -> int:
        return gf2.to_ints(gf2.apply(key["l2_inverse"], u ^ gf2.to_bits([key["l2_offset"]], self.n)))[0]


class Arithmetic(PmiPlus):
    """An operation on elements of the field, with no key."""

    operands: tuple[str, ...] = ("a", "b")

    def random_input(self, key: Fields, random: Random) -> Fields:
        return {name: random.getrandbits(self.n) for name in self.operands}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        for edges in itertools.product(gf2.edge_vectors(self.n), repeat=len(self.operands)):
            names, values = zip(*edges, strict=True)
            yield ", ".join(names), dict(zip(self.operands, values, strict=True))


class Power(Arithmetic):
    operands = ("base",)
    exponent: int | None = None
    """t, unless a subclass fixes it."""

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        power = self.field.power(gf2.to_bits([inputs["base"]], self.n), self.exponent or self.t)
        return {"power": gf2.to_ints(power)[0]}


class Square(Power):
    exponent = 2


class Power16(Power):
    exponent = 16


class Power256(Power):
    exponent = 256


class Multiply(Arithmetic):
    def compute(self, key: Fields, inputs: Fields) -> Fields:
        a, b = (gf2.to_bits([inputs[name]], self.n) for name in self.operands)
        return {"product": gf2.to_ints(self.field.multiply(a, b))[0]}


class DotProduct(Arithmetic):
    def compute(self, key: Fields, inputs: Fields) -> Fields:
        return {"product": (inputs["a"] & inputs["b"]).bit_count() % 2}


MODELS = {
    "encrypt": Encrypt,
    "decrypt": Decrypt,
    "power": Power,
    "multiply": Multiply,
    "dot-product": DotProduct,
    "square": Square,
    "power16": Power16,
    "power256": Power256,
}
