"""File lists, FuseSoC's core files, and the files that a top never reaches."""

import re

import pytest

from pkbench_core.errors import BadRequestError, TooLargeError
from pkbench_core.rtl.gathering import rtl_files
from pkbench_core.rtl.generics import parse_generic
from pkbench_core.rtl.project import MAX_UPLOADED_LIST_BYTES, Project
from pkbench_core.rtl.wrapper import probe
from pkbench_core.uploads.archives import read_archive
from pkbench_core.uploads.contents import read_folder
from tests.support.archives import edited, written, zipped
from tests.support.small_core import write_files

TREE = dict.fromkeys(["rtl/a.v", "rtl/b c.sv", "inc/x.vh"], "")
LIST = '// The core\n+incdir+inc\n+define+A=3+B\nrtl/a.v # First\n"rtl/b c.sv"\n'


def project(folder, files, *sources, **options):
    write_files(folder, files)
    return Project(folder, **options).add_patterns(sources or ["all.f"])


def kept(found):
    return {file.name: file for file in rtl_files(found, probe("top", {}), "", "top") if file.path}


@pytest.mark.parametrize(
    "content",
    [
        LIST,
        LIST.encode("utf-8-sig"),
        LIST.encode("utf-16"),
        LIST.replace("\n", "\r\n\r\n"),
        LIST.replace("\n", "\r"),
        LIST.replace("rtl/", ".\\rtl\\"),
        LIST.replace("rtl/", "$ROOT//rtl/").replace("+inc\n", "+${ROOT}/inc+$(ROOT)/none\n"),
        "-Iinc -D A=3 -DB \\\n rtl/a.v /* not\n rtl/old.v */ 'rtl/b c.sv' rtl/../rtl/a.v",
        "-sv -timescale 1ns/1ps +notimingchecks -incdir inc --define=A=3 -d B -Wall rtl/*.v rtl/b\\ c.sv tb.cpp",
        "-F rtl/own.f -f all.f",
        "-f sim/from_the_top",
    ],
)
def test_every_spelling_of_a_list_means_the_same(tmp_path, content):
    nested = {"rtl/own.f": '+incdir+../inc +define+A=3 +define+B a.v "b c.sv"', "sim/from_the_top": LIST}
    decoys = {"a.v": "", "sim/rtl/a.v": ""}
    found = project(tmp_path, TREE | nested | decoys | {"all.f": content}, trusted=False, variables={"ROOT": "."})
    assert list(found.sources) == ["rtl/a.v", "rtl/b c.sv"]
    assert (found.include_dirs, found.defines) == (["inc"], {"A": "3", "B": "1"})


def test_values_keep_their_apostrophes_and_escaped_quotes(tmp_path):
    text = r"""+define+K=8'hff+L=4'd1 +define+F=\"a.hex\" -DG='"b c"' -DW=$clog2(8) -GMHZ=62.5 --top-module top"""
    found = project(tmp_path, {"all.f": text})
    assert found.defines == {"K": "8'hff", "L": "4'd1", "F": '"a.hex"', "G": '"b c"', "W": "$clog2(8)"}
    assert (found.generics("top"), found.generics("inner")) == ({"MHZ": 62.5}, {})


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("rtl/gone.v", "there is no file 'rtl/gone.v'"),
        ("-f", "nothing follows -f"),
        ("+define+1A", "'1A' is not a macro's name"),
        ("-UFAST", "'-UFAST' changes the design"),
        ("$OWN_FOLDER/a.v", "the variable 'OWN_FOLDER' is not set"),
        ("+define+A=${OWN_FOLDER}", "the variable 'OWN_FOLDER' is not set"),
        *(
            (f"{option}{path}", "lies outside the uploaded folder")
            for option in ("", "-f ", "-F ", "-v ", "-y ", "+incdir+")
            for path in ("../other.v", "rtl/../../*", "..\\other.v", "TMP/other.v")
        ),
    ],
)
def test_a_list_of_an_upload_is_refused_at_its_line(tmp_path, monkeypatch, line, fault):
    monkeypatch.setenv("OWN_FOLDER", "rtl")
    write_files(tmp_path, {"other.v": ""})
    with pytest.raises(BadRequestError, match=f"^all.f:2: .*{re.escape(fault)}"):
        project(tmp_path / "sent", TREE | {"all.f": "rtl/a.v\n" + line.replace("TMP", str(tmp_path))}, trusted=False)


def test_a_local_list_sees_the_environment_and_other_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("OWN_FOLDER", str(tmp_path))
    write_files(tmp_path, {"other.v": ""})
    assert list(project(tmp_path / "own", {"all.f": "$OWN_FOLDER/other.v"}).sources) == ["../other.v"]


def test_an_uploads_lists_have_a_limit(tmp_path):
    with pytest.raises(TooLargeError, match="1 MiB"):
        project(tmp_path, {"all.f": " " * (MAX_UPLOADED_LIST_BYTES + 1)}, trusted=False)


