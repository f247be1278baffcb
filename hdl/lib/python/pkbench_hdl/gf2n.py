"""The fields GF(2^n), in a polynomial basis: bit i of an element is its coefficient of x^i."""

import functools
import itertools

import numpy as np
from flint import fmpz_mod_poly_ctx, fmpz_poly, fq_default, fq_default_ctx, fq_default_poly_ctx, nmod_poly

from pkbench_hdl import gf2
from pkbench_hdl.gf2 import Bits

CONWAY_84 = 0x1000000211C2A197333BB5


def _polynomial(bits: int) -> fmpz_poly:
    return fmpz_poly([bits >> i & 1 for i in range(bits.bit_length())])


@functools.cache
def sparse_modulus(n: int) -> int:
    """The least irreducible trinomial, or failing that pentanomial."""
    for terms in (1, 3):
        for middle in sorted(sum(1 << i for i in rest) for rest in itertools.combinations(range(1, n), terms)):
            _, factors = nmod_poly(_polynomial(1 << n | middle | 1), 2).factor()
            if factors[0][0].degree() == n:
                return 1 << n | middle | 1
    raise ValueError(f"no irreducible trinomial or pentanomial has degree {n}")


def standard_modulus(n: int) -> int:
    """The field that keys and vectors are written in: at degree 84 Conway's, as published; else the sparse one."""
    return CONWAY_84 if n == 84 else sparse_modulus(n)


class Field:
    """Its elements are the rows of an array of bits."""

    def __init__(self, modulus: int) -> None:
        self.degree = modulus.bit_length() - 1
        self._context = fq_default_ctx(modulus=fmpz_mod_poly_ctx(2)(_polynomial(modulus)), fq_type="FQ_NMOD")

    def power(self, x: Bits, exponent: int) -> Bits:
        return self._rows([self._context(row) ** exponent for row in x.tolist()])

    def multiply(self, a: Bits, b: Bits) -> Bits:
        return self._rows([self._context(x) * self._context(y) for x, y in zip(a.tolist(), b.tolist(), strict=True)])

    def isomorphism_from(self, modulus: int) -> list[int]:
        """The matrix that takes an element of the field with that modulus into this one."""
        roots = fq_default_poly_ctx(self._context)(_polynomial(modulus)).roots()
        least = min((root for root, _ in roots), key=lambda root: gf2.to_ints(self._rows([root])))
        return gf2.to_ints(self._rows([least**i for i in range(self.degree)]).T)

    def _rows(self, elements: list[fq_default]) -> Bits:
        return np.array([[int(c) for c in element.to_list()] for element in elements], np.uint8)
