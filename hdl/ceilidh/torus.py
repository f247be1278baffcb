"""The formulas that the hardware runs in Fp6, on components in the basis 1, z, ..., z^5. Omega is z^3."""

from collections.abc import Sequence

from pkbench_hdl.formula import ONE, ZERO, Value

Element = Sequence[Value]

IDENTITY = [ONE, *[ZERO] * 5]


def _karatsuba(u: Element, v: Element) -> list[Value]:
    """The product of two quadratics: 6 products and 12 sums."""
    m0, m1, m2 = (x * y for x, y in zip(u, v, strict=True))
    m01, m02, m12 = ((u[i] - u[j]) * (v[i] - v[j]) for i, j in ((0, 1), (0, 2), (1, 2)))
    s = m0 + m1
    return [m0, s - m01, s + m2 - m02, m1 + m2 - m12, m2]


def multiply(a: Element, b: Element) -> list[Value]:
    """18 products and 54 sums. Every operand is read before any component is formed."""
    low, high = _karatsuba(a[:3], b[:3]), _karatsuba(a[3:], b[3:])
    cross = _karatsuba([a[i] - a[i + 3] for i in range(3)], [b[i] - b[i + 3] for i in range(3)])
    s0, s1 = low[0] + cross[3], low[1] + cross[4]
    return [
        s0 - (high[0] + low[3]),
        s1 - (high[1] + low[4]),
        low[2] - high[2],
        s0 - (high[3] + cross[0]),
        s1 - (high[4] + cross[1]),
        low[2] - cross[2],
    ]


def conjugate(a: Element) -> list[Value]:
    """The power p^3, which inverts in the torus."""
    return [a[0] - a[3], -a[2], -a[1], -a[3], a[5] - a[2], a[4] - a[1]]


def square(a: Element) -> list[Value]:
    """Only in the torus: 6 products. The factors 3 and 2 are applied early, off the path from the products."""
    parts = []
    for u, v in zip(a[:3], a[3:], strict=True):
        difference = u - v
        parts.append((difference * (u + v), v * (difference + u)))
    (a0, a1), (b0, b1), (c0, c1) = parts

    def thrice_plus_twice(product: Value, term: Value) -> Value:
        return (product + product) + (product + 2 * term)

    return [
        thrice_plus_twice(a0, a[3] - a[0]),
        (2 * a[2] - c1) - (c1 + c1),
        thrice_plus_twice(b0, a[1]),
        thrice_plus_twice(a1, a[3]),
        thrice_plus_twice(c0 - c1, a[2] - a[5]),
        thrice_plus_twice(b1, a[1] - a[4]),
    ]


def _frobenius(a: Element, p: int) -> list[Value]:
    if p % 9 == 2:
        return [a[0] - a[3], a[5], a[1] - a[4], -a[3], a[2], -a[4]]
    return [a[0] - a[3], a[2] - a[5], a[4], -a[3], -a[5], a[1]]


def _cofactor(t: Element, p: int) -> list[Value]:
    """For t in Fp3: what it must be multiplied by to fall in Fp."""
    once = _frobenius(t, p)
    return multiply(once, _frobenius(once, p))


def decompress(a: Value, b: Value, p: int) -> tuple[list[Value], Value, Value]:
    """A numerator, its divisor in Fp, and f. There is no such element if f is zero."""
    difference = a - b
    f = ONE - a * difference - b * b
    n = [ONE, difference, b - a, f, -b, -a]
    t = multiply(n, conjugate(n))
    v = _cofactor(t, p)
    return multiply(multiply(n, n), v), multiply(t, v)[0], f


def compress(beta: Element, p: int) -> tuple[list[Value], Value]:
    """Two numerators and their divisor, which is zero for 1 and omega^2.

    The quotient (omega - beta omega^2) / (beta - 1), extended by the conjugate of its divisor, is
    (1 + s + conj s) / (2 - beta - conj beta), where s = beta omega^2.
    """
    s = [*(beta[i + 3] - beta[i] for i in range(3)), *(-beta[i] for i in range(3))]
    numerator = [one + x + y for one, x, y in zip(IDENTITY, s, conjugate(s), strict=True)]
    t = [2 * one - x - y for one, x, y in zip(IDENTITY, beta, conjugate(beta), strict=True)]
    gamma = multiply(numerator, _cofactor(t, p))
    return [-gamma[5], -gamma[4]], gamma[0]
