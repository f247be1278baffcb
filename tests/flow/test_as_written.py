"""RTL that the tools would read as another design is refused, and sound RTL that looks like it is not."""

import re
import shutil

import pytest

from pkbench_core.designs.any_module import AnyModule
from pkbench_core.instance import Instance
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.targets.devices import DEVICES
from pkbench_core.uploads.contents import read_folder
from pkbench_worker.check.folder import check_folder
from pkbench_worker.flow.reading.sources import for_synthesis
from pkbench_worker.flow.reading.vhdl import ghdl
from pkbench_worker.flow.steps.runner import Runner
from tests.support.instances import design_of, run_job
from tests.support.small_core import CORE, cited_line, write_files

needs_ghdl = pytest.mark.skipif(not shutil.which("ghdl"), reason="GHDL is not installed")
MEASURE = {"scheme": "module-m", "operation": "measure", "device": "ecp5-25f"}


@pytest.fixture
def module(lasting_instance, tmp_path):
    """Makes an instance that measures the module `m` of some files."""

    def make(files):
        write_files(tmp_path / "given", files)
        (tmp_path / "made").mkdir()
        AnyModule("m", [tmp_path / "given" / name for name in files]).write(tmp_path / "made")
        return Instance(lasting_instance.settings.model_copy(update={"designs": tmp_path / "made"}))

    return make


@pytest.fixture
def refusal(module):
    """Why those files are not given to Yosys; empty if they are."""

    def read(files):
        instance = module(files)
        try:
            for_synthesis(
                Runner(instance.settings, instance.artifacts), design_of(instance, **MEASURE), DEVICES["ecp5-25f"]
            )
        except StageFailedError as error:
            return error.failure.message
        return ""

    return read


def cases(**named):
    return [pytest.param(*(each if isinstance(each, tuple) else [each]), id=name) for name, each in named.items()]


def top(body="ip u (a, p);"):
    return f"""module m (input clk, input [7:0] a, output reg [7:0] y);
      wire [7:0] p, q;
      {body}
      always @(posedge clk) y <= p + a;
    endmodule
    """


def ip(body="assign p = ~a;", before=""):
    return f"{before}module ip (input [7:0] a, output [7:0] p);\n{body}\nendmodule\n"


BUS = "interface bus; logic [7:0] d; modport source (output d); modport sink (input d); endinterface\n"


@pytest.mark.parametrize(
    ("user", "stub"),
    cases(
        old_style=(top(), "module ip (a, p) /* synthesis syn_black_box */; input [7:0] a; output [7:0] p; endmodule"),
        attribute=(top(), ip(before="(* blackbox *) ")),
        cell=(top(), ip(before="`celldefine\n") + "`endcelldefine\n"),
        translate_off=(top(), ip("wire w = a[0];\n// synopsys translate_off\nassign p = a;\n// synopsys translate_on")),
        ifdef=(top(), ip("`ifndef SYNTHESIS\nassign p = ~a;\n`endif")),
        no_branch=(top(), ip('localparam MAKER = 0; if (MAKER == 1) assign p = ~a; initial $display("none");')),
        deep=(
            top("for (genvar i = 0; i < 1; i++) mid u[0:0] (a, p);"),
            ip("") + ip("ip u (.*);").replace("module ip", "module mid"),
        ),
        into_a_primitive=(top("ip u (a, q); LUT4 l (.A(q[0]), .B(a[0]), .C(a[1]), .D(a[2]), .Z(p[0]));"), ip("")),
        by_its_path=(top("ip u (.a(a), .p()); assign p = u.p;"), ip("")),
        interface=(top("bus b (); ip u (b); assign p = b.d;"), f"{BUS}module ip (bus.source b); endmodule"),
    ),
)
def test_a_module_with_no_body_is_refused(refusal, user, stub):
    assert " the module ip has outputs, and no body" in refusal({"m.v": user, "stub.sv": stub})


def test_a_top_with_no_body_is_refused(refusal):
    assert refusal({"m.v": "\nmodule m (input a, output y); endmodule"}).startswith("m.v:2: the module m has outputs")


