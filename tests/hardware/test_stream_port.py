"""Packets that no driver sends, straight to the test bench."""

import struct

import pytest

from pkbench_worker.flow import bench
from pkbench_worker.flow.runner import Runner
from pkbench_worker.flow.simulate import build_step
from pkbench_worker.flow.step import Step
from tests.support import PROBE, design_of

KEY, ADD = bench.HEADER_KEY, 1
OK, REFUSED = bench.STATUS_OK, bench.STATUS_REFUSED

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
    runner = Runner(lasting_instance.settings, lasting_instance.artifacts)
    simulator = runner.run(build_step(design_of(lasting_instance, **PROBE).sources)).products["obj/bench"]
    stimulus = "".join(bench.stimulus_line(words, wait=False, stalls=stalls) for _, words, _ in EXCHANGES)
    commands = [["chmod", "+x", "bench"], ["./bench", "in", "out", "1", "5000"]]
    entry = runner.run(
        Step("raw", "simulate", [], {"bench": simulator, "in": stimulus.encode()}, commands, {"out": None})
    )

    replies = bench.read_replies(lasting_instance.artifacts.path(entry.products["out"].sha256))
    for (what, _, expected), reply in zip(EXCHANGES, replies, strict=True):
        assert reply.body + struct.pack("<I", reply.status) == struct.pack(f"<{len(expected)}I", *expected), what
