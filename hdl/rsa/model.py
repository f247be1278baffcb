"""The RSA primitive: a power modulo the product of two primes."""

import math
from collections.abc import Iterator
from random import Random

from flint import fmpz

from pkbench_core.designs.fields import Fields
from pkbench_core.designs.plugin import Model
from pkbench_core.errors import BadRequestError

PUBLIC_EXPONENT = 65537


class Exponentiate(Model):
    def _prime(self, random: Random) -> int:
        """Its top two bits are set, so a product of two has the full length."""
        bits = self.parameters["bits"] // 2
        while True:
            candidate = random.getrandbits(bits) | 3 << bits - 2 | 1
            if math.gcd(candidate - 1, PUBLIC_EXPONENT) == 1 and fmpz(candidate).is_probable_prime():
                return candidate

    def generate_key(self, random: Random) -> Fields:
        """A private key, with an exponent as long as the modulus."""
        while True:
            p, q = self._prime(random), self._prime(random)
            exponent = pow(PUBLIC_EXPONENT, -1, (p - 1) * (q - 1))
            if p != q and exponent.bit_length() == self.parameters["bits"]:
                return {"modulus": p * q, "exponent": exponent}

    def random_input(self, key: Fields, random: Random) -> Fields:
        return {"base": random.randrange(key["modulus"])}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        yield "0", {"base": 0}
        yield "n - 1", {"base": key["modulus"] - 1}

    def check_key(self, key: Fields) -> None:
        if key["modulus"] % 2 == 0 or key["modulus"] == 1:
            raise BadRequestError("modulus", "must be odd, and at least 3")

    def check_input(self, key: Fields, inputs: Fields) -> None:
        if inputs["base"] >= key["modulus"]:
            raise BadRequestError("base", "must be less than the modulus")

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        return {"power": pow(inputs["base"], key["exponent"], key["modulus"])}


MODELS = {"exponentiate": Exponentiate}
