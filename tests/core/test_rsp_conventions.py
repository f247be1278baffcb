"""What NIST means by a response file's sections, verdicts and lengths."""

import pytest

from pkbench_core.errors import BadRequestError
from pkbench_core.jobs.request import JobRequest
from pkbench_core.jobs.resolve import resolve
from pkbench_core.vectors.rsp import dump_rsp
from pkbench_core.vectors.sources import open_stored
from tests.support.archives import MANIFEST, MINE, written
from tests.support.instances import PROBE, open_instance
from tests.support.nist_files import taken
from tests.support.paths import DESIGNS

pytestmark = pytest.mark.xdist_group("rsp conventions")

FIELDS = {
    "sign": 'input.mlen = { size = 16 }\ninput.msg = { type = "bytes", size = 8, variable = true }\n'
    "output.smlen = { size = 16 }",
    "hash": 'input.msg = { type = "bytes", size = 8, variable = true }\noutput.md = { size = 8 }',
    "verify": "input.x = { size = 8 }\noutput.valid = { size = 1 }",
    "judge": "input.x = { size = 8 }\noutput.result = { size = 1 }",
    "sum": "input.x = { size = 8 }\noutput.result = { size = 8 }",
}
VERDICTS = """\
addend = 1
x = 1
y = 2
Result = P (0 )

x = 2
y = 99
Result = F (1 - Y changed)

x = 0
y = 1
Result = F (2 - X out of range)

x = 3
y = 4
Result = P (0 )
"""


@pytest.fixture(scope="module")
def instance(tmp_path_factory):
    """With the probe, and a design that has no model."""
    manifest = MANIFEST.replace("sets.w32", "sets.p224 = { bits = 8 }\nsets.p256 = { bits = 16 }\nsets.w32")
    for name, fields in FIELDS.items():
        manifest += f'[operations.{name}]\nnumber = 1\n{fields}\narchitectures.only.top = "core"\n'
    folder = written(tmp_path_factory.mktemp("mine"), {"manifest.toml": manifest.encode()})
    return open_instance(tmp_path_factory.mktemp("home"), designs=f"{DESIGNS}:{folder}")


def plain(instance, text, operation, **request):
    _, cases, skipped = taken(instance, text, scheme="mine", operation=operation, **request)
    return [(*inputs.values(), *expect.values()) for _, inputs, expect in cases], skipped


@pytest.mark.parametrize(
    "text",
    [
        VERDICTS,
        VERDICTS.replace("\n\n", "\n"),
        VERDICTS.replace("\n", "\r\n\r\n").upper(),
        VERDICTS.replace("P (0 )", "Pass").replace("F (1 - Y changed)", "Fail").replace("y = 1\n", ""),
        VERDICTS.replace("Result = P (0 )\n", "").replace("\n", "\n\n"),
        "addend = 1\n\nResult = P\nx = 1\ny = 2\n\nResult = F\nx = 2\ny = 99\n\nResult = F\nx = 0\n\nx = 3\ny = 4\n",
    ],
    ids=range(6),
)
def test_a_failing_record_must_be_refused_if_the_model_refuses_it_and_is_else_left_out(instance, text):
    _, cases, skipped = taken(instance, text, **PROBE)
    assert [(inputs["x"], expect) for _, inputs, expect in cases] == [(1, {"y": 2}), (0, None), (3, {"y": 4})]
    assert skipped == {"marked as failing: its answer is wrong on purpose, but its input is sound": 1}


def test_a_file_of_failing_records_passes_nothing(instance):
    with pytest.raises(BadRequestError, match=r"holds nothing .* Left out \(1\): marked as failing"):
        taken(instance, "x = 1\ny = 2\nResult = F\n", **MINE)


@pytest.mark.parametrize("operation", ["verify", "judge"])
def test_the_verdict_is_the_answer_of_an_operation_that_gives_one_bit(instance, operation):
    assert plain(instance, "x = 1\nResult = P\n\nx = 2\nResult = F (3 - S changed)\n", operation) == (
        [(1, 1), (2, 0)],
        {},
    )


def test_a_field_called_result_may_be_fifteen(instance):
    assert plain(instance, "x = 1\nresult = F\n", "sum") == ([(1, 15)], {})


@pytest.mark.parametrize(("text", "length"), [("33", 33), ("1000", 1000), ("0x21", 33), ("0021", 33), ("1a00", 0x1A00)])
def test_lengths_are_decimal_unless_they_show_otherwise(instance, text, length):
    assert plain(instance, f"mlen = {text}\nmsg = 10\nsmlen = 2453\n", "sign")[0] == [(length, b"\x10", 2453)]


@pytest.mark.parametrize(
    ("text", "words"), [("mlen = 2f", "is not decimal"), ("[scheme = mine]\nmlen = 1000", "write 0x3e8 or 0x1000")]
)
def test_a_length_in_doubt_is_refused(instance, text, words):
    with pytest.raises(BadRequestError, match=words):
        plain(instance, f"{text}\nmsg = 10\nsmlen = 1\n", "sign")


def test_written_lengths_read_back(instance):
    request = JobRequest(scheme="mine", operation="sign", vectors="mlen = 4096\nmsg = 10\nsmlen = 33\n")
    spec, design = resolve(request, instance.catalogue, instance.artifacts)
    text = dump_rsp(
        open_stored(spec.vectors, instance.artifacts).read(design.signature), design.contract, spec.set
    ).decode()
    assert plain(instance, text, "sign")[0] == [(4096, b"\x10", 33)]


def test_len_counts_the_bits_of_msg(instance):
    text = "[L = 1]\n\nLen = 0\nMsg = 00\nMD = 1\n\nLen = 8\nMsg = 00\nMD = 2\n\nLen = 13\nMsg = 0008\nMD = 3\n"
    assert plain(instance, text, "hash") == ([(b"", 1), (b"\0", 2)], {"its message is not a whole number of bytes": 1})


@pytest.mark.parametrize(("request_", "x"), [({}, 1), ({"set": "p256"}, 2), ({"parameters": {"bits": 16}}, 2)])
def test_sections_are_chosen_by_the_sets_own_names(instance, request_, x):
    text = "[P-224]\nx = 1\ny = 0\n[P-256,SHA-256]\n[Other words]\nx = 2\ny = 0\n[K-233]\nx = 3\ny = 0\nx = 4\ny = 0\n"
    cases, skipped = plain(instance, text, "apply", **request_)
    assert (cases, skipped["for another set: K-233"], sum(skipped.values())) == ([(x, 0)], 2, 3)


def test_a_scheme_without_such_sets_ignores_the_section(instance):
    assert len(taken(instance, "[P-256]\naddend = 1\nx = 1\ny = 2\n", **PROBE)[1]) == 1
