"""Prepares PMI+ keys for the cores."""

from pkbench_core.fields import Fields
from pkbench_core.plugin import Driver
from pkbench_hdl.quadratic_layout import pack_columns


class Encrypt(Driver):
    def pack_key(self, key: Fields) -> bytes:
        n, a, columns = (self.parameters[name] for name in ("n", "a", "columns"))
        group = self.parameters.get("group", 1)
        return pack_columns(key["columns"], variables=n, outputs=n + a, per_step=columns, group=group)


DRIVERS = {"encrypt": Encrypt}
