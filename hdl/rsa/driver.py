"""Prepares an RSA key: with the modulus go its Montgomery constants."""

from pkbench_core.designs.fields import Fields
from pkbench_hdl.coprocessor.program import NO_DATA, Program
from pkbench_hdl.montgomery import MontgomeryDriver
from pkbench_hdl.words import pack_words, split

_LIMB_BITS = 18


class Exponentiate(MontgomeryDriver):
    @property
    def _words(self) -> int:
        return self.parameters["bits"] // 32

    @property
    def _stages(self) -> int:
        """A stage holds six limbs. All but two make up R, which must exceed four times the modulus."""
        return -(-(self.parameters["bits"] + 2 + 2 * _LIMB_BITS) // (6 * _LIMB_BITS))

    def generics(self) -> dict[str, str]:
        return super().generics() if self.on_platform else {"Stages": str(self._stages)}

    def platform_program(self) -> Program:
        return Program(self.geometry, self._words, {"base": 1, "power": 1})

    def pack_firmware(self, operation: int) -> bytes:
        return self.pack_microcode() + NO_DATA

    def pack_key(self, key: Fields) -> bytes:
        modulus, exponent = key["modulus"], pack_words(split(key["exponent"], self._words))
        if self.on_platform:
            return exponent + self.platform_program().pack_data(modulus, {})
        limbs, limb = 6 * self._stages, 1 << _LIMB_BITS
        r = limb ** (limbs - 2)
        numbers = (r**3 % modulus, r**2 % modulus, 1, modulus + -pow(modulus, -1, limb) % limb * r)
        span = 1 << (limbs - 1).bit_length()
        return exponent + b"".join(pack_words(split(number, span, _LIMB_BITS)) for number in numbers)


DRIVERS = {"exponentiate": Exponentiate}
