"""MQQ (Gligoroski, Markovski and Knapskog, 2008): a block cipher on quadratic quasigroups of order 32.

X = S x, in pieces of 5 bits;   Y_1 = X_1, Y_i = X_(i-1) * X_i;   Dob on 13 bits of Y;   y = T Y
"""

import functools
from collections.abc import Iterator, Mapping
from random import Random

import numpy as np
from numpy.typing import NDArray

from pkbench_core.designs.fields import Fields
from pkbench_core.designs.plugin import Model
from pkbench_hdl import gf2
from pkbench_hdl.encryption import QuadraticEncryption
from pkbench_hdl.gf2 import Bits
from pkbench_hdl.gf2n import Field

Table = NDArray[np.uint8]

DOBBERTIN_MODULUS = 0x201B
DOBBERTIN_BITS = [0, 1, 2, 3, 4, *range(5, 45, 5)]
MIXED = 1
"""The ``variant`` in which only the first two quasigroups have an affine output bit."""

_OPERANDS = gf2.to_bits(range(1024), 10)
"""Row 32 a + b holds the bits of b, then those of a."""


def _numbers(bits: Bits) -> NDArray[np.int64]:
    return bits.astype(np.int64) @ (1 << np.arange(bits.shape[-1]))


@functools.cache
def dobbertin() -> NDArray[np.int64]:
    """X^129 + X^3 + X at every X of GF(2^13)."""
    field, x = Field(DOBBERTIN_MODULUS), gf2.to_bits(range(2**13), 13)
    return _numbers(field.power(x, 129) ^ field.power(x, 3) ^ x)


def quadratic_rank(values: Bits) -> int:
    """The rank of the quadratic form of a function of the ten operand bits, given at all of them."""
    form = [
        [values[0] ^ values[1 << i] ^ values[1 << j] ^ values[1 << i ^ 1 << j] for j in range(10)] for i in range(10)
    ]
    return gf2.rank(np.array(form, np.uint8))


def random_quasigroup(random: Random, *, affine_bit: bool) -> Table:
    """A Latin square whose output bits are quadratic forms of rank 8, but for bit 0 if that is to be affine."""
    while True:
        u, v = (gf2.apply(gf2.random_full_rank(5, 5, random), _OPERANDS[:, start : start + 5]) for start in (5, 0))
        # Bit s of z is u_s + v_s + a bilinear form in the bits below, so either operand can be solved for.
        z = u ^ v
        for s in range(1, 5):
            form = [random.getrandbits(s) for _ in range(s)]
            z[:, s] ^= np.bitwise_xor.reduce(gf2.apply(form, u[:, :s]) & v[:, :s], axis=1)
        full = [row for row in range(1, 32) if quadratic_rank(gf2.apply([row], z)[:, 0]) == 8]
        if len(full) < 5:
            continue
        rows = [1, *random.sample(full, 4)] if affine_bit else random.sample(full, 5)
        if gf2.rank(gf2.to_bits(rows, 5)) == 5:
            return (_numbers(gf2.apply(rows, z)) ^ random.getrandbits(5)).astype(np.uint8).reshape(32, 32)


class Mqq(Model):
    def __init__(self, parameters: Mapping[str, int]) -> None:
        super().__init__(parameters)
        self.n = parameters["n"]

    def private_key(self, random: Random) -> Fields:
        # Dob doubles the degree, so the pieces that feed it, 2 to 9, need quasigroups with an affine bit.
        mixed = self.parameters["variant"] == MIXED
        early = [0, 1] * 4 if mixed else list(range(8))
        squares = [random_quasigroup(random, affine_bit=q in early) for q in range(8)]
        return {
            "t_inverse": gf2.random_full_rank(self.n, self.n, random),
            "s_inverse": gf2.random_full_rank(self.n, self.n, random),
            "left_division": [[row.tobytes() for row in np.argsort(square).astype(np.uint8)] for square in squares],
            "schedule": bytes(early + [2 + (i + 2) % 6 for i in range(10, self.n // 5 + 1)]),
        }

    def public_map(self, key: Fields, x: Bits) -> Bits:
        """Encrypts each row of ``x``, by way of the private key."""
        products = np.argsort(self._divisions(key))
        pieces = self._pieces(gf2.apply(gf2.invert(key["s_inverse"]), x))
        pieces[:, 1:] = products[list(key["schedule"]), pieces[:, :-1], pieces[:, 1:]]
        return gf2.apply(gf2.invert(key["t_inverse"]), self._substitute(self._bits(pieces), dobbertin()))

    def private_map(self, key: Fields, y: Bits) -> Bits:
        divisions = self._divisions(key)
        pieces = self._pieces(self._substitute(gf2.apply(key["t_inverse"], y), np.argsort(dobbertin())))
        for i, q in enumerate(key["schedule"], 1):
            pieces[:, i] = divisions[q, pieces[:, i - 1], pieces[:, i]]
        return gf2.apply(key["s_inverse"], self._bits(pieces))

    def _divisions(self, key: Fields) -> Table:
        return np.array([[list(row) for row in table] for table in key["left_division"]], np.uint8)

    def _pieces(self, bits: Bits) -> NDArray[np.int64]:
        return _numbers(bits.reshape(len(bits), -1, 5))

    def _bits(self, pieces: NDArray[np.int64]) -> Bits:
        return (pieces[:, :, None] >> np.arange(5) & 1).astype(np.uint8).reshape(len(pieces), -1)

    def _substitute(self, bits: Bits, table: NDArray[np.int64]) -> Bits:
        bits[:, DOBBERTIN_BITS] = gf2.to_bits(table[_numbers(bits[:, DOBBERTIN_BITS])].tolist(), 13)
        return bits


class Encrypt(Mqq, QuadraticEncryption):
    pass


class Decrypt(Mqq):
    def generate_key(self, random: Random) -> Fields:
        return self.private_key(random)

    def random_input(self, key: Fields, random: Random) -> Fields:
        return {"ciphertext": random.getrandbits(self.n)}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        return ((name, {"ciphertext": y}) for name, y in gf2.edge_vectors(self.n))

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        return {"plaintext": gf2.to_ints(self.private_map(key, gf2.to_bits([inputs["ciphertext"]], self.n)))[0]}


MODELS = {"encrypt": Encrypt, "decrypt": Decrypt}
