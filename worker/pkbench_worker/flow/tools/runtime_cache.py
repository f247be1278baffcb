"""A compiler cache that holds only Verilator's runtime library, so that a sandbox may read it.

That library is most of what a small simulator takes to compile, and it is the same for every design.
"""

import subprocess
from pathlib import Path

from pkbench_core.processes.scratch import scratch_folder
from pkbench_worker.flow.tools.conda import once
from pkbench_worker.flow.tools.toolchain import Toolchain, ccache_path

_COMMANDS = (
    ["verilator", "--cc", "--exe", "--no-timing", "--Mdir", "obj", "dut.sv"],
    ["make", "-C", "obj", "-f", "Vdut.mk", "OBJCACHE=ccache", "verilated.o", "verilated_threads.o"],
)


def runtime_cache(toolchain: Toolchain) -> Path:
    """Fills it on first use."""
    cache = toolchain.settings.toolchain / f"runtime-{toolchain.prefix.name}"

    def fill() -> None:
        with scratch_folder() as scratch:
            (scratch / "dut.sv").write_text("module dut;\nendmodule\n")
            env = toolchain.environment(scratch) | {"CCACHE_DIR": ccache_path(cache)}
            for program, *words in _COMMANDS:
                subprocess.run(
                    [*toolchain.launcher(program), *words], cwd=scratch, env=env, capture_output=True, check=True
                )

    once(Path(f"{cache}.ready"), fill, lambda _: None)
    return cache
