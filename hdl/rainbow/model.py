"""Rainbow signatures with two layers over GF(256). The public map is L1 o F o L2."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from random import Random

import numpy as np

from pkbench_core.designs.fields import Fields
from pkbench_core.designs.plugin import Model
from pkbench_hdl import gf256
from pkbench_hdl.gf256 import Elements

# A system is singular about once in 256, so this many draws nearly always find each rare case.
RARE_CASE_DRAWS = 3000


@functools.cache
def _monomials(known: int, oil: int) -> tuple[list[int], list[int]]:
    """The two factors of each column's monomial, as indices into (1, u): no oil x oil among them."""
    size = 1 + known + oil
    pairs = [(i, j) for i in range(1 + known) for j in range(i, size)]
    return [i for i, _ in pairs], [j for _, j in pairs]


@dataclass(frozen=True)
class Attempt:
    systems: list[Elements]
    """[A b] of each layer that was reached."""
    u: Elements | None


class Rainbow(Model):
    def __init__(self, parameters: Mapping[str, int]) -> None:
        super().__init__(parameters)
        self.field = gf256.Field(parameters["polynomial"])
        self.v1, self.o1, self.v2, self.o2 = (parameters[name] for name in ("v1", "o1", "v2", "o2"))
        self.m = self.o1 + self.o2
        self.n = self.m + self.v1 + self.v2
        self.layers = ((self.v1, self.o1), (self.n - self.o2, self.o2))
        """The known variables and the oil variables of each."""

    def private_key(self, random: Random) -> Fields:
        return {
            "l1_inverse": gf256.rows_of(self.field.random_invertible(self.m, random)),
            "l1_offset": random.randbytes(self.m),
            "l2_inverse": gf256.rows_of(self.field.random_invertible(self.n, random)),
            "l2_offset": random.randbytes(self.n),
            "layers": [[random.randbytes(oil) for _ in _monomials(known, oil)[0]] for known, oil in self.layers],
        }

    def forms(self, key: Fields, layer: int) -> Elements:
        """For each polynomial of a layer, the upper triangular F with f(u) = (1, u) F (1, u)."""
        known, oil = self.layers[layer]
        forms = np.zeros((oil, 1 + known + oil, 1 + known + oil), np.uint8)
        left, right = _monomials(known, oil)
        forms[:, left, right] = gf256.matrix(key["layers"][layer]).T
        return forms

    def undo_affine(self, key: Fields, name: str, y: Elements) -> Elements:
        return self.field.apply(gf256.matrix(key[f"{name}_inverse"]), y ^ gf256.vector(key[f"{name}_offset"]))


class Sign(Rainbow):
    def generate_key(self, random: Random) -> Fields:
        return self.private_key(random)

    def random_input(self, key: Fields, random: Random) -> Fields:
        return {"digest": random.randbytes(self.m), "vinegar": random.randbytes(self.v1 + self.v2)}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        yield "zero digest", self.random_input(key, random) | {"digest": bytes(self.m)}
        yield "zero vinegar", self.random_input(key, random) | {"vinegar": bytes(self.v1 + self.v2)}
        wanted = {"layer 1 singular", "layer 2 singular", "first pivot off the diagonal"}
        for _ in range(RARE_CASE_DRAWS):
            inputs = self.random_input(key, random)
            attempt = self._attempt(key, inputs)
            if attempt.u is None:
                name = f"layer {len(attempt.systems)} singular"
            elif any(system[0, 0] == 0 for system in attempt.systems):
                name = "first pivot off the diagonal"
            else:
                continue
            if name in wanted:
                wanted.remove(name)
                yield name, inputs
            if not wanted:
                return

    def compute(self, key: Fields, inputs: Fields) -> Fields | None:
        u = self._attempt(key, inputs).u
        return None if u is None else {"signature": self.undo_affine(key, "l2", u).tobytes()}

    def _attempt(self, key: Fields, inputs: Fields) -> Attempt:
        targets = np.split(self.undo_affine(key, "l1", gf256.vector(inputs["digest"])), [self.o1])
        vinegars = np.split(gf256.vector(inputs["vinegar"]), [self.v1])
        known = np.ones(1, np.uint8)
        systems = []
        for layer, (target, vinegar) in enumerate(zip(targets, vinegars, strict=True)):
            known = np.concatenate([known, vinegar])
            # With the known variables fixed, each polynomial is linear in what is left.
            linear = self.field.apply(self.forms(key, layer)[:, : len(known)].transpose(0, 2, 1), known)
            right_side = target ^ self.field.apply(linear[:, : len(known)], known)
            systems.append(np.column_stack([linear[:, len(known) :], right_side]))
            oil = self.field.solve(systems[-1])
            if oil is None:
                return Attempt(systems, None)
            known = np.concatenate([known, oil[:, 0]])
        return Attempt(systems, known[1:])


