"""The framing of a core with one operation of fixed size."""

import pytest

from tests.support.instances import PROBE, design_of
from tests.support.packets import KEY, OK, REFUSED, check_exchanges

ADD = 1

EXCHANGES = [
    ("an operation before any key", [ADD, 5], [REFUSED]),
    ("a key", [KEY, 100], [OK]),
    ("an operation", [ADD, 5], [105, OK]),
    ("an unknown header", [2, 5], [REFUSED]),
    ("a known header with high bits", [0x100 | ADD, 5], [REFUSED]),
    ("a header alone", [ADD], [REFUSED]),
    ("too long an operation", [ADD, 5, ADD, 6], [REFUSED]),
    ("the key has survived these", [ADD, 7], [107, OK]),
    ("a key right behind an operation", [KEY, 200], [OK]),
    ("the new key", [ADD, 7], [207, OK]),
    ("too long a key", [KEY, 300, 400], [REFUSED]),
    ("which leaves no key", [ADD, 7], [REFUSED]),
    ("until the next", [KEY, 1], [OK]),
    ("and works again", [ADD, 1], [2, OK]),
]


@pytest.mark.parametrize("stalls", [False, True])
def test_malformed_packets_are_refused_and_the_port_recovers(lasting_instance, stalls):
    check_exchanges(lasting_instance, design_of(lasting_instance, **PROBE), EXCHANGES, stalls=stalls)
