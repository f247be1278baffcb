"""The kinds of ML-KEM's commands, with their numbers from ml_kem_pkg.sv."""

from enum import IntEnum
from pathlib import Path

from pkbench_hdl.rtl_package import RtlPackage

_PACKAGE = RtlPackage(Path(__file__).parent / "rtl/ml_kem_pkg.sv")

PASS_LATENCY = 15
"""See ml_kem_arithmetic.sv."""


class Decoding(IntEnum):
    PLAIN = _PACKAGE.numbers["DecodePlain"]
    NOISE = _PACKAGE.numbers["DecodeNoise"]
    COMPRESSED = _PACKAGE.numbers["DecodeCompressed"]


class Passing(IntEnum):
    BUTTERFLY = _PACKAGE.numbers["PassButterfly"]
    SCALE = _PACKAGE.numbers["PassScale"]
    DOT = _PACKAGE.numbers["PassDot"]

    def kind(self, *, adds: bool) -> int:
        return _PACKAGE.packed("passing_t", form=self, adds=adds)
