"""Sends packets that no driver would, straight to the test bench."""

import struct

from pkbench_core.bench import packets as bench
from pkbench_core.designs.code.stimulus import firmware_body
from pkbench_core.rtl.files import SourceFile
from pkbench_core.rtl.reading import Reading
from pkbench_worker.flow.simulation.firmware import compile_firmware
from pkbench_worker.flow.simulation.simulator import build_step
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step

KEY, FIRMWARE = bench.HEADER_KEY, bench.HEADER_FIRMWARE
OK, REFUSED = bench.STATUS_OK, bench.STATUS_REFUSED


def words_of(body):
    return list(struct.unpack(f"<{len(body) // 4}I", body))


def firmware_packet(instance, design):
    runner = Runner(instance.settings, instance.artifacts)
    image = compile_firmware(runner, design)
    return [
        FIRMWARE,
        *words_of(firmware_body(design.driver(), design.operation.number, runner.read(image) if image else b"")),
    ]


def replies_to(instance, design, packets, *, stalls):
    runner = Runner(instance.settings, instance.artifacts)
    simulator = runner.run(
        build_step(Reading(tuple(map(SourceFile, design.sources, design.sources.values()))))
    ).products["obj/bench"]
    stimulus = "".join(bench.stimulus_line(words, wait=False, stalls=stalls) for words in packets)
    commands = [["chmod", "+x", "bench"], ["./bench", "in", "out", "1", str(design.architecture.watchdog_cycles)]]
    entry = runner.run(
        Step("raw", "simulate", [], {"bench": simulator, "in": stimulus.encode()}, commands, {"out": None})
    )
    return list(bench.read_replies(instance.artifacts.path(entry.products["out"].sha256)))


def check_exchanges(instance, design, exchanges, *, stalls):
    """Each exchange is what it shows, a packet, and the whole reply."""
    replies = replies_to(instance, design, [words for _, words, _ in exchanges], stalls=stalls)
    for (what, _, expected), reply in zip(exchanges, replies, strict=True):
        assert isinstance(reply, bench.Reply), what
        assert [*words_of(reply.body), reply.status] == expected, what
