"""What `pkbench new --from` makes of a module's ports, and where it puts that."""

import re
import tomllib
from pathlib import Path

import pytest

from pkbench_core.bench.host.script import Script
from pkbench_core.designs.any_module import AnyModule
from pkbench_core.designs.catalogue import Catalogue, Scheme, parse_manifest
from pkbench_core.designs.design import Design
from pkbench_core.designs.existing_core import folder_for
from pkbench_core.designs.first_manifest import Task, first_manifest
from pkbench_core.errors import BadRequestError
from pkbench_core.records.ports import Port, Ports

AXI = (
    "#awaddr:16 #awvalid #wdata:32 #wstrb:4 #wvalid #bready #araddr:16 #arvalid #rready",
    "#awready #wready #bvalid #arready #rdata:32 #rvalid",
)


def ports_of(inputs, outputs):
    named = [(way, *each.split(":")) for way, text in (("input", inputs), ("output", outputs)) for each in text.split()]
    return Ports(listed=[Port(name=name, way=way, width=int(*width or [1])) for way, name, *width in named])


def written(inputs, outputs, task=None):
    return first_manifest("mine", task or Task.of(None, None), {"top": "core"}, ports_of(inputs, outputs))


def uncommented(text):
    return text.replace("  # {", "  {")


def interface_of(text):
    [operation] = tomllib.loads(uncommented(text))["operations"].values()
    return operation["architectures"]["main"]["interface"]


@pytest.mark.parametrize(
    ("inputs", "clock", "reset"),
    [
        ("clk rst", "clk", "rst"),
        ("clk_en clk_i rst_ni", "clk_i", "!rst_ni"),
        ("ACLK ARESETN", "ACLK", "!ARESETN"),
        ("soft_reset wb_clk_i reset_n", "wb_clk_i", "!reset_n"),
        ("first burst block", None, None),
    ],
)
def test_the_clock_and_the_reset(inputs, clock, reset):
    found = interface_of(written(f"{inputs} a:32", "b:32"))
    assert (found.get("clock"), found.get("reset")) == (clock, reset)


@pytest.mark.parametrize(
    ("inputs", "outputs", "buses"),
    [
        (*(each.replace("#", "s_axi_") for each in AXI), ["axi4-lite prefix=s_axi_"]),
        (*(each.replace("#", "bus.") for each in AXI), ["axi4-lite prefix=bus."]),
        ("PSEL PENABLE PWRITE PADDR:8 PWDATA:32", "PRDATA:32 PREADY", ["apb prefix="]),
        (
            "psel_s penable_s pwrite_s paddr_s:8 pwdata_s:32",
            "prdata_s:32",
            ["apb psel=psel_s penable=penable_s pwrite=pwrite_s paddr=paddr_s pwdata=pwdata_s prdata=prdata_s"],
        ),
        ("haddr_i:8 htrans_i:2 hwrite_i hwdata_i:32 hready_i", "hrdata_o:32 hreadyout_o", ["ahb-lite prefix="]),
        ("i_wb_cyc i_wb_stb i_wb_we i_wb_addr:8 i_wb_data:32", "o_wb_ack o_wb_data:32", ["wishbone prefix=wb_"]),
        (
            "cs we address:8 write_data:32",
            "read_data:32",
            ["memory address=address write_data=write_data read_data=read_data write=we enable=cs latency=1"],
        ),
        (
            "cs_n write addr:8 writedata:32",
            "readdata:32 waitrequest",
            [
                "memory address=addr write_data=writedata read_data=readdata write=write "
                "enable=!cs_n ready=!waitrequest latency=1"
            ],
        ),
        (
            "we waddr:8 wdata:32 raddr:8",
            "rdata:32",
            ["memory address=waddr write_data=wdata enable=we", "memory address=raddr read_data=rdata latency=1"],
        ),
        (
            "s_axis_tvalid s_axis_tdata:64 s_axis_tlast m_axis_tready",
            "s_axis_tready m_axis_tvalid m_axis_tdata:64",
            [
                "stream valid=s_axis_tvalid data=s_axis_tdata ready=s_axis_tready last=s_axis_tlast",
                "stream valid=m_axis_tvalid data=m_axis_tdata ready=m_axis_tready",
            ],
        ),
        (
            "din_valid din:8 dout_ready",
            "din_ready dout_valid dout:8",
            ["stream valid=din_valid data=din ready=din_ready", "stream valid=dout_valid data=dout ready=dout_ready"],
        ),
        (
            "valid_i data_i:8 ready_i",
            "valid_o data_o:8 ready_o",
            ["stream valid=valid_i data=data_i ready=ready_o", "stream valid=valid_o data=data_o ready=ready_i"],
        ),
    ],
)
def test_the_buses_take_all_their_ports_and_the_guess_suits_them(inputs, outputs, buses):
    text = written(f"clk {inputs}", outputs)
    found = interface_of(text)["buses"].values()
    assert [" ".join([bus.pop("kind"), *(f"{key}={each}" for key, each in bus.items())]) for bus in found] == buses
    assert "other ports" not in text
    design, ports = design_of(uncommented(text)), ports_of(f"clk {inputs}", outputs)
    assert Script(design.contract, design.architecture.interface, ports).moves


