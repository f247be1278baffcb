"""What the drivers of CEILIDH, RSA and ECC share."""

from abc import ABC, abstractmethod

from pkbench_core.designs.plugin import Driver
from pkbench_hdl.coprocessor.geometry import Geometry
from pkbench_hdl.coprocessor.program import Program
from pkbench_hdl.engine.modular import LIMB_BITS


class MontgomeryDriver(Driver, ABC):
    """Architectures ``type-a`` and ``type-b`` are the paper's platform; the scheme adds its ``fast``."""

    headroom_bits = 0
    """What the engine needs above the modulus, for sums that are not reduced. A program checks that it is enough."""

    @property
    def on_platform(self) -> bool:
        return self.architecture != "fast"

    @property
    def geometry(self) -> Geometry:
        return Geometry(self.parameters["cores"], self.parameters["max_bits"])

    @property
    def limbs(self) -> int:
        """The engine's."""
        return -(-(self.parameters["bits"] + self.headroom_bits) // LIMB_BITS)

    @abstractmethod
    def platform_program(self) -> Program: ...

    def generics(self) -> dict[str, str]:
        return self.geometry.generics() if self.on_platform else {"Limbs": str(self.limbs)}

    def firmware_headers(self) -> dict[str, str]:
        return {"program.h": self.platform_program().header()}

    def pack_microcode(self) -> bytes:
        return self.platform_program().pack_microcode(type_b=self.architecture == "type-b")