class Verify(Rainbow):
    def generate_key(self, random: Random) -> Fields:
        return self.public_key(self.private_key(random))

    def public_key(self, key: Fields) -> Fields:
        field, n = self.field, self.n
        l2 = np.zeros((1 + n, 1 + n), np.uint8)  # It takes (1, x) to (1, u).
        l2[0, 0], l2[1:, 0], l2[1:, 1:] = 1, gf256.vector(key["l2_offset"]), self._forward(key, "l2")
        left, right = np.triu_indices(1 + n)
        central = []
        for form in (form for layer in (0, 1) for form in self.forms(key, layer)):
            inner = l2[: len(form)]
            composed = field.product(inner.T, field.product(form, inner))
            central.append(composed[left, right] ^ np.where(left < right, composed[right, left], 0))
        public = field.product(self._forward(key, "l1"), np.array(central))
        public[:, 0] ^= gf256.vector(key["l1_offset"])
        return {"columns": gf256.rows_of(public.T)}

    def random_input(self, key: Fields, random: Random) -> Fields:
        """A valid signature: of the digest that it happens to give."""
        return self._signed(key, random.randbytes(self.n))

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        yield "zero signature", self._signed(key, bytes(self.n))
        for name, (place, index) in itertools.product(("digest", "signature"), (("first", 0), ("last", -1))):
            inputs = self.random_input(key, random)
            altered = bytearray(inputs[name])
            altered[index] ^= 1 << random.randrange(8)
            yield f"{place} {name} byte altered", inputs | {name: bytes(altered)}

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        return {"valid": int(self._signed(key, inputs["signature"]) == inputs)}

    def _forward(self, key: Fields, name: str) -> Elements:
        matrix = self.field.invert(gf256.matrix(key[f"{name}_inverse"]))
        if matrix is None:
            raise ValueError(f"{name}_inverse is singular")
        return matrix

    def _signed(self, key: Fields, signature: bytes) -> Fields:
        x = gf256.vector(b"\1" + signature)
        left, right = np.triu_indices(len(x))
        digest = self.field.apply(gf256.matrix(key["columns"]).T, self.field.times(x[left], x[right]))
        return {"digest": digest.tobytes(), "signature": signature}


class Solve(Rainbow):
    def random_input(self, key: Fields, random: Random) -> Fields:
        return {"rows": [random.randbytes(self.o1 + 1) for _ in range(self.o1)]}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        rows = self.random_input(key, random)["rows"]
        triangle = [bytes(i) + bytes([row[i] or 1]) + row[i + 1 :] for i, row in enumerate(rows)]
        yield "triangular, upside down", {"rows": triangle[::-1]}
        yield "repeated row", {"rows": [*rows[:-1], rows[0]]}
        yield "zero first column", {"rows": [b"\0" + row[1:] for row in rows]}

    def compute(self, key: Fields, inputs: Fields) -> Fields | None:
        solution = self.field.solve(gf256.matrix(inputs["rows"]))
        return None if solution is None else {"solution": solution.tobytes()}


class Unit(Rainbow):
    """An arithmetic unit on single elements."""

    operands: tuple[str, ...]

    def random_input(self, key: Fields, random: Random) -> Fields:
        return {name: random.randbytes(1) for name in self.operands}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        for values in itertools.product((b"\0", b"\1", b"\x80", b"\xff"), repeat=len(self.operands)):
            yield " ".join(value.hex() for value in values), dict(zip(self.operands, values, strict=True))

    def product(self, factors: Iterable[bytes]) -> bytes:
        return functools.reduce(self.field.times, map(gf256.vector, factors)).tobytes()


class Multiply(Unit):
    operands: tuple[str, ...] = ("a", "b")

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        return {"product": self.product(inputs.values())}


class Multiply3(Multiply):
    operands = ("a", "b", "c")


class PartialInvert(Unit):
    operands = ("b",)

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        return {"factors": b"".join(self.product([inputs["b"]] * exponent) for exponent in (14, 112, 128))}


MODELS = {
    "sign": Sign,
    "verify": Verify,
    "solve": Solve,
    "multiply": Multiply,
    "multiply3": Multiply3,
    "partial-invert": PartialInvert,
}
