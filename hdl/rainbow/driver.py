"""Prepares Rainbow keys for the cores."""

from collections.abc import Iterator

import numpy as np

from pkbench_core.fields import Bytes, Fields
from pkbench_core.plugin import Driver
from pkbench_hdl import gf256
from pkbench_hdl.gf256 import Elements


class Sign(Driver):
    """The key is its columns, in the order in which the signer's sums use them.

    Variable 0 is the constant 1 and u follows. The affine maps' offsets are multiplied out, and become
    coefficients of the constant.
    """

    def pack_key(self, key: Fields) -> bytes:
        lanes = max(self.parameters["o1"], self.parameters["o2"])
        return b"".join(Bytes(lanes).pack(column.tobytes()) for column in self._columns(key, lanes))

    def _columns(self, key: Fields, lanes: int) -> Iterator[Elements]:
        v1, o1, v2 = (self.parameters[name] for name in ("v1", "o1", "v2"))
        l1, l2 = self._affine(key, "l1"), self._affine(key, "l2")
        for columns, known, rows in zip(key["layers"], (v1, v1 + o1 + v2), (l1[:o1], l1[o1:]), strict=True):
            size = 1 + known + len(rows)
            pairs = [(i, j) for i in range(1 + known) for j in range(i, size)]
            coefficients = dict(zip(pairs, gf256.matrix(columns), strict=True))
            coefficients[0, 0] = coefficients[0, 0] ^ rows[:, 0]
            yield from (coefficients[i, j] for j in range(1 + known, size) for i in range(1 + known))
            yield from rows[:, 1:].T
            yield from (coefficients[i, j] for i, j in pairs if j <= known)
        for start in range(0, len(l2), lanes):
            yield from l2[start : start + lanes].T

    def _affine(self, key: Fields, name: str) -> Elements:
        """The inverse map as a matrix that acts on (1, y)."""
        matrix = gf256.matrix(key[f"{name}_inverse"])
        constant = gf256.Field(self.parameters["polynomial"]).apply(matrix, gf256.vector(key[f"{name}_offset"]))
        return np.column_stack([constant, matrix])


DRIVERS = {"sign": Sign}
