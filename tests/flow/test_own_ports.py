"""A core is driven through plain ports, a memory's port and streams, as its manifest's steps say."""

import functools
import json

import pytest

from pkbench_cli.job_facts import job_facts
from pkbench_core.jobs.design_notes import DesignNotes
from tests.support.instances import run_job
from tests.support.own_ports import ADDER_FIELDS, ADDER_MODEL, ADDER_STEPS, OWN, model_of, own_ports, phases, sampler

# They share one simulator.
pytestmark = pytest.mark.xdist_group("sampler")

MEMORY = (
    'buses.ram = { kind = "memory", write = "we", address = "address", write_data = "wdata", read_data = "rdata",'
    " latency = 2 }\n"
)
STREAMS = 'buses.in = { kind = "stream", prefix = "s_" }\nbuses.out = { kind = "stream", prefix = "m_" }\n'
THROUGH = 'steps = [{ together = [{ write = "x", to = "in" }, { read = "y", from = "out" }] }]'
WORDS = ("input.x = { size = 64 }\noutput.y = { size = 64 }", model_of("random.getrandbits(64)", "x ^ 2**64 - 1"))


@pytest.fixture
def run(lasting_instance, tmp_path):
    def running(interface, fields, model, until="simulate", keys="", **request):
        instance = own_ports(lasting_instance, tmp_path, interface, fields, model, keys=keys)
        return run_job(instance, **OWN, until=until, device="ice40-hx8k", **request)

    return running


@pytest.fixture
def adder(run):
    return lambda fault="None", model=ADDER_MODEL, **more: run(
        sampler(fault) + ADDER_STEPS, ADDER_FIELDS, model, **more
    )


def test_plain_ports_with_a_key_a_refusal_and_a_result_that_lasts_one_cycle(adder):
    job = adder()
    assert phases(job) == (7, 1, 5, 1)
    simulation = job.simulation
    assert (simulation.passed, simulation.bus, simulation.key_load_cycles) == (12, "ports", 1)
    assert (simulation.compute_cycles, simulation.constant_time) == (None, True)


@pytest.mark.slow
def test_it_is_checked_and_routed_in_the_generated_shell(adder):
    job = adder(until="route", seeds=1)
    use = job.utilization
    assert (job.netlist_check.passed, job.netlist_check.cases) == (True, 12)
    assert job.performance.latency_us == pytest.approx(7 / job.timing.fmax_mhz.median)
    assert use.core["ff"] + use.shell["ff"] == use.ff.used
    assert use.shell["ff"] > 174 + 96  # Every input, and the sum among its outputs.


@pytest.mark.slow
def test_a_core_that_fails_an_edge_case_gets_its_cycles_on_the_others_and_no_figure(adder, lasting_instance):
    job = adder("WrongForAllOnes")
    assert (job.failure.kind, job.failure.mismatch.name, job.wrong_cases.count) == ("wrong_result", "all ones", 2)
    assert (job.simulation.passing.cases, job.simulation.passing.cycles.max) == (8, 7)
    assert job.simulation.cycles is job.figures.cycles is None
    assert "never ranked" in dict(job_facts(job, DesignNotes(published=[])))["Cycles (failed)"]

    names, *rows = json.loads(lasting_instance.artifacts.read(job.artifacts["failure-ports.json"].sha256))
    first, last = (dict(zip(names, row, strict=True)) for row in (rows[0], rows[-1]))
    assert (first["cycle"], first["operand"], first["start_n"]) == (job.failure.mismatch.first_cycle, "f" * 24, 0)
    assert (last["done"], last["sum"]) == (1, job.failure.mismatch.actual["y"])
    assert b"left_q" in lasting_instance.artifacts.read(job.artifacts["failure.vcd"].sha256)


def test_a_wait_that_never_ends_names_its_step(adder):
    failure = adder("NeverDone").failure
    assert failure.kind == "timeout"
    assert 'steps[2] { wait = "done", refused = "error" } did not end: nothing moved for 300 cycles' in failure.message