@pytest.mark.parametrize(
    ("user", "other"),
    cases(
        unreached=(top("assign p = a;"), ip("")),
        other_branch=(top("if (0) ip u (a, p); else assign p = a;"), ip("")),
        unread=(top("ip u (a, q), v (a, ); assign p = a;"), ip("")),
        only_inputs=(top("ip u (a); assign p = a;"), "module ip (input [7:0] a); endmodule"),
        watching=(top("bus b (); ip u (b); assign p = a;"), f"{BUS}module ip (bus.sink b); endmodule"),
        driving=(top("bus b (); ip u (b); assign p = b.d;"), f"{BUS}module ip (bus b); assign b.d = 1; endmodule"),
        constant=(top(), "module ip (input [7:0] a, output logic [7:0] p = 3); endmodule"),
        net=(top(), "module ip (a, p); input [7:0] a; output [7:0] p; wire [7:0] p = ~a; endmodule"),
        gates=(top(), ip("not n[7:0] (p, a);")),
        for_synthesis=(top(), ip("`ifdef SYNTHESIS\nassign p = ~a;\n`endif")),
        by_a_task=(
            top(),
            "module ip (input [7:0] a, output reg [7:0] p); task t; p = a; endtask always_comb t; endmodule",
        ),
    ),
)
def test_what_only_looks_like_a_stub_is_not_refused(refusal, user, other):
    assert refusal({"m.v": user, "other.sv": other}) == ""


@pytest.mark.parametrize(("body", "named"), [("assign p = nowhere;", "'nowhere'"), ('`include "gone.vh"', "'gone.vh'")])
def test_a_body_with_an_error_is_not_taken_for_a_stub(refusal, body, named):
    assert named in refusal({"m.v": top(), "other.sv": ip(body)})


@pytest.mark.slow
@pytest.mark.parametrize("attribute", ["", "(* blackbox *)"], ids=["bare", "blackbox"])
def test_a_stub_of_a_primitive_stands_for_the_real_cell(own_core, attribute):
    stub = f"{attribute} module LUT4 #(parameter [15:0] INIT = 0) (input A, B, C, D, output Z); endmodule"
    body = "LUT4 #(.INIT(16'h6996)) u (.A(x[0]), .B(x[1]), .C(x[2]), .D(x[3]), .Z(y[0])); assign y[31:1] = x[31:1];"
    instance = own_core(body, lambda x: x & ~1 | (x % 16).bit_count() % 2, files={"cells.v": stub})
    job = run_job(instance, **CORE, device="ecp5-25f", until="synthesize")
    assert job.failure is None
    assert job.netlist_check.passed


def package(step):
    return f"package numbers; localparam STEP = {step}; endpackage\n"


@pytest.mark.parametrize(
    ("files", "named"),
    cases(
        module=({"a.v": ip(), "b.v": ip("assign p = a;")}, "module ip"),
        stub=({"a.v": ip(""), "b.v": ip()}, "module ip"),
        by_a_macro=(
            {"a.v": "`define K 1\n" + ip("assign p = `K;"), "b.v": "`undef K\n`define K 2\n" + ip("assign p = `K;")},
            "module ip",
        ),
        package=({"a.v": package(1) + ip("assign p = numbers::STEP;"), "b.v": package(2)}, "package numbers"),
        interface=({"a.v": BUS + ip("bus b (); assign p = b.d;"), "b.v": BUS.replace("7", "3")}, "interface bus"),
    ),
)
def test_two_different_definitions_are_refused(refusal, files, named):
    message = refusal({"m.v": top(), **files})
    assert f" the {named} has different definitions, in a.v (line " in message
    assert ", b.v (line " in message


@pytest.mark.parametrize(
    "files",
    cases(
        copies={"a.v": ip(), "b.v": "// A copy.\n" + ip("assign   p=~a; /* The same. */")},
        chosen={"a.v": f"`ifdef FAST\n{ip()}`endif", "b.v": f"`ifndef FAST\n{ip('assign p = a;')}`endif"},
        guarded={
            name: f"`ifndef IP\n`define IP\n{ip(f'assign p = {k};')}`endif" for k, name in enumerate(["a.v", "b.v"])
        },
        unused={"a.v": ip() + package(1) + "module tb; endmodule", "b.v": package(2) + "module tb; wire w; endmodule"},
        as_in_the_library={"a.v": ip("ram u (a, p);") + ip().replace("module ip", "module ram")},
    ),
)
def test_definitions_that_leave_no_doubt_are_not_refused(refusal, files):
    assert refusal({"m.v": top(), **files}) == ""


ADDER = "module adder (input [31:0] a, output [31:0] b); assign b = a + {}; endmodule\n"


