"""The formulas that the hardware runs on y^2 = x^3 - 3 x + b."""

from collections.abc import Sequence

from pkbench_hdl.formula import ONE, ZERO, Slot, Value

Point = Sequence[Value]

THREE_B = Slot("three_b")
INFINITY = [ZERO, ONE, ZERO]


def defect(x: Value, y: Value) -> Value:
    """Zero exactly on the curve."""
    return 3 * (y * y - x * (x * x - 3 * ONE)) - THREE_B


def jacobian_double(point: Point) -> list[Value]:
    """8 products."""
    x, y, z = point
    zz, two_y = z * z, y + y
    slope, yy2 = 3 * ((x - zz) * (x + zz)), two_y * y
    s = 2 * (x * yy2)
    z3, x3 = two_y * z, slope * slope - s - s
    return [x3, slope * (s - x3) - 2 * (yy2 * yy2), z3]


def jacobian_add(point: Point, affine: Point) -> list[Value]:
    """11 products. Z is zero if the two are equal or opposite."""
    x, y, z = point
    zz = z * z
    h, r = affine[0] * zz - x, affine[1] * (z * zz) - y
    hh = h * h
    hhh, v = h * hh, x * hh
    x3 = r * r - hhh - v - v
    return [x3, r * (v - x3) - y * hhh, z * h]


def _complete(xx: Value, yy: Value, zz: Value, xy: Value, yz: Value, xz: Value) -> list[Value]:
    """The complete projective law (Renes, Costello and Batina, 2016), from the symmetric products of two points."""
    u = 3 * xz - THREE_B * zz
    v, w = 3 * (xx - zz), THREE_B * xz - 3 * (xx + 3 * zz)
    plus, minus = yy + u, yy - u
    return [xy * plus - yz * w, v * w + minus * plus, yz * minus + xy * v]


def complete_add(first: Point, second: Point) -> list[Value]:
    """14 products, for any two points."""
    like = [a * b for a, b in zip(first, second, strict=True)]
    pairs = ((0, 1), (1, 2), (0, 2))
    return _complete(*like, *((first[i] + first[j]) * (second[i] + second[j]) - (like[i] + like[j]) for i, j in pairs))


def complete_double(point: Point) -> list[Value]:
    """13 products, for any point."""
    x, y, z = point
    two_y, yy = y + y, y * y
    yz = two_y * z
    x3, y3, _ = _complete(x * x, yy, z * z, two_y * x, yz, (x + x) * z)
    return [x3, y3, (4 * yy) * yz]
