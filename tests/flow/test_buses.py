"""Each bus's master, against slaves that assert the specification's rules. tests/ports/slaves says how they behave."""

import pytest

from tests.support.instances import run_job
from tests.support.own_ports import OWN, model_of, own_ports, phases
from tests.support.paths import TESTS

# They share one simulator.
pytestmark = pytest.mark.xdist_group("slaves")
slow = pytest.mark.slow

RTL = {path.name: path.read_bytes() for path in (TESTS / "ports/slaves").iterdir()}
BUSES = {
    "axi": 'kind = "axi4-lite", prefix = "s_axi_"',
    "apb": 'kind = "apb"',
    "ahb": 'kind = "ahb-lite"',
    "classic": 'kind = "wishbone", prefix = "wbs_", word_addressed = true',
    "pipelined": 'kind = "wishbone", prefix = "wb_"',
    "memory": 'kind = "memory", prefix = "ram_", latency = 0',
}
FIELDS = "key.k = { size = 8 }\ninput.x = { size = 128 }\noutput.y = { size = 128 }"
KEYED = """
    def generate_key(self, random):
        return {"k": random.getrandbits(7) << 1}
"""
ZERO = """
    def edge_inputs(self, key, random):
        yield "zero", {"x": 0}
"""
SECRET = """
    def vary_secrets(self, key, inputs, rng):
        yield {"k": key["k"] ^ 1}, inputs
"""
POLL = '{ wait = "bus", at = 0x10, mask = 1 }'
START = '{ write = 1, to = "bus", at = 0 }'


def model(more=""):
    text = model_of("random.getrandbits(128)", 'x ^ key["k"] ^ 2**128 - 1 if x else None', KEYED + more)
    return text.replace("plugin import Model", "secret_inputs import SecretModel as Model") if more is SECRET else text


@pytest.fixture
def run(lasting_instance, tmp_path):
    def running(interface, fields, model, until="simulate", **ties):
        tied = ", ".join(f"{name} = {value}" for name, value in ({"delay": 9} | ties).items())
        interface = f'clock = "clk"\nreset = "!rst_n"\ntie = {{ {tied} }}\n{interface}'
        instance = own_ports(lasting_instance, tmp_path, interface, fields, model, rtl=RTL, top="slaves")
        return run_job(instance, **OWN, until=until, device="ice40-hx8k")

    return running


@pytest.fixture
def engine(run):
    def running(bus, start=START, wait=POLL, more="", **ties):
        steps = f'{{ write = "x", to = "bus", at = 0x20 }}, {start}, {wait}, {{ read = "y", from = "bus", at = 0x30 }}'
        if bus == "memory":
            steps = steps.replace("0x10", "8").replace("0x20", "16").replace("0x30", "24")
        lists = f'key_steps = [{{ write = "k", to = "key" }}]\nsteps = [{steps}]'
        return run(f"buses.bus = {{ {BUSES.get(bus, bus)} }}\n{lists}", FIELDS, model(more), **ties)

    return running


# A transfer with w wait states takes w + 2 cycles on AXI4-Lite, APB and pipelined Wishbone, and w + 1 on the others.
# AHB-Lite adds one address phase to each step. The host writes x and one word more. The status is set 10 cycles after
# that word, and the wait ends with the first whole poll that finds it.
@pytest.mark.parametrize(
    ("bus", "waits", "title", "cycles"),
    [
        pytest.param("axi", 0, "32-bit AXI4-Lite", (5 * 2, 6 * 2, 4 * 2), marks=slow),
        ("axi", 2, "32-bit AXI4-Lite", (5 * 4, 3 * 4, 4 * 4)),
        ("apb", 2, "8-bit APB", (17 * 4, 3 * 4, 16 * 4)),
        pytest.param("ahb", 0, "64-bit AHB-Lite", (3 + 2, 5 * 2, 3), marks=slow),
        ("ahb", 2, "64-bit AHB-Lite", (7 + 4, 3 * 4, 7)),
        ("classic", 2, "32-bit Wishbone", (5 * 3, 4 * 3, 4 * 3)),
        pytest.param("pipelined", 2, "128-bit Wishbone", (2 * 4, 3 * 4, 4), marks=slow),
        pytest.param("memory", 2, "16-bit memory", (9 * 3, 4 * 3, 8 * 3), marks=slow),
    ],
)
def test_a_bus_takes_the_cycles_that_its_specification_gives(engine, bus, waits, title, cycles):
    job = engine(bus, waits=waits)
    assert phases(job) == (sum(cycles), *cycles)
    assert (job.simulation.bus, job.simulation.passed, job.simulation.constant_time) == (title, 8, True)


def named(kind, pattern, signals):
    """No port has this prefix, so the bus has only these signals."""
    ports = (f'{signal} = "{pattern.format(signal)}"' for signal in signals.split())
    return f'kind = "{kind}", prefix = "none_", {", ".join(ports)}'


