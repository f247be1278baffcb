"""The model's field, curve and pairing, from their definitions."""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import fmpz_mod_poly_ctx, fq_default, fq_default_ctx, fq_default_poly, fq_default_poly_ctx, nmod_poly

from .constants import DEGREE, POINTS

FIELD = fq_default_ctx(modulus=fmpz_mod_poly_ctx(3)([2, *[0] * 11, 1, *[0] * 84, 1]))
_CUBIC = fq_default_poly_ctx(FIELD)
_RHO = _CUBIC.gen()
_RHO_MODULUS = _RHO**3 - _RHO - 1
_FINAL_EXPONENT: int = (3 ** (6 * DEGREE) - 1) // POINTS

Point = tuple[fq_default, fq_default]


def trits_of(code: int, count: int = DEGREE) -> list[int]:
    return [code >> 2 * i & 3 for i in range(count)]


def code_of(trits: Sequence[int]) -> int:
    return sum(trit << 2 * i for i, trit in enumerate(trits))


def element(trits: Sequence[int]) -> fq_default:
    return FIELD(nmod_poly(list(trits), 3))


def _cubic(*components: fq_default) -> fq_default_poly:
    return sum((_RHO**i * component for i, component in enumerate(components)), _CUBIC.zero())


def decode(code: int) -> fq_default:
    return element(trits_of(code))


def encode(value: fq_default) -> int:
    return code_of([int(trit) for trit in value.to_list()])


def is_on_curve(point: Point) -> bool:
    x, y = point
    return y * y == x**3 - x + 1


def add(first: Point | None, second: Point | None) -> Point | None:
    """None is infinity."""
    if first is None or second is None:
        return first or second
    (x1, y1), (x2, y2) = first, second
    if x1 == x2 and y1 == -y2:
        return None
    slope = y1.inverse() if x1 == x2 else (y2 - y1) / (x2 - x1)
    x3 = slope * slope - x1 - x2
    return x3, slope * (x1 - x3) - y1


def times(scalar: int, point: Point) -> Point | None:
    total = None
    for bit in f"{scalar:b}":
        total = add(total, total)
        if bit == "1":
            total = add(total, point)
    return total


@dataclass(frozen=True)
class Sextic:
    """u + v sigma, where sigma^2 = -1, and u and v are polynomials in rho."""

    u: fq_default_poly
    v: fq_default_poly

    @classmethod
    def of(cls, codes: Sequence[int]) -> "Sextic":
        return cls(*(_cubic(*map(decode, codes[start::2])) for start in (0, 1)))

    def codes(self) -> list[int]:
        return [encode(part[i]) for i in range(3) for part in (self.u, self.v)]

    def __mul__(self, other: "Sextic") -> "Sextic":
        u, v = self.u * other.u - self.v * other.v, self.u * other.v + self.v * other.u
        return Sextic(u % _RHO_MODULUS, v % _RHO_MODULUS)

    def __pow__(self, exponent: int) -> "Sextic":
        power = Sextic(_CUBIC.one(), _CUBIC.zero())
        for bit in f"{exponent:b}":
            power = power * power * self if bit == "1" else power * power
        return power


def pair(p: Point, q: Point) -> Sextic:
    xp, yp, xq, yq = p[0] + 1, -p[1], q[0] ** 3, q[1] ** 3

    def line() -> Sextic:
        t = xp + xq
        return Sextic(_cubic(-t * t, -t, FIELD(-1)), _cubic(yp * yq))

    value = Sextic(_cubic(-yp * (xp + xq), yp), _cubic(yq)) * line()
    for _ in range(DEGREE // 2):
        xq, yq = xq**9 - 1, -(yq**9)
        value = value**3 * line()
    return value**_FINAL_EXPONENT
