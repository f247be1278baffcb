"""Synthesizes small cores, and replays their netlists against what Verilator made of their RTL."""

import functools
import json
import random
import shlex
import subprocess

from pkbench_core.bench.packets import stimulus_line
from pkbench_core.netlist import ecp5, ice40
from pkbench_core.netlist.program import write_program
from pkbench_core.paths import HDL
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step

FAMILIES = {"ecp5": ecp5, "ice40": ice40}
PACKETS = 300

# It feeds every cycle's input to a core, and answers each packet with a digest of all that the core has given.
DUT = """
module dut (
    input  logic        clk_i, rst_i, in_valid_i, in_last_i, out_ready_i,
    input  logic [31:0] in_data_i,
    output logic        in_ready_o, out_valid_o, out_last_o,
    output logic [31:0] out_data_o, activity_o, activity_start_o
);
  logic [31:0] x, y, digest;
  core u_core (.clk_i, .rst_i, .x, .y);
  assign {in_ready_o, out_last_o, activity_o, activity_start_o} = {!out_valid_o, 1'b1, 64'b0};
  always_ff @(posedge clk_i) begin
    x <= in_data_i;
    digest <= rst_i ? 0 : {digest[30:0], digest[31]} + y;
    if (!out_valid_o) out_data_o <= digest;
    out_valid_o <= !rst_i && (out_valid_o ? !out_ready_i : in_valid_i && in_last_i);
  end
endmodule
"""


def netlist_flow(instance, root, cores):
    """``flow(core, family)`` gives a fresh netlist, and a function that replays one."""
    runner = Runner(instance.settings, instance.artifacts)
    bench, interpreter = ({p.name: p.read_bytes() for p in (HDL / "lib" / d).iterdir()} for d in ("bench", "replay"))
    words = random.Random(1)
    packets = ([words.getrandbits(32) for _ in range(50)] for _ in range(PACKETS))
    stimulus = "".join(stimulus_line(packet, wait=False, stalls=True) for packet in packets).encode()

    def make(tool, files, *commands):
        commands = tuple(map(shlex.split, commands))
        step = Step(
            name=tool, time_limit="simulate", tools=(tool,), files=files, commands=commands, products={"out": None}
        )
        return runner.read(runner.run(step).products["out"])

    @functools.cache
    def products(core, family):
        source = {"dut.sv": (DUT + cores[core]).encode()}
        ports = make(
            "verilator",
            bench | source | {"stimulus": stimulus},
            "verilator --cc --exe --top-module dut -Wno-fatal --Mdir obj dut.sv packets.cpp packet_core.cpp",
            "make -C obj -f Vdut.mk OBJCACHE=ccache OPT_FAST=-O0 VM_PARALLEL_BUILDS=0",
            "obj/Vdut stimulus replies 1 1000 +start=zeros +ports=out",
        )
        read = f"read_slang -j 1 {'-D ABSORBED' * (family == 'ecp5')} --top shell dut.sv shell.sv"
        synth = f"yosys -p '{read}; synth_{family} -top shell -json out'"
        return ports, json.dumps(json.loads(make("yosys", bench | source, synth))["modules"]["shell"])

    def build(core, family):
        ports, text = products(core, family)

        def replay(netlist, damage=lambda name, content: content):
            write_program(netlist, FAMILIES[family].MODELS, root / "program")
            for name, content in (("program", (root / "program").read_bytes()), ("ports", ports)):
                (root / name).write_bytes(damage(name, content))
            subprocess.run(["./replay", "program", "ports", "result"], cwd=root, check=True)
            return json.loads((root / "result").read_text())

        return json.loads(text), replay

    compile_it = "x86_64-conda-linux-gnu-g++ -O1 -static-libstdc++ -static-libgcc -o out replay.cpp"
    (root / "replay").write_bytes(make("gxx_impl_linux-64", bench | interpreter, compile_it))
    (root / "replay").chmod(0o755)
    return build


def cells(netlist, kind, name=""):
    return [cell for key, cell in netlist["cells"].items() if cell["type"] == kind and name in key]
