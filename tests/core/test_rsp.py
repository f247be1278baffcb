"""NIST-style response files."""

import json

import pytest

from pkbench_core.errors import BadRequestError, TooLargeError
from pkbench_core.jobs.request import JobRequest
from pkbench_core.jobs.resolve import resolve
from pkbench_core.vectors.json_file import VectorFile
from pkbench_core.vectors.rsp import dump_rsp
from pkbench_core.vectors.sources import as_given
from tests.support.instances import PROBE, design_of
from tests.support.vector_files import vector_file

CLEAN = """\
# Made by hand.
[Adder]

addend = 0000000a

count = 0
x = 00000001
y = 0000000b

count = 1
x = 0
expect = refused

count = 2
addend = ff
x = 1
y = 100
"""
CASES = [(0xA, 1, 0xB), (0xA, 0, None), (0xFF, 1, 0x100)]


def stored(instance, data, **request):
    given = as_given(data if isinstance(data, bytes) else data.encode())
    spec, design = resolve(JobRequest(**PROBE | request, vectors=given), instance.catalogue, instance.artifacts)
    return spec, VectorFile.of(json.loads(instance.artifacts.read(spec.vectors))).read(design.signature)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("Made", "Créé").encode("cp1252"),
        CLEAN.upper(),
        CLEAN.replace(" = ", "=").replace("x=", "\tx = 0x").strip(),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("y = 100", "y = 100  # carries\nseed = not hex\nmlen = 33"),
        CLEAN.replace("expect = refused", "FAIL"),
        CLEAN.replace("addend = 0000000a", "[addend = a]"),
        "".join(line for line in CLEAN.splitlines(keepends=True) if not line.startswith("count")),
    ],
    ids=range(13),
)
def test_ordinary_variants_read_the_same(instance, data):
    _, groups = stored(instance, data)
    found = [(g.key["addend"], case.input["x"], case.expect and case.expect["y"]) for g in groups for case in g.cases]
    assert found == CASES


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("x = 00000001", "x = 1g", "line 7: x"),
        ("x = 00000001", "x = 100000000", "line 7: x"),
        ("x = 00000001", "x 00000001", "line 7: expected name = value"),
        ("y = 0000000b", "", "line 6: the record that starts here has no y"),
        ("y = 100", "", "line 14: the record that starts here has no y"),
        ("addend = 0000000a", "", "line 6: the record that starts here has no addend"),
        ("[Adder]", "[scheme = rainbow]", "the file is for 'rainbow'"),
        (CLEAN, "seed = 1", "no line names a field; the fields are: addend, x, y"),
        (CLEAN, " \r\n", "the file is empty"),
    ],
    ids=range(9),
)
def test_errors_name_the_line(instance, old, new, words):
    with pytest.raises(BadRequestError, match=words):
        stored(instance, CLEAN.replace(old, new))


def test_too_many_cases(instance):
    with pytest.raises(TooLargeError, match="10,000 cases"):
        stored(instance, "addend = 1\n" + "x = 1\ny = 2\n" * 10_001)


@pytest.mark.parametrize("name", ["rainbow.sign.n8", "mqq.decrypt.n45", "eta-t.ibe-decrypt.m97", "ecc.multiply.p256"])
def test_what_is_written_reads_back(instance, name):
    file = vector_file(name)
    names = {"scheme": file["scheme"], "operation": file["operation"]}
    design = design_of(instance, **names, vectors=file)
    groups = VectorFile.of(file).read(design.signature)
    spec, again = stored(instance, dump_rsp(groups, design.contract, file["set"]), **names)

    def plain(groups):
        return [(group.key, case.input, case.expect) for group in groups for case in group.cases]

    assert (spec.set, plain(again)) == (file["set"], plain(groups))