@pytest.mark.slow
def test_a_register_without_a_reset_shows(adder):
    job = adder("NoReset")
    assert (job.failure.kind, job.simulation.cycles) == ("wrong_result", None)


@pytest.mark.slow
def test_a_netlist_that_differs_names_the_port(adder):
    job = adder("OtherInSynthesis", until="synthesize")
    assert (job.failure.kind, job.utilization) == ("wrong_result", None)
    assert 'Case "random 0" (group 0, index 0), run alone, at full rate: in cycle 7, sum is' in job.failure.message


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "independent"), [("None", True), ("SlowForOddKeys", False)])
def test_secret_timing(adder, fault, independent):
    model = ADDER_MODEL.replace("plugin import Model", "secret_inputs import SecretModel as Model").replace(
        "    def generate_key",
        "    def vary_secrets(self, key, inputs, rng):\n"
        '        yield from (({"k": k}, inputs) for k in range(4))\n\n'
        "    def generate_key",
    )
    assert adder(fault, model).simulation.secret_independent_time is independent


def test_a_memory_is_read_a_word_a_cycle(run):
    steps = 'steps = [{ write = "x", to = "ram", at = 3 }, { read = "y", from = "ram", at = 3 }]'
    job = run(sampler() + MEMORY + steps, *WORDS)
    assert (phases(job), job.simulation.bus) == ((10, 4, 0, 6), "16-bit memory")


BYTES = 'input.x = { type = "bytes", size = 5 }\noutput.y = { type = "bytes", size = %d }'
VARYING = BYTES.replace("5 }", "9, variable = true }").replace("%d }", "9, variable = true }")
LISTS = "input.x = { size = 12, counts = [4] }\noutput.y = { size = 16, counts = [%d] }"
ITEMS = "[random.getrandbits(12) for _ in range(4)]"
INVERTED = "bytes(b ^ 255 for b in %s)"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("writing", "reading", "fields", "x", "y"),
    [
        (
            'at = 0, order = "high-first"',
            "at = 0, bits = 16",
            WORDS[0],
            "random.getrandbits(64)",
            "x >> 48 ^ 0xffff",
        ),
        (
            "at = 0, offset = 8, bits = 16",
            "at = 0, offset = 32, bits = 16",
            WORDS[0],
            "random.getrandbits(64)",
            "(~x >> 8 & 0xffff) << 32",
        ),
        ("at = 0, stride = 2", "at = 6, mask = 0xf0", WORDS[0], "random.getrandbits(64)", "~x >> 52 & 15"),
        (
            "at = 0, swap_bytes = true",
            "at = 0",
            BYTES % 6,
            "random.randbytes(5)",
            INVERTED % "(x[1], x[0], x[3], x[2], 0, x[4])",
        ),
        ("at = 0", "at = 0", LISTS % 4, ITEMS, "[each ^ 0xffff for each in x]"),
        ("at = 0, item_bits = 12", "at = 1", LISTS % 1, ITEMS, "[(x[1] >> 4 | x[2] << 8) & 0xffff ^ 0xffff]"),
    ],
    ids=["high-first", "a part", "stride and mask", "swapped bytes", "a list", "a packed list"],
)
def test_how_a_field_is_cut_into_words(run, writing, reading, fields, x, y):
    steps = f'steps = [{{ write = "x", to = "ram", {writing} }}, {{ read = "y", from = "ram", {reading} }}]'
    job = run(sampler() + MEMORY + steps, fields, model_of(x, y))
    assert (job.failure, job.simulation.passed) == (None, 8)


