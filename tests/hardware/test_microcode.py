"""The tools that write microcode."""

import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pkbench_hdl.coprocessor import routines
from pkbench_hdl.coprocessor.geometry import Geometry, assemble
from pkbench_hdl.engine.modular import ModularProgram
from pkbench_hdl.engine.windows import Group, power_from_buckets
from pkbench_hdl.formula import ONE, R_SQUARED, ZERO, Result, allocate, steps_of, variable
from pkbench_hdl.schedule import Task, schedule
from pkbench_hdl.words import split, word_count
from tests.support.instances import design_of
from tests.support.packets import FIRMWARE, OK, REFUSED, check_exchanges, words_of

OPERATORS = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul}
PRIME = 0xDDBBF1FD

places = st.sampled_from("abcd")
tasks = st.builds(
    Task,
    reads=st.dictionaries(places, st.integers(0, 1), max_size=2),
    writes=st.dictionaries(places, st.integers(2, 9), max_size=1),
    uses=st.lists(st.tuples(st.sampled_from("uv"), st.integers(0, 3)), unique=True, max_size=3),
)


@given(st.lists(tasks, max_size=25))
def test_a_schedule_reads_what_the_order_meant_and_shares_no_unit(tasks):
    starts = schedule(tasks)
    uses = [(unit, start + offset) for task, start in zip(tasks, starts, strict=True) for unit, offset in task.uses]
    assert len(set(uses)) == len(uses)
    for index, task in enumerate(tasks):
        for place, delay in task.reads.items():
            writers = [i for i, other in enumerate(tasks) if place in other.writes]
            landed = sorted((starts[i] + tasks[i].writes[place], i) for i in writers)
            seen = [i for cycle, i in landed if cycle <= starts[index] + delay]
            assert seen[-1:] == [i for i in writers if i < index][-1:]


@given(
    st.lists(st.tuples(st.sampled_from(sorted(OPERATORS)), st.integers(0, 99), st.integers(0, 99)), max_size=20),
    st.lists(st.integers(0, 99), min_size=3, max_size=3),
)
def test_steps_assign_all_at_once_even_in_place(operations, chosen):
    slots = variable("x", 3)
    values, numbers = [*slots, ZERO], [11, 222, 3333, 0]
    memory = dict(zip(values, numbers, strict=True))
    for kind, *operands in operations:
        a, b = (index % len(values) for index in operands)
        values.append(OPERATORS[kind](values[a], values[b]))
        numbers.append(OPERATORS[kind](numbers[a], numbers[b]) % PRIME)

    steps = steps_of({slot: values[index % len(values)] for slot, index in zip(slots, chosen, strict=True)})
    temporaries = allocate(steps, range(24))
    for kind, *operands in steps:
        d, a, b = (temporaries[value] if isinstance(value, Result) else value for value in operands)
        memory[d] = OPERATORS[kind](memory[a], memory[b]) % PRIME
    assert [memory[slot] for slot in slots] == [numbers[index % len(values)] for index in chosen]


@pytest.mark.parametrize("cores", [1, 2, 4])
@pytest.mark.parametrize(
    "max_bits", [256, 512, pytest.param(1024, marks=pytest.mark.slow), pytest.param(2048, marks=pytest.mark.vectors)]
)
def test_the_longest_operands_fit_the_microcode_memory(cores, max_bits):
    geometry = Geometry(cores, max_bits)
    assert assemble(geometry, max_bits // 32, sums=False).entries == {"multiply": 0}
    assert len(assemble(geometry, min(max_bits, 512) // 32, sums=True).entries) == 3


def test_a_listing_shows_each_core_in_each_cycle():
    listing = routines.multiply(4, 2)
    lines = str(listing).splitlines()
    assert len(lines) == len(listing.rows)
    assert sum(line.count("LD y0, B+0") == 2 for line in lines) == 1


def test_a_sum_that_grows_in_a_loop_is_refused_by_the_compiler():
    program = ModularProgram(PRIME, 3, 1)
    (x,) = program.receive("x", 1)
    with program.loop(program.public_digits(0x12)):
        program.assign({x: x + x})
    with pytest.raises(OverflowError, match="outgrow"):
        program.firmware()


def check_on_engine(instance, program, exchanges):
    """Each exchange is the body of a request, and the whole reply."""
    design = design_of(instance, scheme="ceilidh", operation="multiply", set="p32", architecture="fast")
    loading = ("firmware", [FIRMWARE, *words_of(program.firmware())], [OK])
    requests = [(str(body), [1, *body], reply) for body, reply in exchanges]
    check_exchanges(instance, design, [loading, *requests], stalls=False)


@pytest.mark.slow
def test_a_check_that_ends_an_operation_still_refuses(lasting_instance):
    program = ModularProgram(PRIME, 3, 1)
    a, b = program.receive("x", 2)
    program.require_zero([a - b])
    check_on_engine(lasting_instance, program, [([5, 5], [OK]), ([5, 6], [REFUSED]), ([7, 7], [OK])])


@pytest.mark.slow
@pytest.mark.parametrize("exponents", [[0, 1, 15], [0, 0x0123456789ABCDEF, 2**64 - 1]], ids=["one digit", "sixteen"])
def test_buckets_give_the_power(lasting_instance, exponents):
    bits = max(exponents).bit_length()
    program = ModularProgram(PRIME, 3, 1)
    (base,) = program.receive("base", 1)
    field = Group([ONE], lambda a, b: [a[0] * b[0]], lambda a: [a[0] * a[0]])
    program.send(power_from_buckets(program, field, [base * R_SQUARED], program.receive_digits(bits)))
    exchanges = [([12345, *split(each, word_count(bits))], [pow(12345, each, PRIME), OK]) for each in exponents]
    check_on_engine(lasting_instance, program, exchanges)
