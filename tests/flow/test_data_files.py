"""What a design includes or reads is part of it: found by both tools, hashed, bundled, and never taken from outside."""

import io
import zipfile

import pytest

from pkbench_core.errors import BadRequestError
from pkbench_core.jobs.bundle import make_bundle
from pkbench_core.jobs.request import JobRequest
from pkbench_core.uploads.contents import read_folder
from tests.support.instances import design_of, run_job
from tests.support.small_core import CORE, write_files

TABLE = [(0x01000193 * (number + 3)) % 2**32 for number in range(16)]
HEX = "".join(f"{word:08x}\n" for word in TABLE)
ROM = """
    module rom #(parameter FILE = "") (input wire [3:0] at, output wire [31:0] word);
      reg [31:0] words[0:15];
      initial $readmemh(FILE, words);
      assign word = words[at];
    endmodule"""


def reading(name):
    return f"reg [31:0] words[0:15];\ninitial $readmemh({name}, words);\nassign y = words[x[3:0]];"


@pytest.mark.slow
def test_data_is_found_from_the_source_or_the_design_and_bundled(own_core):
    body = """
      localparam NAME = "top";
      wire [31:0] a, b, c, d;
      rom #("tables/top.hex") u_from_design (x[3:0], a);
      rom #({"tables/", NAME, ".hex"}) u_computed (x[7:4], b);
      beside u_beside (x[11:8], c, d);
      assign y = a + b + c + d;"""
    beside = """
        module beside (input wire [3:0] at, output wire [31:0] word, other);
          reg [31:0] words[0:15], others[0:15];
          initial begin $readmemb("bits", words); $readmemh("../tables/top.hex", others); end
          assign {word, other} = {words[at], others[at]};
        endmodule"""
    bits = "\ufeff" + "".join(f"{word:032b}\r\n" for word in reversed(TABLE))
    files = {"rtl/rom.v": ROM, "rtl/beside.v": beside, "rtl/bits": bits, "tables/top.hex": HEX}

    def answer(x):
        return TABLE[x % 16] + TABLE[x // 16 % 16] + TABLE[15 - x // 256 % 16] + TABLE[x // 256 % 16]

    instance = own_core(body, answer, files=files)
    job = run_job(instance, **CORE, until="synthesize")
    assert job.failure is None
    assert job.netlist_check.passed
    with zipfile.ZipFile(io.BytesIO(make_bundle(job, instance.artifacts))) as bundle:
        assert bundle.read(f"pkbench-{job.id}/tables/top.hex").decode() == HEX


@pytest.mark.parametrize(
    ("body", "name"),
    [(reading('"t.hex"'), "t.hex"), ('`include "sub/t.inc"', "sub/t.inc"), (reading('{"t", "_low.hex"}'), "t_low.hex")],
    ids=["data", "include", "computed"],
)
def test_an_edit_of_such_a_file_changes_the_source_hash(own_core, tmp_path, body, name):
    instance = own_core(body, files={name: "1\n", "notes.txt": "1\n"})
    before = design_of(instance, **CORE).source_hash
    write_files(tmp_path, {"notes.txt": "2\n"})
    assert design_of(instance, **CORE).source_hash == before
    write_files(tmp_path, {name: "2\n"})
    assert design_of(instance, **CORE).source_hash != before


def split(path):
    """So that no string of the source is the whole name."""
    return f'{{"{path[:3]}", "{path[3:-5]}", "{path[-5:]}"}}'


@pytest.mark.parametrize(
    "body",
    [
        pytest.param(lambda outside: reading(f'"{outside}/rom.hex"'), id="absolute"),
        pytest.param(lambda outside: reading('"rom.hex"'), id="missing", marks=pytest.mark.slow),
        pytest.param(lambda outside: reading(f'"../{outside.name}/rom.hex"'), id="above", marks=pytest.mark.slow),
        pytest.param(lambda outside: reading(split(f"{outside}/rom.hex")), id="computed", marks=pytest.mark.slow),
        pytest.param(lambda outside: f'`include "{outside}/rom.hex.vh"', id="included"),
    ],
)
def test_a_file_that_is_not_the_designs_is_an_error_that_names_it(own_core, tmp_path_factory, body):
    outside = tmp_path_factory.mktemp("outside")
    write_files(outside, {"rom.hex": HEX, "rom.hex.vh": "assign y = 0;"})
    job = run_job(own_core(body(outside), lambda x: TABLE[x % 16]), **CORE, until="simulate")
    assert (job.failure.kind, job.simulation) == ("tool_error", None)
    assert "rom.hex" in job.failure.message


@pytest.mark.slow
def test_a_listed_source_outside_the_folder_brings_its_own_data(own_core, tmp_path_factory):
    shared = tmp_path_factory.mktemp("shared")
    write_files(shared, {"rom.v": ROM.replace('""', '"rom.hex"'), "rom.hex": HEX})
    sources = ["core.v", f"../{shared.name}/rom.v"]
    instance = own_core("rom u (x[3:0], y);", lambda x: TABLE[x % 16], sources=sources)
    assert run_job(instance, **CORE, until="synthesize").netlist_check.passed


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"files": {"big.txt": "1;" * 2**21}}, "its RTL is larger than the limit of 4 MiB"),
        ({"files": {"model.py": "1\n" * 2**20}}, "its Python is larger than the limit of 1 MiB"),
        ({"keys": 'include_dirs = ["/etc"]'}, "leaves the design's folder"),
        ({"keys": 'defines.SLOW = "${9 ** 9 ** 7}"'}, "is refused"),
    ],
    ids=["rtl", "python", "include folder", "macro"],
)
def test_an_upload_cannot_make_the_api_read_or_work_without_bounds(own_core, tmp_path, changes, words):
    instance = own_core('`include "big.txt"', **changes)
    with pytest.raises(BadRequestError, match=words):
        instance.submit(JobRequest(**CORE, upload=instance.uploads.add(read_folder(tmp_path)).upload))
