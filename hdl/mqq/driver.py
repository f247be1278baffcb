"""Prepares MQQ keys for the cores."""

from pkbench_core.designs.fields import Fields, FieldSet, Int
from pkbench_core.designs.manifest import Layout
from pkbench_core.designs.plugin import Driver
from pkbench_hdl.gf2_layout import pack_flat, pack_piece_tables, pack_quadratic


class Encrypt(Driver):
    """Chip c holds rows c x rows onward of the public key, and gives those bits of the ciphertext."""

    @property
    def _rows(self) -> int:
        return -(-self.parameters["n"] // self.parameters.get("chips", 1))

    def _slice(self, vector: int) -> int:
        return vector >> self.chip * self._rows & (1 << self._rows) - 1

    @property
    def output(self) -> FieldSet:
        return FieldSet({"ciphertext": Layout(size=self._rows)}, {})

    def share(self, outputs: Fields) -> Fields:
        return {"ciphertext": self._slice(outputs["ciphertext"])}

    def pack_key(self, key: Fields) -> bytes:
        columns = [self._slice(column) for column in key["columns"]]
        group = 2 if self.parameters.get("blocks") == 1 else 1
        n, per_step = self.parameters["n"], group * self.parameters["columns"]
        return pack_quadratic(columns, variables=n, outputs=self._rows, per_step=per_step, group=group)


class Decrypt(Driver):
    def pack_key(self, key: Fields) -> bytes:
        n = self.parameters["n"]
        matrices = (key["t_inverse"], key["s_inverse"])
        if self.architecture == "paper":
            parts = [pack_flat(matrix, n) for matrix in matrices]
        else:
            parts = [pack_piece_tables(matrix, 0, inputs=n, group=5) for matrix in matrices]
        parts.append(pack_flat(key["schedule"], 3))
        parts += [Int(5).pack(entry) for table in key["left_division"] for row in table for entry in row]
        return b"".join(parts)


DRIVERS = {"encrypt": Encrypt, "decrypt": Decrypt}
