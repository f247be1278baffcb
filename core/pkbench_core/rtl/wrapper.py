"""The Verilog that a manifest stands for: its macros, and the module that the test bench and the shell expect."""

import re
from collections.abc import Mapping, Sequence

from pkbench_core.records.manifest import evaluate
from pkbench_core.records.ports import Port, Ports
from pkbench_core.rtl.verilog import is_keyword

PROBE = "pkbench_probe"
WRAPPER = "dut.sv"
CORE = "u_dut.u_core."
"""The path from the shell to the design's own top."""
MACRO_EXPRESSION = re.compile(r"\$\{([^}]*)\}")

# The streams and clocking that every core has, as (direction, width, name).
_PORTS = (
    ("input", 1, "clk_i"),
    ("input", 1, "rst_i"),
    ("input", 1, "in_valid_i"),
    ("output", 1, "in_ready_o"),
    ("input", 32, "in_data_i"),
    ("input", 1, "in_last_i"),
    ("output", 1, "out_valid_o"),
    ("input", 1, "out_ready_i"),
    ("output", 32, "out_data_o"),
    ("output", 1, "out_last_o"),
)
_ACTIVITY_PORTS = ("activity_o", "activity_start_o")
PACKET_PORTS = Ports(
    listed=[
        Port(name=name, way="output", width=32 if "data" in name else 1)
        for name in ("out_data_o", "in_ready_o", "out_last_o", "out_valid_o")
    ]
)
"""The outputs of the core interface, as the fixed shell and the port trace order them."""
_FLAT_WRAPPER = """\
// verilator lint_off ENUMVALUE
module dut (
    input  logic clk_i,
    input  logic [{inputs}-1:0] inputs_i,
    output logic [{outputs}-1:0] outputs_o
);
{body}endmodule
"""
_FLAT_SHELL = """\
// Registers every port of the measured module. Its inputs are shifted in through one pin.
module shell (
    input  logic clk_i,
    input  logic shift_i,
    input  logic serial_i
);
  logic shift_q;
  // With a start value, so that synthesis cannot take it for the address register of one of the core's memories.
  logic [{inputs}-1:0] inputs_q = '0;
  logic [{outputs}-1:0] outputs_d;
  // Kept, not folded into a pin: there one undefined output would make the others undefined, and lose their logic.
  (* keep *) logic [{outputs}-1:0] outputs_q;

  always @(posedge clk_i) begin
    shift_q <= shift_i;
    if (shift_q) inputs_q <= {inputs}'({{inputs_q, serial_i}});
    outputs_q <= outputs_d;
  end

  dut u_dut (.clk_i, .inputs_i(inputs_q), .outputs_o(outputs_d));
endmodule
"""


def macro_lines(
    defines: Mapping[str, bool | int | str], parameters: Mapping[str, int], listed: Mapping[str, str]
) -> str:
    """``listed`` are those of file lists and core files, over which the manifest's prevail."""

    def text(value: int | str) -> str:
        return MACRO_EXPRESSION.sub(lambda part: str(evaluate(part[1], parameters)), str(value))

    given = {name: value for name, value in listed.items() if name not in defines}
    given |= {name: text(1 if value is True else value) for name, value in defines.items() if value is not False}
    return "".join(f"`define {name} {value}\n" for name, value in given.items())


def wrapper(top: str, generics: Mapping[str, str], flags: int) -> str:
    """The module ``dut``: the core with its parameters bound and its activity flags padded to 32."""
    ports = [*_PORTS, *(("output", 32, name) for name in _ACTIVITY_PORTS)]
    declarations = [f"{way} logic {'[31:0] ' if width > 1 else ''}{name}" for way, width, name in ports]
    overrides = _overrides(generics)
    connections = [f".{name}" for _, _, name in _PORTS]
    connections += [f".{name}({name}[{flags - 1}:0])" for name in _ACTIVITY_PORTS if flags]
    padding = "".join(f"assign {name}[31:{flags}] = '0;\n" for name in _ACTIVITY_PORTS if flags < 32)
    return (
        f"module dut {_list(declarations)};\n{padding}{_name(top)} {overrides}u_core {_list(connections)};\nendmodule\n"
    )


def probe(top: str, generics: Mapping[str, str]) -> str:
    """For a module with any ports: it only binds the parameters, so that the tools can say what those ports are."""
    return f"module {PROBE};\n{_escaped(top)}{_overrides(generics)}u_core ();\nendmodule\n"


def flat_wrapper(top: str, generics: Mapping[str, str], ports: Ports) -> str:
    """The module ``dut`` for a core with any ports: its inputs are one vector there, and its outputs another."""
    lines, joined = list(ports.declarations.values()), {name: _escaped(name) for name in ports.declarations}
    for port in ports.listed:
        low, vector = ports.offsets.get(port.name, 0), "inputs_i" if port.way == "input" else "outputs_o"
        for piece, width in port.pieces or [("", port.width)]:
            bits, low = "clk_i" if port.name in ports.clocks else f"{vector}[{low}+:{width}]", low + width
            if piece:
                lines.append(f"assign {piece} = {bits};" if port.way == "input" else f"assign {bits} = {piece};")
            else:
                joined[port.name] = bits
    connections = _list([f".{_escaped(name)}({signal})" for name, signal in joined.items()])
    body = "".join(f"{line}\n" for line in (*lines, f"{_escaped(top)}{_overrides(generics)}u_core {connections};"))
    return _FLAT_WRAPPER.format(inputs=max(1, ports.bits("input")), outputs=ports.bits("output"), body=body)


def flat_shell(ports: Ports) -> str:
    return _FLAT_SHELL.format(inputs=max(1, ports.bits("input")), outputs=ports.bits("output"))


def _escaped(name: str) -> str:
    """It may be a keyword of SystemVerilog."""
    return f"\\{name} "


def _name(name: str) -> str:
    return _escaped(name) if is_keyword(name) else name


def strings_in(dut: bytes) -> dict[str, str]:
    """The generics of a wrapper that are strings, as Verilog."""
    return dict(re.findall(r'^    \.\\?(\w+) ?\((".*")\),?$', dut.decode(), re.MULTILINE))


def _overrides(generics: Mapping[str, str]) -> str:
    return f"#{_list([f'.{_name(name)}({value})' for name, value in generics.items()])} " if generics else ""


def _list(items: Sequence[str]) -> str:
    return "(\n    " + ",\n    ".join(items) + "\n)"
