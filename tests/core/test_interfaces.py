"""What is wrong with an interface is said with its line, and at submission where no tool is needed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pkbench_core.bench.host.cargo import from_words, to_words
from pkbench_core.bench.host.stirring import resets
from pkbench_core.bench.host.wiring import Wiring
from pkbench_core.designs.interfacing import with_ports
from pkbench_core.errors import BadRequestError
from pkbench_core.records.interface import Interface, InterfaceError, Step
from pkbench_core.records.ports import Port, Ports
from pkbench_core.rtl.files import SourceFile
from pkbench_core.rtl.port_names import port_names
from tests.support.instances import design_of
from tests.support.own_ports import ADDER_FIELDS, ADDER_MODEL, ADDER_STEPS, OWN, own_ports, sampler

RAM = 'buses.ram = { kind = "memory", write = "we", address = "address", write_data = "wdata", read_data = "rdata" }\n'
GOOD = sampler() + RAM + ADDER_STEPS
INPUTS = {"clk": 1, "rst_n": 1, "fault": 4, "key": 32, "operand": 96, "start_n": 1, "we": 1, "address": 4, "wdata": 16}
OUTPUTS = {"done": 1, "error": 1, "sum": 96, "rdata": 16}
PORTS = Ports(
    listed=[
        Port(name=name, way="input" if name in INPUTS else "output", width=bits)
        for name, bits in (INPUTS | OUTPUTS).items()
    ],
    clocks=["clk"],
)


@pytest.fixture
def design(lasting_instance, tmp_path):
    return lambda interface: design_of(
        own_ports(lasting_instance, tmp_path, interface, ADDER_FIELDS, ADDER_MODEL), **OWN
    )


def cited(refusal):
    (problem,) = refusal.value.problems
    path, _, line = problem.field.rpartition(":")
    with open(path) as manifest:  # noqa: PTH123
        return manifest.read().splitlines()[int(line) - 1], problem.message


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ('"!start_n"', '"!strat_n"', "steps[1]: the core has no port or bus 'strat_n'; is it start_n?"),
        ('wait = "done"', 'wait = "zero_q"', "steps[2]: the core has no port or bus 'zero_q'"),
        ('refused = "error"', 'refused = "failed"', "no port or bus 'failed'"),
        ('write = "x"', 'write = "z"', "steps[0]: there is no field 'z' to write; there are k, x"),
        ('read = "y"', 'read = "x"', "there is no field 'x' to read; there is y"),
        ('write = "k"', 'write = "x"', "key_steps[0]: there is no field 'x' to write; there is k"),
        ('write = "x"', 'write = "x[1]"', "there is no item x[1]"),
        ('write = "x"', 'write = "x", offset = 90, bits = 7', "must choose some of the 96 bits of x"),
        ('clock = "clk"', 'clock = "clock"', "interface.clock: the core has no port 'clock'"),
        ("fault = 0", "fawlt = 0", "interface.tie.fawlt"),
        ('write = "we"', 'write = "wen"', "buses.ram.write: the core has no port 'wen'"),
        ('write = "we"', 'wr = "we"', "memory has no signal wr"),
        (RAM.strip(), 'buses.regs = { kind = "apb", prefix = "s_" }', "the core has no port s_psel"),
        ('{ pulse = "!start_n" }', '{ pulse = "!start_n", idle = 1 }', "a step has exactly one of"),
        ('{ pulse = "!start_n" }', '{ pulse = "!start_n", at = 1 }', "pulse takes no `at`"),
        (', from = "sum"', " ", "read needs `from`"),
        ('{ pulse = "!start_n" }', '{ together = [\n{ idle = 1 },\n{ pulse = "go" },\n] }', "together[1][0]"),
    ],
)
def test_a_slip_is_a_bad_request_with_its_line(design, right, wrong, words):
    with pytest.raises(BadRequestError) as refusal:
        design(GOOD.replace(right, wrong))
    line, message = cited(refusal)
    assert words in message
    assert max(wrong.split("\n"), key=len) in line


def test_every_field_must_be_moved(design):
    with pytest.raises(BadRequestError, match="no step writes the field k"):
        design(GOOD.replace('write = "k"', "write = 1"))


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ('wait = "done"', 'wait = "we"', "we is an input of the core, and this needs an output"),
        ('wait = "done"', 'wait = "sum"', "sum has 96 bits, so the wait needs `mask` or `is`"),
        ('wait = "done"', 'wait = "sum", mask = 1, is = 2', "is nothing to wait for"),
        ('"!start_n"', '"key"', "key has 32 bits, and this needs a port of one"),
        ('"!start_n"', '"we"', "we is already part of the bus ram"),
        ('"!start_n"', '"clk"', "clk is already the clock"),
        ("fault = 0", "fault = 16", "0x10 does not fit the 4 bits of fault"),
        ('to = "operand"', 'to = "ram"', "the step needs `at`"),
        ('to = "operand"', 'to = "ram", at = 11', "it reaches 0x10, beyond the 4 bits of address"),
        ('to = "operand"', 'to = "operand", at = 1', "takes no `at`"),
        ('{ pulse = "!start_n" }', '{ together = [{ pulse = "start_n" }, { pulse = "start_n" }] }', "two of the steps"),
    ],
)
def test_what_does_not_suit_the_ports_is_refused_with_its_line(design, right, wrong, words):
    with_ports(design(GOOD), PORTS)
    unsuited = design(GOOD.replace(right, wrong))
    with pytest.raises(BadRequestError) as refusal:
        with_ports(unsuited, PORTS)
    line, message = cited(refusal)
    assert words in message
    assert wrong in line


def test_a_length_must_be_known_before_its_words_are_read(lasting_instance, tmp_path):
    """Or the count of words that the host reads would tell the core the length."""
    fields = 'input.x = { size = 96 }\noutput.y = { type = "bytes", size = 9, variable = true }'
    reads = '{ read = "y", length = "bytes", from = "sum" }, { read = "y", from = "ram", at = 0 }'

    def design(lanes):
        steps = f'steps = [{{ write = "x", to = "operand" }}, {{ together = [{lanes}] }}]'
        return design_of(own_ports(lasting_instance, tmp_path, sampler() + RAM + steps, fields, ADDER_MODEL), **OWN)

    design(f"[{reads}]")
    with pytest.raises(BadRequestError, match="a step must first read its `length`"):
        design(reads)


def test_a_word_of_ahb_lite_has_a_size_that_hsize_can_say():
    inputs = {"haddr": 8, "htrans": 2, "hwrite": 1, "hsize": 3, "hwdata": 24}
    listed = [Port(name=name, way="input", width=bits) for name, bits in inputs.items()]
    interface = Interface(buses={"bus": {"kind": "ahb-lite"}}, steps=[{"idle": 1}])
    with pytest.raises(InterfaceError, match="HSIZE cannot say that a word has the 24 bits of hwdata"):
        Wiring(interface, Ports(listed=[*listed, Port(name="hrdata", way="output", width=24)]))


def test_the_steps_are_part_of_what_was_measured(design):
    before = design(GOOD).source_hash
    assert design(f"# A comment.\n{GOOD}").source_hash == before
    assert design(GOOD.replace("idle = 2", "idle = 3")).source_hash != before


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("m.v", "module m (a, /* gone, */ b); input a; wire inner; endmodule", {"a", "b"}),
        ("m.sv", "module m import p::*; (input [`W-1:0] a\n`ifdef X\n, b\n`endif\n); endmodule", {"a", "b"}),
        ("m.sv", "module m (input a, `MORE_PORTS); endmodule", None),
        ("m.vhd", "entity M is port (A, B : in bit); end;", {"a", "b"}),
    ],
)
def test_the_quick_look_at_ports_loses_none(name, text, found):
    names = port_names([SourceFile(name, text.encode())], "m")
    assert names is None if found is None else names & {"a", "b", "gone", "inner"} == found


@given(st.integers(0, 2**200 - 1), st.sampled_from([8, 16, 24, 64]), st.booleans(), st.booleans())
def test_words_make_their_number_again(value, width, high_first, swapped):
    step = Step(write="x", to="bus", order="high-first" if high_first else None, swap_bytes=swapped)
    assert from_words(to_words(value, -(-200 // width), width, step), width, step) == value


def test_resets_are_known_by_their_names():
    names = ["rst", "i_reset", "rst_i", "ARESET", "rst_n", "rst_ni", "aresetn", "HRESETn", "nrst", "first", "burst"]
    ports = Ports(listed=[Port(name=name, way="input", width=1) for name in names])
    assert resets(ports) == [*names[:4], *(f"!{name}" for name in names[4:9])]