def test_verilog_with_the_ending_of_a_list_is_a_source(tmp_path):
    assert list(project(tmp_path, {"top.vf": "module top;\nendmodule\n"}, "top.vf").sources) == ["top.vf"]


def test_libraries_supply_only_what_is_missing(tmp_path):
    files = {
        "all.f": "top.v -v cells.v -y lib -y later +libext+.v",
        "top.v": "module top; a u (); b v (); c w (); endmodule module a; endmodule",
        "cells.v": "module a; old o (); endmodule module b; endmodule",
        **dict.fromkeys(["lib/c.v", "lib/backup.v", "later/c.v"], "module c; endmodule"),
        "lib/d.v": "`define top\nmodule d; endmodule",
    }
    found = kept(project(tmp_path, files))
    assert found.keys() == {"top.v", "cells.v", "lib/c.v"}
    assert re.findall(rb"module (\w);", found["cells.v"].content) == [b"b"]


TOP = "module top; {} endmodule"
PACKAGE = {"p.sv": "package p; localparam Wide = 3; endpackage"}
LEAF = "module leaf; endmodule"


@pytest.mark.parametrize(
    ("body", "needed"),
    [
        ("leaf u ();", {"a.v": LEAF, "b.v": "module leaf; wire other; endmodule"}),
        ("`ifdef X leaf u (); `endif", {"a.v": LEAF}),
        ("`MAKE(le)", {"m.v": "`define MAKE(x) x``af u ();\nmodule m; endmodule", "a.v": LEAF}),
        ("`ifdef FAST `endif", {"a.v": f"`define FAST\n{LEAF}"}),
        ("`ifdef FAST `endif", {"a.v": f"`undef FAST\n{LEAF}"}),
        ("`ifdef FAST `endif", {"a.v": f'`include "a.vh"\n{LEAF}', "a.vh": "`define FAST"}),
        ("wire [p::Wide:0] w;", PACKAGE),
        ("wire [Wide:0] w;", PACKAGE | {"a.sv": f"import p::*;\n{LEAF}"}),
        ("word_t w;", {"a.sv": f"typedef logic [7:0] word_t;\n{LEAF}"}),
        ("", {"b.sv": "bind top leaf u ();", "a.v": LEAF}),
        ("", {"b.sv": "module m; endmodule bind top.inner leaf u ();", "a.v": LEAF}),
        ("bus.sink port;", {"a.sv": "interface bus; endinterface"}),
        ("udp (q, d);", {"a.v": "primitive udp (q, d); endprimitive"}),
        ("const u ();", {"a.v": "module const (input a); endmodule"}),
        ("leaf u ();", {"a.v": "`DECLARE(le, af)\nmodule other; endmodule"}),
        ("leaf u ();", {"a.v": "modul leaf; endmodule module other; endmodule"}),
        ("e u ();", {"e.vhd": "entity e is end; architecture a of e is component LEAF end component;", "a.v": LEAF}),
    ],
)
def test_what_bears_on_the_top_is_kept_and_nothing_else(tmp_path, body, needed):
    strays = {
        "tb.sv": '`timescale 1ns/1ps\n`include "tb.vh"\nimport uvm_pkg::*;\nmodule tb; top u (); endmodule : tb',
        "tb.vh": "`define TB_ONLY 1",
        "checks.sv": "bind tb watcher u (.w);",
        "watcher.sv": 'module watcher; initial $readmemh("big.hex", m); endmodule',
        "q.sv": "package q; import gone::*; endpackage",
    }
    write_files(tmp_path, {"big.hex": "0"})
    found = project(
        tmp_path,
        strays | needed | {"top.v": TOP.format(body)},
        "*.v",
        "*.sv",
        *filter(re.compile(".*vhd").match, needed),
    )
    assert kept(found).keys() == {"top.v", *needed}


@pytest.mark.parametrize(("body", "is_kept"), [("", False), ('`define BODY "body.vh"\n`include `BODY\n', True)])
def test_a_header_that_nothing_names_counts_only_if_a_macro_may(tmp_path, body, is_kept):
    files = {"top.v": TOP.format(body), "body.vh": "leaf u ();", "leaf.v": LEAF}
    assert ("leaf.v" in kept(project(tmp_path, files, *files))) == is_kept


def test_a_header_that_a_list_names_is_compiled_unless_it_is_included(tmp_path):
    files = {"all.f": "top.v fast.vh body.vh", "fast.vh": "`define FAST", "body.vh": "`ifdef FAST wire w; `endif"}
    found = kept(project(tmp_path, files | {"top.v": TOP.format('`include "body.vh"\n')}))
    assert [name for name, file in found.items() if file.type != "verilog-header"] == ["fast.vh", "top.v"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0x20", 32),
        ("-3", -3),
        ("8'hF_F", 255),
        ("true", 1),
        ("62.5", 62.5),
        ("1e3", 1e3),
        ("TRUE", "TRUE"),
        ('"12"', "12"),
        ("inf", "inf"),
    ],
)
def test_a_value_has_the_kind_that_it_is_typed_as(text, value):
    assert repr(parse_generic("P", text)) == repr(value)


