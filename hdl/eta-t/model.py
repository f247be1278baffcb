"""The operations of the eta_T pairing and of encryption with it. Field elements are ints of two bits a trit."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from flint import nmod_poly

from pkbench_core.designs.fields import Fields
from pkbench_core.designs.plugin import Model
from pkbench_core.errors import BadRequestError

from . import curve, ibe
from .constants import DEGREE, IDENTITY_BYTES, MESSAGE_BYTES, ORDER
from .curve import Point, code_of, decode, encode, trits_of

_ORDER_7 = (curve.FIELD(0), curve.FIELD(1))


def _point(codes: Sequence[int]) -> Point:
    return decode(codes[0]), decode(codes[1])


def _codes(point: Point | None) -> list[int]:
    return [encode(coordinate) for coordinate in point or ()]


def _random_point(random: Random) -> list[int]:
    return _codes(ibe.multiple(random.randrange(1, ORDER)))


def _check_trits(name: str, codes: Sequence[int]) -> None:
    if any(3 in trits_of(code) for code in codes):
        raise BadRequestError(name, "holds the bits 11, which are no trit: 00, 01 and 10 mean 0, 1 and 2")


def _check_points(fields: Fields) -> None:
    for name, codes in fields.items():
        _check_trits(name, codes)
        if not ibe.is_in_subgroup(_point(codes)):
            raise BadRequestError(name, "is not a point of the curve's subgroup of prime order")


class _Arithmetic(Model):
    operands: Sequence[str] = ("a", "b")
    trits = DEGREE

    def random_input(self, key: Fields, random: Random) -> Fields:
        return {name: code_of(random.choices(range(3), k=self.trits)) for name in self.operands}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        patterns = {"zero": [0], "all ones": [1] * self.trits, "all twos": [2] * self.trits}
        for name, trits in (patterns | {"the top trit": [*[0] * (self.trits - 1), 2]}).items():
            yield name, dict.fromkeys(self.operands, code_of(trits))

    def check_input(self, key: Fields, inputs: Fields) -> None:
        for name, code in inputs.items():
            _check_trits(name, [code])


class Multiply(_Arithmetic):
    def compute(self, key: Fields, inputs: Fields) -> Fields:
        return {"product": encode(decode(inputs["a"]) * decode(inputs["b"]))}


class Cube(_Arithmetic):
    operands = ("a",)

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        return {"cube": encode(decode(inputs["a"]) ** 3)}


class Polynomial(_Arithmetic):
    trits = 16

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        a, b = (nmod_poly(trits_of(inputs[name], self.trits), 3) for name in self.operands)
        results = {"product": a * b, "sum": a + b}
        return {name: code_of([int(trit) for trit in result.coeffs()]) for name, result in results.items()}


class Pair(Model):
    def random_input(self, key: Fields, random: Random) -> Fields:
        return {"p": _random_point(random), "q": _random_point(random)}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        yield "equal points", dict.fromkeys("pq", _random_point(random))

    def check_input(self, key: Fields, inputs: Fields) -> None:
        _check_points(inputs)

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        return {"value": curve.pair(_point(inputs["p"]), _point(inputs["q"])).codes()}


class Encrypt(Model):
    def generate_key(self, random: Random) -> Fields:
        return {"master_public": _random_point(random)}

    def random_input(self, key: Fields, random: Random) -> Fields:
        return {name: random.randbytes(32) for name in ("identity", "message", "seed")}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        for name, identity, message in (("longest identity", IDENTITY_BYTES, 0), ("longest message", 0, MESSAGE_BYTES)):
            sizes = {"identity": identity, "message": message, "seed": 32}
            yield name, {field: random.randbytes(size) for field, size in sizes.items()}

    def check_key(self, key: Fields) -> None:
        _check_points(key)

    def compute(self, key: Fields, inputs: Fields) -> Fields:
        u, v, w = ibe.encrypt(_point(key["master_public"]), inputs["identity"], inputs["message"], inputs["seed"])
        return {"u": _codes(u), "v": v, "w": w}


class Decrypt(Model):
    def __init__(self, parameters: Mapping[str, int]) -> None:
        super().__init__(parameters)
        self._owners: dict[Point, tuple[Point, bytes]] = {}
        """For each key made here, the master public key and the identity."""

    def generate_key(self, random: Random) -> Fields:
        secret, identity = random.randrange(1, ORDER), random.randbytes(32)
        private_key = ibe.extract(secret, identity)
        self._owners[private_key] = (ibe.multiple(secret), identity)
        return {"private_key": _codes(private_key)}

    def random_input(self, key: Fields, random: Random, size: int = 32) -> Fields:
        u, v, w = ibe.encrypt(*self._owners[_point(key["private_key"])], random.randbytes(size), random.randbytes(32))
        return {"u": _codes(u), "v": v, "w": w}

    def edge_inputs(self, key: Fields, random: Random) -> Iterator[tuple[str, Fields]]:
        valid = self.random_input(key, random, MESSAGE_BYTES)
        x, y = u = _point(valid["u"])
        yield "longest message", valid
        yield "u off the curve", valid | {"u": _codes((x, y + 1))}
        yield "u outside the subgroup", valid | {"u": _codes(curve.add(u, _ORDER_7))}

    def check_key(self, key: Fields) -> None:
        _check_points(key)

    def check_input(self, key: Fields, inputs: Fields) -> None:
        _check_trits("u", inputs["u"])

    def compute(self, key: Fields, inputs: Fields) -> Fields | None:
        message = ibe.decrypt(_point(key["private_key"]), _point(inputs["u"]), inputs["v"], inputs["w"])
        return None if message is None else {"message": message}


MODELS = {
    "multiply": Multiply,
    "cube": Cube,
    "polynomial": Polynomial,
    "pair": Pair,
    "ibe-encrypt": Encrypt,
    "ibe-decrypt": Decrypt,
}
