"""A failed tool's message names its real errors."""

import shutil

import pytest

from pkbench_core.records.stage_errors import StageFailedError
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step
from pkbench_worker.flow.steps.tool_errors import MAX_ERRORS, errors_in

VERILATOR = ["verilator", "--lint-only", "-Wall", "-Wno-fatal", "-Werror-USERERROR", "t.sv"]
SLANG = ["yosys", "-p", "read_slang -j 1 --top t t.sv"]
GHDL = ["ghdl", "--synth", "t.vhd", "-e", "t"]
GXX = ["x86_64-conda-linux-gnu-g++", "t.c"]
ZIG = ["zig", "cc", "-target", "riscv32-freestanding", "-c", "t.c"]
LINT = 'module t(input [3:0] a, output [1:0] y);\n assign y = a; // error: "none"\n'
ENTITY = "entity t is port (a: in bit; y: out bit); end;\narchitecture r of t is begin\n"
NOTED = ENTITY + 'assert false report "hello" severity note;\n'
C = "#warning error: none\nint main() { return g; }\n"

BROKEN = {
    "verilator syntax": (VERILATOR, LINT + "wire w = +;\nendmodule", "%Error: t.sv:3:11: syntax error"),
    "verilator module": (VERILATOR, LINT + "nope u();\nendmodule", "%Error-MODMISSING: t.sv:3:1: Cannot find"),
    "verilator $error": (VERILATOR, LINT + 'if (1) $error("odd");\nendmodule', "%Error-USERERROR: t.sv:3:8: odd"),
    "verilator top": ([*VERILATOR, "--top", "zz"], LINT + "endmodule", "%Error: Specified --top-module 'zz'"),
    "slang module": (SLANG, LINT + "nope u();\nendmodule", "t.sv:3:1: error: unknown module 'nope'"),
    "slang top": (SLANG, "module u; endmodule", "error: 't' is not a valid top-level module"),
    "yosys syntax": (["yosys", "-p", "read_verilog t.sv"], LINT + "wire w = +;", "t.sv:3: ERROR: syntax error"),
    "yosys pass": (["yosys", "-p", "read_verilog t.sv; hierarchy -top zz"], "", "ERROR: Module `zz' not found"),
    "ghdl name": (GHDL, ENTITY + "y <= b;\nend;", 't.vhd:3:6: no declaration for "b"'),
    "ghdl assertion": (
        GHDL,
        NOTED + 'assert false report "too wide" severity failure;\nend;',
        "t.vhd:4:1:(assertion failure): too wide",
    ),
    "ghdl top": ([*GHDL[:-1], "zz"], ENTITY + "end;", "cannot find entity or configuration zz"),
    "g++": (GXX, C, "t.c:2:21: error: 'g' was not declared"),
    "linker": (GXX, "int f();\nint main() { return f(); }", "undefined reference to `f()'"),
    "zig": (ZIG, C, "t.c:2:21: error: use of undeclared identifier 'g'"),
    "nextpnr": (["nextpnr-ice40", "--hx8k", "--json", "t.json"], "{", "ERROR: Failed to parse JSON file 't.json'"),
    "python": (["python", "t.py"], "def f():\n    return {}[1] + 1\nf()", "t.py:2: error: KeyError: 1"),
    "python syntax": (["python", "t.py"], "\nx = = 1", "t.py:2: error: SyntaxError: invalid syntax"),
}


@pytest.mark.parametrize(("command", "source", "cause"), BROKEN.values(), ids=BROKEN)
def test_the_message_has_a_real_tools_first_error(instance, command, source, cause):
    if command[0] == "ghdl" and not shutil.which("ghdl"):
        pytest.skip("GHDL is not installed")
    files = dict.fromkeys(("t.sv", "t.vhd", "t.c", "t.json", "t.py"), f"{source}\n".encode())
    earlier = ["echo", "t.sv:1:1: error: of a command that succeeded"]
    with pytest.raises(StageFailedError) as raised:
        Runner(instance.settings, instance.artifacts).run(Step("try", "simulate", (), files, [earlier, command], {}))
    assert cause in raised.value.failure.message


SUMMARY = "ERROR: Design elaboration failed; see full log for details\n"
ASSERTION = "[0] %Fatal: core.v:21: Assertion failed in TOP.dut.u_core: too wide"
READMEM = "%Error: rom.hex:5: $readmem file address beyond bounds of array"


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (f"a.v:3:2: error: unknown\n{SUMMARY}", "a.v:3:2: error: unknown"),
        (f"a.v:3:2: err{SUMMARY}or: unknown\n", "a.v:3:2: error: unknown"),
        ("2.1. Analyzing desERROR: No such pass.\nign\n", "ERROR: No such pass"),
        ("a.v:3:1: warning: odd\nerror: y = 1;\n^~~~~\nERROR: Real.\n", "ERROR: Real"),
        ("a.vhd:1:3:warning: odd\na.vhd:2:3:note: see\na.vhd:4:5:error: real\n", "a.vhd:4:5:error: real"),
        (f"{ASSERTION}\n%Error: core.v:21: Verilog $stop\nAborting...\n", ASSERTION),
        (f"%Warning: b.hex:0: $readmem file not found\n{READMEM}\nAborting...\n", READMEM),
        ("%Warning-WIDTH: a.v:1:1: ERROR: no\n%Error: Exiting due to 1 warning(s)\n", None),
        (SUMMARY, None),
    ],
)
def test_mixed_and_misleading_lines(log, cause):
    assert errors_in(log.splitlines(keepends=True)) == ([cause] if cause else [])


@pytest.mark.parametrize("command", [VERILATOR, SLANG], ids=["verilator", "slang"])
@pytest.mark.parametrize("count", [3, 3 * MAX_ERRORS])
def test_all_errors_are_given_at_once_within_a_bound(instance, command, count):
    source = "module t;\n" + "".join(f"wire w{n} = absent{n} + 1;\n" for n in range(count)) + "endmodule\n"
    step = Step("try", "simulate", (), {"t.sv": source.encode()}, [command], {})
    with pytest.raises(StageFailedError) as raised:
        Runner(instance.settings, instance.artifacts).run(step)
    _, *errors, last = raised.value.failure.message.split("\n")
    assert all(f"absent{n}'" in errors[n] for n in range(min(count, MAX_ERRORS)))
    assert (errors[MAX_ERRORS:], last) == (["There are more errors."] * (count > MAX_ERRORS), "See try.log.")
