"""The kinds of ML-DSA's commands, with their numbers from ml_dsa_pkg.sv."""

from enum import IntEnum
from pathlib import Path

from pkbench_hdl.lattice.commands import Sink
from pkbench_hdl.rtl_package import RtlPackage

_PACKAGE = RtlPackage(Path(__file__).parent / "rtl/ml_dsa_pkg.sv")

PASS_LATENCY = 17
"""See ml_dsa_arithmetic.sv."""
MESSAGE, HINTS = Sink.FIRST_OWN, Sink.SECOND_OWN


class Decoding(IntEnum):
    UNIFORM = _PACKAGE.numbers["DecodeUniform"]
    NIBBLE = _PACKAGE.numbers["DecodeNibble"]
    SECRET = _PACKAGE.numbers["DecodeSecret"]
    LOW = _PACKAGE.numbers["DecodeLow"]
    HIGH = _PACKAGE.numbers["DecodeHigh"]
    MASK = _PACKAGE.numbers["DecodeMask"]
    CHALLENGE = _PACKAGE.numbers["DecodeChallenge"]


class Term(IntEnum):
    PLAIN = _PACKAGE.numbers["TermPlain"]
    LOADED = _PACKAGE.numbers["TermLoaded"]
    OTHER = _PACKAGE.numbers["TermOther"]


def passing(factor: Term, addend: Term, *, butterfly: bool = False) -> int:
    return _PACKAGE.packed("passing_t", butterfly=butterfly, factor=factor, addend=addend)


class Packing(IntEnum):
    SECRET = _PACKAGE.numbers["PackSecret"]
    HIGH = _PACKAGE.numbers["PackHigh"]
    LOW = _PACKAGE.numbers["PackLow"]
    RESPONSE = _PACKAGE.numbers["PackResponse"]
    HIGH_BITS = _PACKAGE.numbers["PackHighBits"]
    USE_HINT = _PACKAGE.numbers["PackUseHint"]
    LOW_CHECK = _PACKAGE.numbers["PackLowCheck"]
    NORM_CHECK = _PACKAGE.numbers["PackNormCheck"]
    MAKE_HINT = _PACKAGE.numbers["PackMakeHint"]
    HINTS = _PACKAGE.numbers["PackHints"]
    RESTART = _PACKAGE.numbers["PackRestart"]
