"""Boneh and Franklin's FullIdent on the model's curve. The README defines the hashes."""

import hashlib
import itertools

from . import curve
from .constants import COFACTOR, DEGREE, GENERATOR, ORDER
from .curve import Point, Sextic

BASE: Point = (curve.decode(GENERATOR[0]), curve.decode(GENERATOR[1]))


def _expand(tag: bytes, data: bytes, size: int) -> bytes:
    return b"".join(hashlib.sha256(tag + data + i.to_bytes(4)).digest() for i in range(-(-size // 32)))[:size]


def _masked(text: bytes, tag: bytes, data: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(text, _expand(tag, data, len(text)), strict=True))


def _value_bytes(value: Sextic) -> bytes:
    return b"".join(code.to_bytes(28, "little") for code in value.codes())


def _scalar(seed: bytes, message: bytes) -> int:
    return 1 + int.from_bytes(_expand(b"H3", seed + message, 32)) % (ORDER - 1)


def multiple(scalar: int, point: Point = BASE) -> Point:
    """For a scalar that does not lead to infinity."""
    product = curve.times(scalar, point)
    if product is None:
        raise ValueError("the multiple is infinity")
    return product


def hash_identity(identity: bytes) -> Point:
    attempts = itertools.count()
    while True:
        x = curve.element([byte % 3 for byte in _expand(b"H1", next(attempts).to_bytes(4) + identity, DEGREE)])
        y = (x**3 - x + 1) ** ((3**DEGREE + 1) // 4)
        if curve.is_on_curve((x, y)):
            lowest = next(trit for trit in y.to_list() if trit)
            if point := curve.times(COFACTOR, (x, y if lowest == 1 else -y)):
                return point


def extract(master_secret: int, identity: bytes) -> Point:
    return multiple(master_secret, hash_identity(identity))


def encrypt(master_public: Point, identity: bytes, message: bytes, seed: bytes) -> tuple[Point, bytes, bytes]:
    r = _scalar(seed, message)
    shared = curve.pair(hash_identity(identity), master_public) ** r
    return multiple(r), _masked(seed, b"H2", _value_bytes(shared)), _masked(message, b"H4", seed)


def is_in_subgroup(point: Point) -> bool:
    return curve.is_on_curve(point) and curve.times(ORDER, point) is None


def decrypt(private_key: Point, u: Point, v: bytes, w: bytes) -> bytes | None:
    if not is_in_subgroup(u):
        return None
    seed = _masked(v, b"H2", _value_bytes(curve.pair(private_key, u)))
    message = _masked(w, b"H4", seed)
    return message if multiple(_scalar(seed, message)) == u else None
