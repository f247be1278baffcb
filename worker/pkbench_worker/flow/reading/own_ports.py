"""Wraps a module that lacks the core interface, so that the bench and the shell can reach its ports."""

import re
from dataclasses import replace

from pkbench_core.bench.host.names import spelt
from pkbench_core.designs.design import Design
from pkbench_core.designs.interfacing import bad_interface, blaming_the_interface
from pkbench_core.records.ports import Port, Ports
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.rtl import vhdl
from pkbench_core.rtl.files import SourceFile
from pkbench_core.rtl.reading import Reading
from pkbench_core.rtl.wrapper import PROBE, WRAPPER, flat_wrapper
from pkbench_core.targets.family import Family
from pkbench_worker.flow.reading.primitives import buffers, clock_pins, with_primitives
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step


def _refusal(message: str) -> StageFailedError:
    return StageFailedError("tool_error", message)


def wrapped(runner: Runner, design: Design, reading: Reading, family: Family) -> Reading:
    """``reading`` has the ports that elaboration found. This adds which are clocks, and the wrapper."""
    top, ports = design.architecture.top, reading.ports
    if ports is None:
        script = reading.yosys_command(PROBE, "--ast-compilation-only", "-Wno-unconnected-port")
        _run_yosys(runner, with_primitives(runner, reading, family, simulated=False), [script])
        raise _refusal(f"The ports of {top} cannot be read.")
    if unfit := [port.name for port in ports.listed if port.way == "inout"]:
        raise _refusal(f"No register fits an inout port of {top}: {', '.join(unfit)}.")
    if unfit := [port.name for port in ports.listed if not port.width]:
        raise _refusal(f"These ports of {top} are not made of bits: {', '.join(unfit)}.")
    if not ports.bits("output"):
        raise _refusal(f"{top} has no output, so synthesis would leave nothing of it.")
    clocks = _named_clocks(design, ports)
    if not clocks and (clocks := clocking_inputs(runner, design, reading, ports, family)):
        if design.architecture.interface:
            raise bad_interface(design, (), f"{clocks[0]} clocks the core's registers, so name it as `clock`")
        if len(clocks) > 1:
            advice = "Name with --clock each that the shell's one clock is to drive"
            raise _refusal(f"Several inputs of {top} reach a clock pin: {', '.join(clocks)}. {advice}.")
    listed = _as_declared(ports.listed, top, reading)
    return _with_wrapper(design, reading, Ports(listed=listed, declarations=ports.declarations, clocks=clocks))


def _as_declared(listed: list[Port], top: str, reading: Reading) -> list[Port]:
    """GHDL numbers each port's bits from 0, but an address's lowest index says what it counts."""
    for file in reading.files:
        if file.type == "vhdl" and (entity := vhdl.outline(file.content).entities.get(top.lower())):
            return [port.model_copy(update={"low": port.low or entity.lowest_index(port.name)}) for port in listed]
    return listed


def _with_wrapper(design: Design, reading: Reading, ports: Ports) -> Reading:
    wrapper = SourceFile(WRAPPER, flat_wrapper(design.architecture.top, design.generics, ports).encode())
    return replace(reading, ports=ports, files=(*(file for file in reading.files if file.name != WRAPPER), wrapper))


def _named_clocks(design: Design, ports: Ports) -> list[str]:
    """VHDL's names have no case."""
    bits = [port.name for port in ports.of("input") if port.width == 1]
    interface, found = design.architecture.interface, []
    if interface and interface.clock:
        with blaming_the_interface(design):
            found.append(spelt(interface.clock, bits, ("clock",), "input of one bit named"))
    known = {name.lower(): name for name in bits} | {name: name for name in bits}
    for name in design.architecture.clocks:
        if name not in known and name.lower() not in known:
            raise _refusal(f"The clock {name} is not an input of {design.architecture.top} with one bit.")
        found.append(known.get(name) or known[name.lower()])
    return found


def clocking_inputs(runner: Runner, design: Design, reading: Reading, ports: Ports, family: Family) -> list[str]:
    """Those of one bit that reach a clock pin, through any gate, inverter or buffer."""
    pins = "".join(f":+{cell}[{','.join(names)}]" for cell, names in clock_pins(runner, reading, family).items())
    passing = "".join(f":+{cell}[I,I0,I1,O]" for cell in buffers(runner, reading, family))
    back = f"%cie* %ci*{passing} %cie*" if passing else "%cie*"
    reading = with_primitives(runner, _with_wrapper(design, reading, ports), family, simulated=False)
    script = [
        reading.yosys_command("dut"),
        "splitnets -ports i:*",
        "opt_clean",
        f"select -write clocks.txt t:* %ci1:+[CLK,RD_CLK,WR_CLK]{pins} w:* %i {back} %a i:* %i",
    ]
    listed = _run_yosys(runner, reading, script, "clocks.txt")
    bits = {int(bit or 0) for bit in re.findall(r"/inputs_i(?:\[(\d+)\])?", listed)}
    return [port.name for port in ports.of("input") if port.width == 1 and ports.offsets[port.name] in bits]


def _run_yosys(runner: Runner, reading: Reading, script: list[str], product: str = "ports.ys") -> str:
    files = reading.sources | {"ports.ys": "".join(f"{line}\n" for line in script).encode()}
    step = Step("ports", "synthesize", ("yosys",), files, (["yosys", "-s", "ports.ys"],), {product: None})
    return runner.read(runner.run(step, record=False).products[product]).decode()
