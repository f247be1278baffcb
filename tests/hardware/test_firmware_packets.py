"""The framing of the cores that take firmware, or their operands a word at a time."""

import pytest

from tests.support.instances import design_of
from tests.support.packets import FIRMWARE, KEY, OK, REFUSED, check_exchanges, firmware_packet, words_of

pytestmark = pytest.mark.slow


def malformed(request):
    header, *body = request
    return [
        ("an unknown header", [9, *body], [REFUSED]),
        ("a known header with high bits", [0x100 | header, *body], [REFUSED]),
        ("a header alone", [header], [REFUSED]),
        ("too short a request", request[:-1], [REFUSED]),
        ("too long a request", [*request, FIRMWARE, 1], [REFUSED]),
    ]


@pytest.mark.parametrize("stalls", [False, True])
@pytest.mark.parametrize("architecture", ["type-b", "fast"])
def test_a_core_needs_whole_firmware_and_survives_bad_packets(lasting_instance, architecture, stalls):
    design = design_of(lasting_instance, scheme="ceilidh", operation="multiply", set="p32", architecture=architecture)
    firmware = firmware_packet(lasting_instance, design)
    request, reply = [1, 0, 2, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0], [0, 0, 0, 6, 0, 0, OK]
    exchanges = [
        ("a request before any firmware", request, [REFUSED]),
        ("firmware of no length", [FIRMWARE], [REFUSED]),
        ("an image that is too large", [FIRMWARE, 1 << 20, 0, 0], [REFUSED]),
        ("firmware", firmware, [OK]),
        ("2 z x 3 z^2", request, reply),
        *malformed(request),
        ("a key, where there is none", [KEY, 1], [REFUSED]),
        ("a residue that is not reduced", [*request[:-1], 2**32 - 1], [REFUSED]),
        ("the firmware has survived these", request, reply),
        ("firmware cut early", firmware[:40], [REFUSED]),
        ("which leaves none", request, [REFUSED]),
        ("firmware cut at its end", firmware[:-1], [REFUSED]),
        ("which leaves none either", request, [REFUSED]),
        ("too long a firmware", [*firmware, 0], [REFUSED]),
        ("firmware again", firmware, [OK]),
        ("and it works again", request, reply),
    ]
    check_exchanges(lasting_instance, design, exchanges, stalls=stalls)


@pytest.mark.parametrize("stalls", [False, True])
@pytest.mark.parametrize("architecture", ["type-b", "fast"])
def test_rsa_needs_a_whole_key_and_survives_bad_packets(lasting_instance, architecture, stalls):
    design = design_of(
        lasting_instance, scheme="rsa", operation="exponentiate", set="rsa256", architecture=architecture
    )
    key = [KEY, *words_of(design.driver().pack_key({"modulus": 1001, "exponent": 10}))]
    request, reply = [1, 2, *[0] * 7], [23, *[0] * 7, OK]
    exchanges = [
        *([("firmware", firmware_packet(lasting_instance, design), [OK])] if design.architecture.firmware else []),
        ("a request before any key", request, [REFUSED]),
        ("a key", key, [OK]),
        *malformed(request),
        ("2^10 mod 1001", request, reply),
        ("too short a key", key[:-1], [REFUSED]),
        ("which leaves no key", request, [REFUSED]),
        ("a key again", key, [OK]),
        ("and it works again", request, reply),
    ]
    check_exchanges(lasting_instance, design, exchanges, stalls=stalls)
