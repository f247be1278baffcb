"""Prepares PMI+ keys for the cores, and gives them their field."""

from collections.abc import Sequence

from pkbench_core.designs.fields import Fields
from pkbench_core.designs.plugin import Driver
from pkbench_hdl import gf2
from pkbench_hdl.gf2_layout import pack_flat, pack_piece_tables, pack_quadratic, pack_rows
from pkbench_hdl.gf2n import Field, sparse_modulus, standard_modulus

TABLE_BITS = 4
"""``Group`` in rtl/pmi_plus_decrypt_fast.sv."""


def _times(matrix: Sequence[int], vector: int) -> int:
    return sum(((row & vector).bit_count() & 1) << i for i, row in enumerate(matrix))


def _with_offset(matrix: Sequence[int], offset: int, width: int) -> list[int]:
    """Each row with its bit of the offset on top."""
    return [row | (offset >> i & 1) << width for i, row in enumerate(matrix)]


class Encrypt(Driver):
    def pack_key(self, key: Fields) -> bytes:
        n, a, columns = (self.parameters[name] for name in ("n", "a", "columns"))
        group = self.parameters.get("group", 1)
        return pack_quadratic(key["columns"], variables=n, outputs=n + a, per_step=columns, group=group)


class InField(Driver):
    def generics(self) -> dict[str, str]:
        n = self.parameters["n"]
        modulus = sparse_modulus(n) if self.architecture == "fast" else standard_modulus(n)
        generics = {"Modulus": f"{n + 1}'h{modulus:x}"}
        if self.architecture == "square-multiply":
            generics["Exponent"] = f"{n}'h{pow(2 ** self.parameters['theta'] + 1, -1, 2**n - 1):x}"
        return generics


class Decrypt(InField):
    def pack_key(self, key: Fields) -> bytes:
        n, r = self.parameters["n"], self.parameters["r"]
        perturbations = gf2.to_ints(gf2.evaluate(key["perturbation"], gf2.to_bits(range(2**r), r), n))
        return (self._pack_fast if self.architecture == "fast" else self._pack_paper)(key, perturbations)

    def _pack_paper(self, key: Fields, perturbations: list[int]) -> bytes:
        n, a, columns = (self.parameters[name] for name in ("n", "a", "columns"))
        l1, l2 = key["l1_inverse"], key["l2_inverse"]
        parts = [
            pack_rows(_with_offset(l1, _times(l1, key["l1_offset"]), n + a), n + a + 1),
            pack_rows(perturbations, n),
            pack_rows(_with_offset(key["z_rows"], key["z_offset"], n), n + 1),
            pack_rows(_with_offset(l2, _times(l2, key["l2_offset"]), n), n + 1),
            pack_quadratic(key["plus"], variables=n, outputs=a, per_step=columns, group=1),
        ]
        return b"".join(parts)

    def _pack_fast(self, key: Fields, perturbations: list[int]) -> bytes:
        """The core takes v in the sparse field, and gives u^2 there. The maps on either side make up for that."""
        n, a, columns = (self.parameters[name] for name in ("n", "a", "columns"))
        sparse = Field(sparse_modulus(n))
        inward = sparse.isomorphism_from(standard_modulus(n))
        outward = gf2.invert(gf2.to_ints(sparse.power(gf2.to_bits(inward, n).T, 2).T))

        l1 = gf2.compose(inward, key["l1_inverse"][:n], n + a) + key["l1_inverse"][n:]
        l2 = gf2.compose(key["l2_inverse"], outward, n)
        plus = gf2.interpolate(lambda squares: gf2.evaluate(key["plus"], gf2.apply(outward, squares), a), n)
        parts = [
            pack_piece_tables(l1, _times(l1, key["l1_offset"]), inputs=n + a, group=TABLE_BITS),
            pack_rows([_times(inward, perturbation) for perturbation in perturbations], n),
            pack_flat(_with_offset(gf2.compose(key["z_rows"], outward, n), key["z_offset"], n), n + 1),
            pack_piece_tables(l2, _times(key["l2_inverse"], key["l2_offset"]), inputs=n, group=TABLE_BITS),
            pack_quadratic(plus, variables=n, outputs=a, per_step=columns, group=TABLE_BITS),
        ]
        return b"".join(parts)


DRIVERS: dict[str, type[Driver]] = {"encrypt": Encrypt, "decrypt": Decrypt}
DRIVERS |= dict.fromkeys(("power", "multiply", "dot-product", "square", "power16", "power256"), InField)