def test_a_stale_copy_is_refused_by_run_and_check_and_in_an_upload(own_core, tmp_path):
    files = {"rtl/Copy of adder.v": ADDER.format(7), "rtl/adder.v": ADDER.format(8)}
    instance = own_core("adder u (x, y);", files=files)
    [fault] = check_folder(tmp_path, instance.settings, print)
    assert "in rtl/Copy of adder.v (line 1), rtl/adder.v (line 1)." in fault.message
    assert (fault.file.name, fault.style) == ("Copy of adder.v", False)
    for upload in (None, instance.uploads.add(read_folder(tmp_path)).upload):
        job = run_job(instance, **CORE, upload=upload, until="simulate")
        assert (job.failure.message, job.simulation) == (f"rtl/Copy of adder.v:1: {fault.message}", None)


@pytest.mark.parametrize(
    ("other", "named"),
    cases(
        in_simulation=(f"`ifdef VERILATOR\n{ADDER.format(8)}`endif", "adder"),
        the_shells_name=(f"{ADDER.format(7)}module shell (input a, output b); assign b = a; endmodule", "shell"),
    ),
)
def test_a_core_has_one_definition_for_each_tool(own_core, other, named):
    instance = own_core("adder u (x, y);", files={"adder.v": ADDER.format(7), "a.v": other})
    assert f"module {named} has different" in run_job(instance, **CORE, until="simulate").failure.message


IEEE = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;\n"
BYTE = "std_logic_vector(7 downto 0)"
INDEX = "to_integer(unsigned(b(1 downto 0)))"
PORTS = f"port (clk, en : in std_logic; a, b : in {BYTE}; y : out {BYTE});"
SIGNALS = f"""signal s : {BYTE};
  signal started : {BYTE} := x"00";
  signal flag : std_logic;
  signal wide : std_logic_vector(63 downto 0);
  type bytes is array (0 to 3) of {BYTE};
  signal bank : bytes;"""


def architecture(body, of="m", name="rtl", declarations=SIGNALS):
    return f"architecture {name} of {of} is\n  {declarations}\nbegin\n{body}\nend;\n"


def entity(body, name="m", **more):
    return f"{IEEE}entity {name} is {PORTS} end;\n{architecture(body, name, **more)}"


def logic(body):
    return f"process (all)\n\tvariable v : {BYTE};\nbegin {body} end process;"


def clocked(body, edge="rising"):
    return logic(f"if {edge}_edge(clk) then {body} end if;").replace("(all)", "(clk)")


LATCH, DROPPED = "{} is a latch", "GHDL dropped the register {},"


@needs_ghdl
@pytest.mark.parametrize(
    ("body", "fault", "name"),
    cases(
        latch=("s <= a when en = '1'; y <= s;", LATCH, "s"),
        with_a_start=("started <= a when en = '1'; y <= started;", LATCH, "started"),
        of_one_bit=("flag <= a(0) when en = '1'; y <= b(7 downto 1) & flag;", LATCH, "flag"),
        read_only_when_open=("s <= a when en = '1'; y <= s when en = '1' else b;", LATCH, "s"),
        on_the_clocks_level=("process (clk) begin if clk = '1' then s <= a; end if; end process; y <= s;", LATCH, "s"),
        generated=(
            "g : for i in 0 to 7 generate\nsignal t : std_logic;\nbegin t <= a(i) when en; y(i) <= t; end generate;",
            LATCH,
            "t",
        ),
        variable=(
            clocked("s <= a;") + logic("if en then v := s; end if; if b(0) then y <= v; else y <= b; end if;"),
            LATCH,
            "v",
        ),
        bank=(clocked(f"if en then bank({INDEX}) <= a; end if;") + "y <= bank(0) xor bank(1);", DROPPED, "bank"),
        falling=(clocked(f"s({INDEX}) <= en;", "falling") + "y <= s;", DROPPED, "s"),
        in_a_variable=(clocked(f"v({INDEX}) := en; y <= v;"), DROPPED, "v"),
    ),
)
def test_vhdl_of_which_ghdl_loses_a_part_is_refused(refusal, lasting_instance, tmp_path, body, fault, name):
    place, _, message = refusal({"m.vhd": entity(body)}).partition(": ")
    if fault == DROPPED and not ghdl.is_old(Runner(lasting_instance.settings, lasting_instance.artifacts)):
        assert message == ""
        return
    assert message.startswith(fault.format(name))
    assert re.search(rf"\b{name} (:|<=) ", cited_line(tmp_path / "given", place))


