"""Builds a core into the test bench, with Verilator, and says how the result is run."""

from collections.abc import Mapping
from pathlib import Path

from pkbench_core.designs import design as designs
from pkbench_core.designs.code.tasks import STIMULUS
from pkbench_core.designs.design import BENCH_FOLDER, Design, bench_sources
from pkbench_core.jobs.request import JobSpec
from pkbench_core.records.failure import StartState
from pkbench_core.rtl.gathering import CPU, compiled
from pkbench_core.rtl.reading import SUPPORT, Reading
from pkbench_worker.flow.reading.vhdl import tap
from pkbench_worker.flow.steps.step import Step

BENCH = "bench"
REPLIES = "replies.txt"

_GUARD = "own_files.cpp"
_LENIENCE = ("--no-timing", "--timescale", "1ns/1ps", "--max-num-width", "16777216")


def with_waivers(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    """As Verilator reads them. The CPU is generated code, whose lint is not ours to mend."""
    return ({"waivers.vlt": (designs.BENCH / "waivers.vlt").read_bytes()} if CPU in sources else {}) | dict(sources)


def verilator_input(reading: Reading) -> tuple[dict[str, bytes], list[str]]:
    """Its files, and the arguments by which it reads them."""
    if not reading.lenient:
        sources = with_waivers(reading.sources)
        return sources, compiled(sources)
    waivers = {"waivers.vlt": (SUPPORT / "waivers.vlt").read_bytes()}
    return waivers | reading.sources, [*_LENIENCE, *waivers, *reading.arguments]


def build_step(reading: Reading, *, tracing: bool = False, at_random: bool = False) -> Step:
    host = "stir.cpp" if at_random else "steps.cpp" if reading.ports else "packets.cpp"
    compiled_bench = (host, "flat_core.cpp" if reading.ports else "packet_core.cpp")
    files, arguments = verilator_input(reading)
    arguments += [f"-D{tap.MACRO}"] * bool(reading.conversions)
    if reading.reads_files:
        files[_GUARD] = (SUPPORT / _GUARD).read_bytes()
        arguments += ["-LDFLAGS", "-Wl,--wrap=fopen", _GUARD]
    verilate = ["verilator", "--cc", "--exe", "--top-module", "dut", "-Wno-fatal", "-Werror-USERERROR", "-O3"]
    verilate += ["--x-assign", "unique", "--x-initial", "unique", "--Mdir", "obj", "-o", BENCH]
    # Linked so that a cached simulator does not depend on where the toolchain was.
    verilate += ["-LDFLAGS", "-static-libstdc++ -static-libgcc -Wl,--as-needed"]
    # A core with a CPU runs for tens of millions of cycles, which repays the longer compilation.
    effort = "OPT_FAST=-O2" if CPU in files else "OPT_FAST=-O1"
    return Step(
        name="trace-build" if tracing else "build",
        time_limit="simulate",
        tools=("verilator", "gxx_impl_linux-64"),
        files={**files, **{f"{BENCH_FOLDER}/{name}": text for name, text in bench_sources(*compiled_bench).items()}},
        commands=(
            [
                *verilate,
                *(["--trace-vcd"] if tracing else []),
                *arguments,
                *(f"{BENCH_FOLDER}/{name}" for name in compiled_bench),
            ],
            # As one file: with several, precompiling their headers takes longer than all the rest.
            ["make", "-C", "obj", "-f", "Vdut.mk", "OBJCACHE=ccache", effort, "VM_PARALLEL_BUILDS=0"],
        ),
        products={"obj/bench": None},
    )


def make_executable(folder: Path, name: str = BENCH) -> None:
    (folder / name).chmod(0o755)


def start_option(start: StartState) -> list[str]:
    return [] if start == "random" else [f"+start={start}"]


def bench_limits(design: Design, spec: JobSpec) -> list[str]:
    return [str(spec.vector_seed), str(design.architecture.watchdog_cycles)]


def bench_command(
    design: Design, spec: JobSpec, start: StartState, replies: str = REPLIES, stimulus: str = STIMULUS
) -> list[str]:
    return [f"./{BENCH}", stimulus, replies, *bench_limits(design, spec), *start_option(start)]
