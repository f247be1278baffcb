"""PMI+ (Ding and Gower, PKC 2006): a perturbed Matsumoto-Imai map with extra random equations.

u = L2(x);   y = L1( u^(2^theta + 1) + H(Z(u))  ||  Q(u) )
"""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping
from random import Random

import numpy as np
from flint import fmpz_mod_poly_ctx, fq_default_ctx, nmod_poly

from pkbench_core.fields import Fields
from pkbench_core.plugin import Model
from pkbench_hdl import gf2
from pkbench_hdl.gf2 import Bits

# The paper does not name its field. The Conway polynomial gives exactly its gate counts.
PAPER_MODULUS = 0x1000000211C2A197333BB5


@functools.cache
def modulus(n: int) -> int:
    """The paper's for its size; otherwise the least irreducible trinomial, or failing that pentanomial."""
    if n == PAPER_MODULUS.bit_length() - 1:
        return PAPER_MODULUS
    for terms in (1, 3):
        for candidate in sorted(
            sum(1 << i for i in (0, n, *rest)) for rest in itertools.combinations(range(1, n), terms)
        ):
            _, factors = nmod_poly(gf2.to_bits([candidate], n + 1)[0].tolist(), 2).factor()
            if factors[0][0].degree() == n:
                return candidate
    raise ValueError(f"no irreducible trinomial or pentanomial has degree {n}")


class PmiPlus(Model):
    def __init__(self, parameters: Mapping[str, int]) -> None:
        super().__init__(parameters)
        self.n, self.theta, self.r, self.a = (parameters[name] for name in ("n", "theta", "r", "a"))
        coefficients = gf2.to_bits([modulus(self.n)], self.n + 1)[0].tolist()
        self._field = fq_default_ctx(modulus=fmpz_mod_poly_ctx(2)(coefficients), fq_type="FQ_NMOD")

    def power(self, x: Bits, exponent: int) -> Bits:
        return np.array([[int(c) for c in (self._field(row) ** exponent).to_list()] for row in x.tolist()], np.uint8)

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
        v = self.power(u, 2**self.theta + 1) ^ gf2.evaluate(key["perturbation"], self.z(key, u), n)
        w = gf2.evaluate(key["plus"], u, a)
        return gf2.apply(gf2.invert(key["l1_inverse"]), np.hstack([v, w])) ^ gf2.to_bits([key["l1_offset"]], n + a)


class Encrypt(PmiPlus):
    def generate_key(self, random: Random) -> Fields:
        return {"columns": gf2.interpolate(functools.partial(self.public_map, self.private_key(random)), self.n)}

    def random_input(self, key: Fields, random: Random) -> Fields:
        return {"plaintext": random.getrandbits(self.n)}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        return ((name, {"plaintext": x}) for name, x in gf2.edge_vectors(self.n))

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        y = gf2.evaluate(key["columns"], gf2.to_bits([inputs["plaintext"]], self.n), self.n + self.a)
        return {"ciphertext": gf2.to_ints(y)[0]}


MODELS = {"encrypt": Encrypt}
