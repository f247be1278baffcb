"""Vectors and matrices over GF(256), as arrays of bytes."""

import functools
from collections.abc import Sequence
from random import Random

import numpy as np
from flint import nmod_poly
from numpy.typing import NDArray

Elements = NDArray[np.uint8]


def vector(data: bytes) -> Elements:
    return np.frombuffer(data, dtype=np.uint8)


def matrix(rows: Sequence[bytes]) -> Elements:
    return vector(b"".join(rows)).reshape(len(rows), -1)


def rows_of(array: Elements) -> list[bytes]:
    return [row.tobytes() for row in array]


@functools.cache
def _products(polynomial: int) -> Elements:
    modulus = nmod_poly([polynomial >> i & 1 for i in range(9)], 2)
    powers = [
        sum(int(c) << i for i, c in enumerate((nmod_poly([0] * k + [1], 2) % modulus).coeffs())) for k in range(15)
    ]
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
    table = np.zeros((256, 256), np.uint8)
    for i in range(8):
        for j in range(8):
            table ^= np.outer(bits[:, i], bits[:, j]) * np.uint8(powers[i + j])
    return table


class Field:
    def __init__(self, polynomial: int) -> None:
        self._products = _products(polynomial)
        self._inverses = np.argmax(self._products == 1, axis=1).astype(np.uint8)

    def times(self, a: Elements, b: Elements) -> Elements:
        """Element by element, with numpy's broadcasting."""
        products: Elements = self._products[a, b]
        return products

    def inverse(self, a: Elements) -> Elements:
        """Element by element; zero gives zero."""
        inverses: Elements = self._inverses[a]
        return inverses

    def apply(self, a: Elements, x: Elements) -> Elements:
        """The matrix ``a`` times the vector ``x``."""
        product: Elements = np.bitwise_xor.reduce(self.times(a, x), axis=-1)
        return product

    def product(self, a: Elements, b: Elements) -> Elements:
        """Of two matrices."""
        return self.apply(a[:, None, :], b.T)

    def solve(self, system: Elements) -> Elements | None:
        """X with A X = B, given [A B] with A square; None if A is singular."""
        rows, size = system.copy(), len(system)
        for k in range(size):
            candidates = np.flatnonzero(rows[k:, k])
            if len(candidates) == 0:
                return None
            rows[[k, k + candidates[0]]] = rows[[k + candidates[0], k]]
            pivot_row = self.times(rows[k], self.inverse(rows[k, k]))
            rows ^= self.times(rows[:, k, None], pivot_row)
            rows[k] = pivot_row
        return rows[:, size:]

    def invert(self, a: Elements) -> Elements | None:
        return self.solve(np.hstack([a, np.eye(len(a), dtype=np.uint8)]))

    def random_invertible(self, size: int, random: Random) -> Elements:
        while True:
            a = vector(random.randbytes(size * size)).reshape(size, size)
            if self.invert(a) is not None:
                return a