def design_of(text):
    manifest = parse_manifest(Path("manifest.toml"), text.encode())
    [operation] = manifest.operations
    return Design(Scheme(Path(), manifest), operation, "main", manifest.sets[manifest.default_set])


def test_a_bus_that_lacks_a_signal_is_listed_as_ports():
    text = written("clk psel pwrite paddr:8 pwdata:32", "prdata:32")
    assert "buses" not in interface_of(text)
    assert re.search(r"input +paddr +8 bits\n", text)


def test_wide_ports_become_fields_and_flags_become_steps():
    text = written("clk start_n enable hold_n mode:2 data_i:96", "busy data_o:96")
    assert interface_of(text) == {
        "clock": "clk",
        "tie": {"enable": 1, "hold_n": 1},
        "steps": [
            {"write": "data_i", "to": "data_i"},
            {"pulse": "!start_n"},
            {"wait": "!busy"},
            {"read": "data_o", "from": "data_o"},
        ],
    }
    assert "input.data_i = { size = 96 }\noutput.data_o = { size = 96 }\n" in text


def test_a_schemes_fields_find_their_ports_by_name_and_then_by_width():
    task = Task.of(None, Catalogue().get("x25519"))
    assert interface_of(written("clk go point:256 scalar_in:256", "q:256 q_valid", task))["steps"] == [
        {"write": "scalar", "to": "scalar_in"},
        {"write": "u", "to": "point"},
        {"pulse": "go"},
        {"wait": "q_valid"},
        {"read": "product", "from": "q"},
    ]


def test_every_bundled_operation_gets_a_manifest_that_loads_and_has_no_step():
    for scheme in Catalogue().all():
        for operation in scheme.manifest.operations:
            design = design_of(written(*(each.replace("#", "") for each in AXI), Task.of(operation, scheme)))
            assert design.operation.input == scheme.manifest.operations[operation].input
            assert design.architecture.interface.steps == []


@pytest.mark.parametrize(
    ("operation", "scheme", "message"),
    [(None, "ml-kem", "choose one of .*encaps"), ("sign", "x25519", "multiply"), ("A b", None, "small letter")],
)
def test_a_bad_operation(operation, scheme, message):
    with pytest.raises(BadRequestError, match=message):
        Task.of(operation, scheme and Catalogue().get(scheme))


@pytest.mark.parametrize(
    ("current", "files", "wanted", "expected"),
    [
        ("repo", ["repo/ip/rtl/a.v"], None, "repo"),
        ("repo/ip", ["repo/ip/rtl/a.v"], None, "repo/ip"),
        ("repo/ip/rtl", ["repo/ip/rtl/a.v", "repo/lib/b.v"], None, "repo"),
        ("work", ["work/repo/rtl/a.v"], None, "work/repo"),
        (".", ["loose/rtl/a.v"], None, "loose/rtl"),
        (".", ["repo/ip/rtl/a.v"], "repo/ip", "repo/ip"),
        (".", ["repo/a.v"], "repo/ip", None),
        (".", ["repo/a.v", "loose/b.v"], None, None),
    ],
)
def test_the_folder_holds_the_sources_and_is_never_the_home(tmp_path, monkeypatch, current, files, wanted, expected):
    for folder in ("repo/.git", "work/repo/.git", current):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path / current)
    module = AnyModule("core", [tmp_path / each for each in files])
    if expected:
        assert folder_for(module, wanted and tmp_path / wanted) == tmp_path / expected
    else:
        with pytest.raises(BadRequestError, match="all the sources"):
            folder_for(module, wanted and tmp_path / wanted)
