"""The constants that the C firmware includes, and the engine's firmware."""

from flint import fmpz

from pkbench_core.designs.plugin import Driver
from pkbench_hdl.words import c_header, pack_words, split

from . import programs
from .constants import GENERATOR, IDENTITY_BYTES, MESSAGE_BYTES, ORDER, POINTS

_ENGINE_OPERATIONS = {1: programs.pair, 2: programs.lift, 3: programs.multiply_point}
_SCALAR_WORDS = 5


def _sha256_roots(degree: int, count: int) -> list[int]:
    """The first 32 bits of the fractions of the roots of the first primes."""
    primes = [number for number in map(fmpz, range(312)) if number.is_prime()][:count]
    return [int((prime << 32 * degree).root(degree)) % 2**32 for prime in primes]


def _spread(byte: int, bits: int) -> int:
    """Moves piece i, of ``bits`` bits, to place 3 i."""
    return sum(piece << 3 * bits * i for i, piece in enumerate(split(byte, 8 // bits, bits)))


class Hosted(Driver):
    """For the designs with a CPU."""

    def firmware_headers(self) -> dict[str, str]:
        generic, digits = self.architecture == "generic", programs.SCALAR_DIGITS
        scalars = {
            "points": POINTS,
            "order_plus_1": ORDER + 1,
            "minus_order_less_1": -(ORDER - 1),
            "recoding_offset": ((3**digits - 1) // 2 - 3 ** (digits + 1)) % POINTS,
        }
        definitions: dict[str, int | list[int]] = {
            "generic": int(generic),
            "spread": [_spread(byte, 2 if generic else 1) for byte in range(256)],
            "generator_x": split(GENERATOR[0], 7),
            "generator_y": split(GENERATOR[1], 7),
            "identity_bytes": IDENTITY_BYTES,
            "message_bytes": MESSAGE_BYTES,
            "top_word_of_order": split(ORDER, _SCALAR_WORDS)[-1],
            "sha256_start": _sha256_roots(2, 8),
            "sha256_constants": _sha256_roots(3, 64),
        }
        definitions |= {name: split(value, _SCALAR_WORDS) for name, value in scalars.items()}
        definitions |= {f"engine_{write.__name__}": header for header, write in _ENGINE_OPERATIONS.items()}
        return {"program.h": c_header(definitions)}

    def pack_firmware(self, operation: int) -> bytes:
        if self.architecture != "fast":
            return super().pack_firmware(operation)
        body = programs.firmware(self.parameters["digit"], _ENGINE_OPERATIONS)
        return pack_words([len(body) // 4]) + body


class Pair(Hosted):
    def pack_firmware(self, operation: int) -> bytes:
        if self.architecture == "fast":
            return programs.firmware(self.parameters["digit"], {operation: programs.pair})
        return super().pack_firmware(operation)


DRIVERS = {"pair": Pair, "ibe-encrypt": Hosted, "ibe-decrypt": Hosted}