@pytest.mark.parametrize("text", ["", "3O", "62,5", "4'hff", "8'bxx", "1e999"])
def test_what_only_looks_like_a_number_is_no_string(text):
    with pytest.raises(BadRequestError, match="is not a number"):
        parse_generic("P", text)


CORE = """CAPI=2:
name: me:ip:top:1.0
filesets:
  rtl:
    file_type: systemVerilogSource
    files: [{inc/x.vh: {is_include_file: true}}, rtl/a.v, "target_sim ? (tb.sv)", {pins.xdc: {file_type: xdc}}]
    depend: [">=me:ip:leaf:2"]
parameters:
  MHZ: {datatype: real, paramtype: vlogparam, default: 48.0}
  FAST: {datatype: bool, paramtype: vlogdefine, default: true}
  SLOW: {datatype: bool, paramtype: vlogdefine, default: false}
scripts: {mark: {cmd: [touch, MARK]}}
generators: {marker: {command: mark.py}}
generate: {marked: {generator: marker}}
targets:
  default: &default {filesets: [rtl], toplevel: top, parameters: [MHZ=62.5, FAST, SLOW], hooks: {pre_build: [mark]}}
  made: {<<: *default, generate: [marked]}
"""
LEAF_CORE = """CAPI=2:
name: me:ip:leaf:{}
filesets: {{rtl: {{files: [leaf.v], file_type: verilogSource}}}}
targets: {{default: {{filesets: [rtl]}}}}
"""
CORES = TREE | {"top.core": CORE, "broken.core": "CAPI=2:\n[", "new/leaf.v": "", "old/leaf.v": ""}
CORES |= {"old/leaf.core": LEAF_CORE.format(1), "new/leaf.core": LEAF_CORE.format(2)}


@pytest.mark.slow
@pytest.mark.parametrize("trusted", [True, False])
def test_a_core_file_gives_its_files_dependencies_and_parameters(tmp_path, trusted):
    files = CORES | {"top.core": CORE.replace("MARK", str(tmp_path / "mark")).replace("\n", "\r\n").encode("utf-8-sig")}
    found = project(tmp_path, files, "top.core", trusted=trusted)
    assert (list(found.sources), found.include_dirs) == (["new/leaf.v", "rtl/a.v"], ["inc"])
    assert (found.top, found.generics("top"), found.defines) == ("top", {"MHZ": 62.5}, {"FAST": "1"})
    assert not (tmp_path / "mark").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changed", "target", "fault"),
    [
        ({}, "made", "needs the generator marker, and none is run"),
        ({}, "lint", "no target lint; choose one of: default, made"),
        ({"new/FUSESOC_IGNORE": ""}, None, "meet its dependencies.*leaf.*cannot be read: broken.core"),
        ({"copy/leaf.core": LEAF_CORE.format(2)}, None, "new/leaf.core and copy/leaf.core supply the same"),
        ({"top.core": CORE.replace("rtl/a.v", "../a.v")}, None, "'../a.v' lies outside"),
        ({"top.core": CORE.replace("rtl/a.v", "$OWN_FOLDER/a.v")}, None, r"no file '\$OWN_FOLDER/a.v'"),
        (
            {"top.core": CORE.replace("rtl/a.v", "far.v") + "provider: {name: git, repo: none}"},
            None,
            "nothing is fetched",
        ),
        ({"top.core": CORE.replace("filesets:\n", "filesets: a: b\n")}, None, "in line 3"),
        ({"top.core": "CAPI=1\n"}, None, "must be `CAPI=2:`"),
    ],
)
def test_a_core_file_is_refused_with_its_fault(tmp_path, monkeypatch, changed, target, fault):
    monkeypatch.setenv("OWN_FOLDER", "rtl")
    with pytest.raises(BadRequestError, match=f"^top.core: .*{fault}"):
        project(tmp_path, CORES | changed, "top.core", trusted=False, core_target=target)


def test_ignored_files_that_a_list_or_a_string_names_are_uploaded(tmp_path):
    used = edited('["rtl/*.v"]', """["gen/all.f"]\ngenerics.ROM = '"gen/rom.hex"'""") | {
        "gen/all.f": b"-F more.f",
        "gen/more.f": b"../rtl/core.v made.v",
        "gen/made.v": b"module made; initial $readmemh(ROM, m); endmodule",
        "gen/rom.hex": b"0",
    }
    everything = used | {".gitignore": b"gen/", "gen/secret.v": b""}
    assert read_folder(written(tmp_path, everything)) == read_archive(zipped(everything)) == used
