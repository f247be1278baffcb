"""The model of encryption with a public quadratic map over GF(2), which several schemes share."""

import functools
from abc import abstractmethod
from collections.abc import Iterator
from random import Random

from pkbench_core.designs.fields import Fields
from pkbench_core.designs.plugin import Model
from pkbench_hdl import gf2
from pkbench_hdl.gf2 import Bits


class QuadraticEncryption(Model):
    """The public key is the scheme's map of ``n`` bits, expanded into columns."""

    @abstractmethod
    def private_key(self, random: Random) -> Fields: ...

    @abstractmethod
    def public_map(self, key: Fields, x: Bits) -> Bits:
        """Encrypts each row of ``x``, by way of the private key."""

    def generate_key(self, random: Random) -> Fields:
        public_map = functools.partial(self.public_map, self.private_key(random))
        return {"columns": gf2.interpolate(public_map, self.parameters["n"])}

    def random_input(self, key: Fields, random: Random) -> Fields:
        return {"plaintext": random.getrandbits(self.parameters["n"])}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        return ((name, {"plaintext": x}) for name, x in gf2.edge_vectors(self.parameters["n"]))

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        x, y = inputs["plaintext"], 0
        for monomial, column in zip(gf2.monomials(self.parameters["n"]), key["columns"], strict=True):
            if all(x >> i & 1 for i in monomial):
                y ^= column
        return {"ciphertext": y}