AXI_SIGNALS = "awaddr awvalid awready wdata wvalid wready bvalid bready araddr arvalid arready rdata rvalid rready"
BARE = {
    "axi": named("axi4-lite", "s_axi_{}", AXI_SIGNALS),
    "apb": named("apb", "{}_i", "psel penable pwrite paddr pwdata") + ', prdata = "prdata_o"',
    "ahb": named("ahb-lite", "{}", "haddr htrans hwrite hwdata hrdata"),
    "classic": named("wishbone", "wbs_{}_i", "stb we adr")
    + ', dat_i = "wbs_dat_i", dat_o = "wbs_dat_o", ack = "wbs_ack_o", word_addressed = true',
    "pipelined": named("wishbone", "i_wb_{}", "cyc stb we")
    + ', adr = "i_wb_addr", dat_i = "i_wb_data", dat_o = "o_wb_data", ack = "o_wb_ack", pipelined = true',
}


@slow
@pytest.mark.parametrize(
    ("bus", "ties", "cycles"),
    [
        ("axi", {"S_AXI_WSTRB": 15}, (5 * 2, 6 * 2, 4 * 2)),
        ("apb", {"pstrb_i": 1}, (17 * 2, 5 * 2, 16 * 2)),
        ("ahb", {"HSEL": 1, "HREADY": 1}, (3 + 2, 5 * 2, 3)),
        ("classic", {"wbs_cyc_i": 1, "wbs_sel_i": 15, "unasked": 1}, (5, 10, 4)),  # Its ACK is always high.
        ("pipelined", {}, (2 * 2, 5 * 2, 2)),
    ],
)
def test_signals_may_be_named_outright_and_the_optional_ones_absent(engine, bus, ties, cycles):
    assert phases(engine(BARE[bus], bare=1, **ties)) == (sum(cycles), *cycles)


@slow
def test_wishbone_tries_again_after_a_cycle_of_rest(engine):
    assert phases(engine("classic", retries=1)) == (39, 5 * 3, 4 * 3, 4 * 3)


@slow
def test_wait_states_in_answer_to_an_idle_ahb_transfer_cost_their_cycles(engine):
    """They hold up the address phase of each step that follows another; the first operation follows none."""
    cycles = engine("ahb", waits=2, slow_when_idle=1).simulation.cycles
    assert (cycles.min, cycles.max) == (7 + 6 + 2 * 6 + 9, 9 + 6 + 2 * 6 + 9)


@slow
@pytest.mark.parametrize("bus", BUSES)
def test_a_slave_that_heeds_a_signal_while_it_means_nothing_fails(engine, bus):
    job = engine(bus, careless=1 << list(BUSES).index(bus))
    assert (job.failure.kind in ("wrong_result", "timeout"), job.simulation.cycles) == (True, None)
    assert "assertion" not in job.failure.message


WRITE = 'in steps[0] { write = "x", to = "bus", at = 32 }, '
READ = 'in steps[2] { wait = "bus", at = 16, mask = 1 }, '


@slow
@pytest.mark.parametrize(
    ("bus", "ties", "words"),
    [
        ("axi", {"write_error": 2}, WRITE + "the core answered SLVERR"),
        ("axi", {"read_error": 3}, READ + "the core answered DECERR"),
        ("axi", {"read_error": 1}, READ + "the core answered EXOKAY"),
        ("axi", {"unasked": 1}, WRITE + "BVALID rose before the core had taken a request"),
        ("axi", {"withdraws": 1}, "RVALID fell before the response was taken"),
        ("axi", {"changes": 1}, "RDATA changed before it was taken"),
        ("axi", {"awaits_ready": 1}, 'under random stalls: steps[0] { write = "x", to = "bus", at = 32 } did not end'),
        ("apb", {"write_error": 1, "waits": 1}, WRITE + "the core answered with PSLVERR"),
        ("ahb", {"read_error": 1, "waits": 1}, READ + "the core answered with an error on HRESP"),
        ("classic", {"write_error": 1}, WRITE + "the core answered with ERR"),
        ("classic", {"retries": 1, "unasked": 1}, WRITE + "the core answered with both ACK and RTY"),
        ("pipelined", {"read_error": 1}, READ + "the core answered with ERR"),
        ("pipelined", {"unasked": 1, "waits": 2}, WRITE + "ACK rose before the core had taken a request"),
    ],
    ids=lambda value: "+".join(f"{k}={v}" for k, v in value.items()) if isinstance(value, dict) else value[:9],
)
def test_an_error_or_a_broken_rule_is_named(engine, bus, ties, words):
    job = engine(bus, **ties)
    assert words in job.failure.message
    assert job.simulation.cycles is None


@slow
@pytest.mark.parametrize(
    "wait",
    [
        '{ wait = "bus", at = 0x10, mask = 1, refused = 0x2 }',
        '{ wait = "bus", at = 0x10, is = 1, refused = "error" }',  # That is high for one cycle, within a poll.
        '{ idle = 9 }, { wait = "bus", at = 0x10, mask = 3, is = 1, refused = true }',
    ],
    ids=["bits", "port", "first look"],
)
def test_each_kind_of_refusal(engine, wait):
    job = engine("axi", wait=wait, more=ZERO, waits=2)
    assert (job.failure, job.simulation.passed > 8) == (None, True)


