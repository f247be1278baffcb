"""A user's core in plain Verilog, one word in and one word out, around a few lines that a test gives."""

from pkbench_core.instance import Instance

CORE = {"scheme": "small", "operation": "apply"}
INPUTS = [(0x9E3779B9 * (number + 1)) % 2**32 for number in range(10)]

_MANIFEST = """\
name = "small"

[operations.apply]
number = 1
input.x = { size = 32 }
output.y = { size = 32 }
vectors = "apply.rsp"

[operations.apply.architectures.only]
top = "core"
"""
_FRAME = """\
module core (
    input wire clk_i, rst_i, in_valid_i, in_last_i, out_ready_i,
    input wire [31:0] in_data_i,
    output wire in_ready_o, out_valid_o, out_last_o,
    output wire [31:0] out_data_o
);
  reg [2:0] state;
  reg [31:0] x, answer;
  wire [31:0] y;
  assign in_ready_o = state == 0;
  assign out_valid_o = state >= 6;
  assign out_last_o = state == 7;
  assign out_data_o = state == 6 ? answer : 32'd0;
  always @(posedge clk_i) begin
    if (in_ready_o && in_valid_i) x <= in_data_i;
    if (state == 5) answer <= y;
    if (rst_i) state <= 0;
    else if (state == 0 ? in_valid_i && in_last_i : !out_valid_o || out_ready_i) state <= state + 3'd1;
  end
"""


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def small_core(
    base, folder, body, answer=lambda x: x + 7, *, inputs=INPUTS, keys="", files=None, sources=("**/*.v",), **settings
):
    """An instance with `base`'s cache. `body` drives y from x, which holds from state 1; y is taken in state 5."""
    write_files(folder, {"manifest.toml": f"{_MANIFEST}sources = {list(sources)}\n{keys}", **(files or {})})
    (folder / "core.v").write_text(f"{_FRAME}{body}\nendmodule\n")
    (folder / "apply.rsp").write_text("".join(f"x = {x:x}\ny = {answer(x) % 2**32:x}\n\n" for x in inputs))
    return Instance(base.settings.model_copy(update={"designs": folder, **settings}))


def cited_line(folder, place):
    name, _, line = place.partition(":")
    return (folder / name).read_text().splitlines()[int(line) - 1]
