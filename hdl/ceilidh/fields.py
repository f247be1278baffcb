"""The parameter sets. The README says how the primes were chosen."""

from collections.abc import Mapping

_PRIMES = {
    (32, 63): 0xDDBBF1FD,
    (64, 127): 0xE28CDD49258D64AB,
    (170, 339): 0x3A3532CE8755EED06289B33ED6D4849F67F34301F11,
    (170, 160): 0x27E14DE4C60E5E30989D7AB3F69FD1CDA3695CDA1BF,
    (256, 511): 0xF4AF1923DF2FF4B41F0AF305C2EFBA6A6A2FE60D36DCACC7094A59D08048AA83,
    (512, 1023): int(
        "f303056d2333a6b0d9dfb582988dd14d86fff024b513ac155e1ecdc0d638874e"
        "ab6cfbff288539777bd2779a86e48a61ed19d417674a41aeddc04ecfa59f37c9",
        16,
    ),
}
_SHORT_ORDER = 0xD53F199AE898BF13F97E5ECFC3C1CEEEF8FBAAB1


def primes(parameters: Mapping[str, int]) -> tuple[int, int]:
    """The field's p, and the subgroup's order q."""
    p = _PRIMES[parameters["bits"], parameters["order_bits"]]
    return p, _SHORT_ORDER if parameters["order_bits"] == 160 else (p * p - p + 1) // 3