@pytest.mark.slow
@pytest.mark.parametrize(("length_mask", "right"), [("0xf", True), ("0xe", False)])
def test_a_length_is_written_and_read(run, length_mask, right):
    """Each pass through the memory inverts, so the length goes through as its complement."""
    steps = f"""steps = [
      {{ write = "x", length = "bytes", to = "ram", at = 0 }},
      {{ write = "x", to = "ram", at = 1 }},
      {{ read = "y", length = "bytes", from = "ram", at = 0, mask = {length_mask} }},
      {{ read = "y", from = "ram", at = 1 }},
    ]"""
    fields = VARYING.replace("9", "15")
    model = model_of("random.randbytes(random.randrange(8, 16))", INVERTED % "x[: 15 - len(x)]")
    job = run(sampler() + MEMORY + steps, fields, model)
    assert (job.failure is None) == right
    assert right or "another length for y" in job.failure.message or "expected y" in job.failure.message


def test_streams_run_at_once_and_a_pipeline_shows_its_throughput(run):
    job = run(sampler() + STREAMS + THROUGH, *WORDS)
    assert phases(job) == (5, 1, 0, 4)
    assert (job.simulation.interval_cycles, job.simulation.bus) == (4, "16-bit stream")
    assert run(sampler() + STREAMS + THROUGH, *WORDS, keys="overlaps = false").simulation.interval_cycles == 5


@pytest.mark.slow
def test_words_that_cannot_be_held_back_wait_for_their_step(run):
    buses = STREAMS.split("\n")[0] + '\nbuses.tap = { kind = "stream", prefix = "tap_" }\n'
    tapped = functools.partial(str.format, 'steps = [{{ write = "x", to = "in" }}, {{ read = "y", from = "tap"{} }}]')
    assert run(sampler(m_tready=1) + buses + tapped(""), *WORDS).failure is None
    short = model_of("random.getrandbits(64)", "~x & 2**48 - 1")
    failure = run(sampler(m_tready=1) + buses + tapped(", bits = 48"), WORDS[0], short).failure
    assert "the core offered a word that no step reads" in failure.message


@pytest.mark.slow
def test_the_next_operation_does_not_overtake_the_steps_of_a_refusal(run):
    buses = STREAMS.split("\n")[0] + '\nbuses.tap = { kind = "stream", prefix = "tap_" }\n'
    steps = """steps = [
      { write = "x", to = "in" }, { wait = "tap", mask = 1, refused = true }, { read = "y", from = "tap" },
    ]
    refusal_steps = [{ write = 0, to = "in" }, { skip = 2, from = "tap" }]"""
    edges = """
    def edge_inputs(self, key, random):
        yield from ((f"odd {i}", {"x": 2 * i + 1}) for i in range(4))
"""
    model = model_of("random.getrandbits(31) << 1", "None if x & 1 else ~x >> 16 & 0xffff", edges)
    job = run(sampler(m_tready=1) + buses + steps, "input.x = { size = 32 }\noutput.y = { size = 16 }", model)
    assert (job.failure, job.simulation.passed) == (None, 12)


@pytest.mark.parametrize(
    ("fault", "steps", "words"),
    [
        ("IgnoresReady", THROUGH, "under random stalls: in steps[0].together[1][0] { read"),
        ("NoLast", THROUGH, "m_tlast did not rise with the last word"),
        ("None", 'steps = [{ write = "x", to = "in" }, { read = "y", from = "out" }]', 'to = "in" } did not end'),
    ],
    ids=["ignores ready", "no last", "not together"],
)
def test_a_broken_stream_fails(run, fault, steps, words):
    job = run(sampler(fault) + STREAMS + steps, *WORDS)
    assert words in job.failure.message
    assert job.simulation.cycles is None


def test_a_step_that_does_not_suit_its_port_fails_with_its_line(run, tmp_path):
    failure = run(sampler() + ADDER_STEPS.replace('"operand"', '"wdata"'), ADDER_FIELDS, ADDER_MODEL).failure
    place, _, message = failure.message.partition(": ")
    assert message.startswith("interface.steps[0]: it moves 96 bits, and wdata has 16")
    assert "wdata" in (tmp_path / "manifest.toml").read_text().splitlines()[int(place.rpartition(":")[2]) - 1]
