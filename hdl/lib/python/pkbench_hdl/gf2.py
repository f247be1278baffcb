"""Linear and quadratic maps over GF(2).

Outside this module a vector is an int whose bit i is coordinate i. Inside it, many vectors are the rows of
an array of bits, so that a map can be applied to all of them at once.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from random import Random

import numpy as np
from flint import nmod_mat
from numpy.typing import NDArray

Bits = NDArray[np.uint8]


def to_bits(vectors: Sequence[int], width: int) -> Bits:
    size = -(-width // 8)
    data = np.frombuffer(b"".join(vector.to_bytes(size, "little") for vector in vectors), dtype=np.uint8)
    return np.unpackbits(data.reshape(len(vectors), size), axis=1, count=width, bitorder="little")


def to_ints(rows: Bits) -> list[int]:
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(rows, axis=1, bitorder="little")]


def multiply(a: Bits, b: Bits) -> Bits:
    # Floats, because only they get a fast matrix product; sums of bits stay exact in them.
    return ((a.astype(np.float32) @ b.astype(np.float32)).astype(np.int32) & 1).astype(np.uint8)


def apply(matrix: Sequence[int], x: Bits) -> Bits:
    """Row i of the matrix gives output i."""
    return multiply(x, to_bits(matrix, x.shape[1]).T)


def transpose(matrix: Sequence[int], width: int) -> list[int]:
    return to_ints(to_bits(matrix, width).T)


def compose(a: Sequence[int], b: Sequence[int], width: int) -> list[int]:
    """The product a b, where b has ``width`` columns."""
    return to_ints(multiply(to_bits(a, len(b)), to_bits(b, width)))


def rank(matrix: Bits) -> int:
    return int(nmod_mat(matrix.tolist(), 2).rank())


def random_full_rank(rows: int, width: int, random: Random) -> list[int]:
    while True:
        matrix = [random.getrandbits(width) for _ in range(rows)]
        if rank(to_bits(matrix, width)) == rows:
            return matrix


def invert(matrix: Sequence[int]) -> list[int]:
    inverse = nmod_mat(to_bits(matrix, len(matrix)).tolist(), 2).inv()
    return [sum(int(bit) << i for i, bit in enumerate(row)) for row in inverse.tolist()]


def monomials(variables: int) -> Iterator[tuple[int, ...]]:
    """In the order of a quadratic map's columns: 1, each x_i, then each x_i x_j with i < j."""
    for degree in range(3):
        yield from itertools.combinations(range(variables), degree)


def evaluate(columns: Sequence[int], x: Bits, outputs: int) -> Bits:
    """The quadratic map with these columns, at each row of ``x``."""
    left, right = np.triu_indices(x.shape[1], 1)
    coefficients = to_bits(columns, outputs)
    values = []
    for part in np.array_split(x, -(-len(x) // 512)):
        terms = np.hstack([np.ones((len(part), 1), np.uint8), part, part[:, left] & part[:, right]])
        values.append(multiply(terms, coefficients))
    return np.vstack(values)


def interpolate(function: Callable[[Bits], Bits], variables: int) -> list[int]:
    """The columns of a quadratic map, from its values at the inputs of weight 0, 1 and 2."""
    values = function(to_bits([sum(1 << i for i in monomial) for monomial in monomials(variables)], variables))
    left, right = np.triu_indices(variables, 1)
    constant = values[:1]
    linear = values[1 : 1 + variables] ^ constant
    quadratic = values[1 + variables :] ^ linear[left] ^ linear[right] ^ constant
    return to_ints(np.vstack([constant, linear, quadratic]))


def edge_vectors(width: int) -> Iterator[tuple[str, int]]:
    yield from (("zero", 0), ("ones", (1 << width) - 1), ("low bit", 1), ("top bit", 1 << width - 1))