@needs_ghdl
@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    cases(
        unknown="flag <= 'X'; wide <= (others => 'X'); y <= a when en else wide(6 downto 0) & flag;",
        never_assigned="y <= a when en else s;",
        temporary=logic('y <= b; if a = x"01" then v := a xor b; end if; if a = x"01" then y <= v; end if;'),
        temporary_in_a_case=logic(
            """if b(1 downto 0) = "01" then v := a; end if;
            case b(1 downto 0) is when "01" => y <= v; when "10" => y <= a; when others => y <= b; end case;"""
        ),
        temporary_in_an_else=logic("if en = '1' then v := a; end if; if en = '0' then y <= b; else y <= v; end if;"),
        temporary_in_a_loop=logic(
            "y <= b; for i in 0 to 3 loop exit when a(i); v := a xor b; exit when b(i); y <= v; end loop;"
        ),
        ram=clocked(f"if en then bank({INDEX}) <= a; end if; y <= bank({INDEX});"),
        decoder=clocked(f"v := (others => '0'); v({INDEX}) := en; y <= v;"),
        as_advised=clocked(f"for i in 0 to 3 loop if i = {INDEX} then bank(i) <= a; end if; end loop;")
        + "y <= bank(0) xor bank(1);",
        with_a_reset=clocked(f'if en then s <= x"00"; else s({INDEX}) <= a(0); end if;') + "y <= s;",
    ),
)
def test_sound_vhdl_is_not_refused(refusal, body):
    assert refusal({"m.vhd": entity(body)}) == ""


@needs_ghdl
@pytest.mark.slow
def test_a_latch_that_nothing_reads_is_refused_only_by_a_current_ghdl(refusal, lasting_instance):
    is_old = ghdl.is_old(Runner(lasting_instance.settings, lasting_instance.artifacts))
    assert ("s is a latch" in refusal({"m.vhd": entity("s <= a when en; y <= b;")})) != is_old


def user_of(unit="entity work.ip", output="y"):
    return entity(
        f"u : {unit} port map (clk, en, a, b, {output});", declarations=f"component ip {PORTS} end component;"
    )


HIDDEN = "-- pragma translate_off\n{}\n-- pragma translate_on\n"
VHDL_IP = entity("y <= a;", "ip")
SECOND = IEEE + architecture("y <= b;", "ip", "old")
CONSTANTS = "package numbers is constant STEP : integer := {}; end;\n"
NO_BODY, TWO = "the entity ip has outputs, and no body", "has different definitions, in a.v"


@needs_ghdl
@pytest.mark.slow
@pytest.mark.parametrize(
    ("user", "files", "fault"),
    cases(
        empty=(user_of(), {"a.vhd": entity("", "ip")}, NO_BODY),
        hidden=(user_of("ip"), {"a.vhd": entity(HIDDEN.format("y <= a;"), "ip")}, NO_BODY),
        stub_in_verilog=(
            user_of("ip"),
            {"a.v": "module ip (input clk, en, input [7:0] a, b, output [7:0] y); endmodule"},
            NO_BODY.replace("entity", "module"),
        ),
        entities=(user_of(), {"a.vhd": VHDL_IP, "b.vhd": entity("y <= b;", "IP")}, TWO),
        architectures=(user_of(), {"a.vhd": VHDL_IP, "b.vhd": SECOND}, TWO),
        packages=(
            "use work.numbers.all;\n" + entity("y <= a;"),
            {"a.vhd": CONSTANTS.format(1), "b.vhd": CONSTANTS.format(2)},
            TWO,
        ),
        languages=(user_of("ip"), {"a.v": ip(), "b.vhd": VHDL_IP}, TWO),
        unread=(user_of(output="open").replace("u :", "y <= a; u :"), {"a.vhd": entity("", "ip")}, ""),
        copies=(user_of(), {"a.vhd": VHDL_IP, "b.vhd": f"-- A copy.\n{VHDL_IP.replace('y <= a', 'Y<=A')}"}, ""),
        chosen=(user_of("entity work.ip(old)"), {"a.vhd": VHDL_IP, "b.vhd": SECOND}, ""),
        in_one_file=(user_of(), {"a.vhd": VHDL_IP + SECOND}, ""),
        for_simulation=(
            user_of(),
            {"a.vhd": VHDL_IP, "b.vhd": HIDDEN.format(entity("y <= b;", "ip")) + CONSTANTS.format(1)},
            "",
        ),
        unused=(entity("y <= a;"), {"a.vhd": VHDL_IP, "b.vhd": entity("", "ip")}, ""),
    ),
)
def test_each_unit_of_vhdl_in_use_has_one_body(refusal, user, files, fault):
    message = refusal({"m.vhd": user, **files})
    assert fault in message if fault else message == ""


@needs_ghdl
def test_an_unbound_component_is_named(module):
    job = run_job(module({"m.vhd": user_of("ip")}), **MEASURE, until="synthesize")
    assert "unknown module 'ip'" in job.failure.message
