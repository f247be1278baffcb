"""CEILIDH: the torus T6 in Fp[z] / (z^6 + z^3 + 1), and its maps to and from pairs."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from random import Random

from flint import fmpz_mod_poly_ctx, fmpz_poly, fq_default, fq_default_ctx

from pkbench_core.designs.fields import Fields
from pkbench_core.designs.plugin import Model
from pkbench_core.errors import BadRequestError

from .fields import primes


class Torus(Model):
    def __init__(self, parameters: Mapping[str, int]) -> None:
        super().__init__(parameters)
        self.p, self.q = primes(parameters)
        self.field = fq_default_ctx(modulus=fmpz_mod_poly_ctx(self.p)([1, 0, 0, 1, 0, 0, 1]))
        self.z = self.field.gen()

    @cached_property
    def generator(self) -> fq_default:
        return (self.z + 2) ** ((self.p**6 - 1) // self.q)

    def element(self, components: Sequence[int]) -> fq_default:
        return self.field(fmpz_poly(list(components)))

    def components(self, element: fq_default) -> list[int]:
        return [int(component) for component in element.to_list()]

    def random_exponent(self, random: Random) -> int:
        return random.randrange(1 << self.q.bit_length() - 1, self.q)

    def decompress(self, a: int, b: int) -> fq_default | None:
        z, f = self.z, (1 - a * a - b * b + a * b) % self.p
        if max(a, b) >= self.p or f == 0:
            return None
        n = (z + z**8) * a + (z**2 + z**7) * b + z**3 * f + 1
        return n / n.frobenius(3)

    def compress(self, beta: fq_default) -> list[int]:
        omega = self.z**3
        gamma = self.components((omega - beta * omega**2) / (beta - 1))
        return [-component * pow(gamma[0], -1, self.p) % self.p for component in (gamma[5], gamma[4])]

    def check_residues(self, inputs: Fields, *names: str) -> None:
        for name in names:
            if max(inputs[name]) >= self.p:
                raise BadRequestError(name, f"each component must be less than p = {self.p:#x}")

    def check_exponent(self, inputs: Fields, name: str, least: int) -> None:
        if not least <= inputs[name] < self.q:
            raise BadRequestError(name, f"must be from {least} to q - 1, where q = {self.q:#x}")


class Multiply(Torus):
    def random_input(self, key: Fields, random: Random) -> Fields:
        return {name: [random.randrange(self.p) for _ in range(6)] for name in "ab"}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        top = self.p - 1
        yield "largest", {"a": [top] * 6, "b": [top] * 6}
        yield "zero", self.random_input(key, random) | {"a": [0] * 6}
        yield "sums equal to p", {"a": [1, top, 1, top, 1, top], "b": [1, 1, 1, 0, 0, 0]}
        yield "largest differences", {"a": [top, 0, 0, 0, top, top], "b": [0, top, top, top, 0, 0]}
        ones = (1 << self.p.bit_length() - 1) - 1
        yield "carries through every word", {"a": [ones, 1, ones + 1] * 2, "b": [1, ones, ones, ones + 1, 1, 0]}

    def check_input(self, key: Fields, inputs: Fields) -> None:
        self.check_residues(inputs, "a", "b")

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        return {"product": self.components(self.element(inputs["a"]) * self.element(inputs["b"]))}


class Exponentiate(Torus):
    def random_input(self, key: Fields, random: Random) -> Fields:
        base = self.generator ** random.randrange(1, self.q)
        return {"base": self.components(base), "exponent": self.random_exponent(random)}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        for name, exponent in (("0", 0), ("1", 1), ("q - 1", self.q - 1)):
            yield f"exponent {name}", self.random_input(key, random) | {"exponent": exponent}
        yield "the identity", {"base": [1, 0, 0, 0, 0, 0], "exponent": 0x1F0}

    def check_input(self, key: Fields, inputs: Fields) -> None:
        self.check_residues(inputs, "base")
        self.check_exponent(inputs, "exponent", 0)
        base = self.element(inputs["base"])
        if base.is_zero() or base.frobenius(2) * base != base.frobenius(1):
            raise BadRequestError("base", "is not in the torus")

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        return {"power": self.components(self.element(inputs["base"]) ** inputs["exponent"])}


class Agree(Torus):
    def random_input(self, key: Fields, random: Random) -> Fields:
        peer = self.compress(self.generator ** random.randrange(1, self.q))
        return {"secret": self.random_exponent(random), "peer": peer}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        yield "secret 1", self.random_input(key, random) | {"secret": 1}
        peers = {
            "order 3": [0, 0],
            "order 3 q": self.compress(self.generator * self.z**3),
            "no such element": [1, 0],
            "out of range": [2, self.p],
        }
        for name, peer in peers.items():
            yield name, {"secret": self.random_exponent(random), "peer": peer}

    def check_input(self, key: Fields, inputs: Fields) -> None:
        self.check_exponent(inputs, "secret", 1)

    def compute(self, key: Fields, inputs: Fields) -> Fields | None:
        beta = self.decompress(*inputs["peer"])
        if beta is None or not (beta**self.q).is_one():
            return None
        return {"shared": self.compress(beta ** inputs["secret"])}


MODELS = {"multiply": Multiply, "exponentiate": Exponentiate, "agree": Agree}
