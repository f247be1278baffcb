"""The step that builds a core into the test bench, with Verilator."""

from collections.abc import Mapping

from pkbench_core.designs.catalogue import HDL
from pkbench_core.designs.rtl import CPU, compiled
from pkbench_worker.flow.step import Step


def with_waivers(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    """As Verilator reads them. The CPU is generated code, whose lint is not ours to mend."""
    return ({"waivers.vlt": (HDL / "lib/bench/waivers.vlt").read_bytes()} if CPU in sources else {}) | dict(sources)


def build_step(sources: Mapping[str, bytes], *, tracing: bool = False) -> Step:
    sources = with_waivers(sources)
    verilate = ["verilator", "--cc", "--exe", "--top-module", "dut", "-Wno-fatal", "-O3"]
    verilate += ["--x-assign", "unique", "--x-initial", "unique", "--Mdir", "obj", "-o", "bench"]
    # Linked so that a cached simulator does not depend on where the toolchain was.
    verilate += ["-LDFLAGS", "-static-libstdc++ -static-libgcc -Wl,--as-needed"]
    bench = ["bench.cpp", "recorder.h"] if tracing else ["bench.cpp"]
    return Step(
        name="trace-build" if tracing else "build",
        stage="simulate",
        tools=("verilator", "gxx_impl_linux-64"),
        files={**sources, **{name: (HDL / "lib/bench" / name).read_bytes() for name in bench}},
        commands=(
            [*verilate, *(["--trace-vcd"] if tracing else []), *compiled(sources), "bench.cpp"],
            # As one file: with several, precompiling their headers takes longer than all the rest.
            ["make", "-C", "obj", "-f", "Vdut.mk", "OBJCACHE=ccache", "OPT_FAST=-O1", "VM_PARALLEL_BUILDS=0"],
        ),
        products={"obj/bench": None},
    )