@slow
def test_a_pulse_straight_after_a_write_is_caught_under_stalls(engine):
    assert phases(engine("axi", wait='{ wait = "done" }', delay=1)) == (19, 10, 1, 8)


@slow
@pytest.mark.parametrize(("bus", "cycles"), [("axi", (4 * 2 + 1, 1 + 5 * 2, 4 * 2)), ("classic", (4 + 1, 1 + 9, 4))])
def test_a_reset_may_start_the_core_and_the_bus_then_rests_for_a_cycle(engine, bus, cycles):
    assert phases(engine(bus, start='{ pulse = "!rst_n" }', starts_on_reset=1)) == (sum(cycles), *cycles)


@slow
def test_the_wait_for_a_result_counts_though_the_operation_has_written_nothing(run):
    """All the work is begun by the key."""
    keyed = f'{{ write = "k", to = "bus", at = 0x20 }}, {START}'
    steps = f'{POLL}, {{ read = "y", from = "bus", at = 0x30 }}, {{ write = "x", to = "bus", at = 0x10 }}'
    job = run(
        f"buses.bus = {{ {BUSES['classic']} }}\nkey_steps = [{keyed}]\nsteps = [{steps}]",
        "key.k = { size = 32 }\ninput.x = { size = 8 }\noutput.y = { size = 32 }",
        model_of("1", 'key["k"] ^ 2**32 - 1', KEYED.replace("<< 1", "+ 1")),
    )
    assert (job.simulation.cycles.min, job.simulation.cycles.max) == (1 + 2, 10 + 2)


@slow
@pytest.mark.parametrize(("waits", "delay", "leaks"), [(0, 9, 0), (0, 9, 1), (0, 10, 1), (10, 20, 0), (10, 20, 1)])
def test_a_leak_of_one_cycle_shows_behind_a_polled_register(engine, waits, delay, leaks):
    simulation = engine("axi", more=SECRET, leaks=leaks, waits=waits, delay=delay).simulation
    assert (simulation.secret_independent_time, simulation.constant_time) == (not leaks, not leaks)


@slow
def test_a_poll_of_more_than_32_cycles_leaves_secret_timing_unknown(engine):
    simulation = engine("classic", more=SECRET, waits=15, retries=1, delay=40).simulation
    assert (simulation.secret_independent_time, simulation.secret_comparison.variants) == (None, 8)


@slow
def test_the_netlist_is_checked_through_a_bus(engine):
    job = engine("ahb", waits=1, until="synthesize")
    assert (job.failure, job.netlist_check.passed, job.netlist_check.cases) == (None, True, 8)


def echoed(reading='{ read = "y", from = "out" }', options="", writing=""):
    buses = (
        f'buses.in = {{ kind = "stream", prefix = "s_"{options} }}\nbuses.out = {{ kind = "stream", prefix = "m_" }}'
    )
    return f'{buses}\nsteps = [{{ together = [{{ write = "x", to = "in"{writing} }}, [{reading}]] }}]'


def strings(x_bytes, y_bytes, y):
    fields = f'input.x = {{ type = "bytes", size = {x_bytes} }}\noutput.y = {{ type = "bytes", size = {y_bytes} }}'
    return fields, model_of(f"random.randbytes({x_bytes})", y)


@slow
def test_keep_marks_the_bytes_of_a_string_both_ways(run):
    assert run(echoed(), *strings(10, 10, "x")).failure is None
    swapped = echoed('{ read = "y", from = "out", swap_bytes = true }', writing=", swap_bytes = true")
    assert run(swapped, *strings(9, 9, "x")).failure is None
    for job in (run(echoed(), *strings(10, 11, 'x + b"\\xee"')), run(echoed(), *strings(10, 10, "x"), careless=64)):
        assert "m_tkeep was low for a byte of the result" in job.failure.message


@slow
def test_words_are_skipped(run):
    job = run(echoed('{ skip = 2, from = "out" }, { read = "y", from = "out" }'), *strings(12, 4, "x[8:]"))
    assert phases(job) == (4, 1, 0, 3)


@slow
def test_gaps_can_be_forbidden(run):
    assert "a gap" in run(echoed(), *strings(12, 12, "x"), hates_gaps=1).failure.message
    assert run(echoed(options=", gaps = false"), *strings(12, 12, "x"), hates_gaps=1).failure is None


@slow
def test_a_last_word_is_held_back_though_a_step_on_a_port_follows(run):
    job = run(echoed('{ read = "y", from = "out" }, { write = 0, to = "key" }'), *strings(4, 4, "x"), withdraws=1)
    assert "the core withdrew or changed a word of m_tdata" in job.failure.message
