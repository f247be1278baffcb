"""The pinned tools: where they come from, how they are started, and what they are called in a result."""

import functools
import os
import subprocess
import sys
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import pkbench_core
from pkbench_core.designs.catalogue import HDL, library_python_files
from pkbench_core.designs.design import digest_of
from pkbench_core.runtime.settings import Settings
from pkbench_worker.flow.conda import Progress, ensure_prefix, once

NATIVE = {
    "yosys": "0.69",
    "verilator": "5.052",
    "gxx_impl_linux-64": "16.2.0",
    "make": "4.4.1",
    "ccache": "4.14",
    "redis-server": "8.8.0",
}
NEXTPNR = ("nextpnr-ecp5", "nextpnr-ice40")

# Tools see no other variable of the worker's, so CXXFLAGS or VERILATOR_ROOT cannot change a result.
_INHERITED = ("HOME", "PYTHONPATH", "PYTHONUSERBASE")

version = functools.cache(metadata.version)


class ToolchainError(Exception):
    pass


def toolset(settings: Settings) -> dict[str, str]:
    """The version of everything here that has a say in a result. Nothing is installed to learn it."""
    toolchain, found = Toolchain(settings, Path()), {"pkbench": _own_version()}
    for tool in ("yosys", "verilator", "gxx_impl_linux-64", "zig", *NEXTPNR):
        try:
            found[tool] = toolchain.version(tool)
        except ToolchainError:
            found[tool] = "missing"
    return found


@functools.cache
def _own_version() -> str:
    """With a hash of the flow, which changes in a checkout while the version does not."""
    core = Path(pkbench_core.__file__).parent
    judging = (core / f"{name}.py" for name in ("fields", "figures", "plugin", "results", "vectors"))
    files = [
        *judging,
        *sorted(Path(__file__).parent.glob("*.py")),
        *sorted(HDL.glob("lib/bench/*")),
        *library_python_files(),
    ]
    return f"{version('pkbench')}+{digest_of([path.read_bytes() for path in files])[:8]}"


@dataclass(frozen=True)
class Toolchain:
    settings: Settings
    prefix: Path

    @classmethod
    def ensure(cls, settings: Settings, progress: Progress) -> "Toolchain":
        """Installs whatever is missing."""
        specs = [f"{name}=={pin}" for name, pin in NATIVE.items()]
        try:
            toolchain = cls(settings, ensure_prefix(settings.toolchain, "native", specs, progress))
            for tool in NEXTPNR:
                toolchain._warm(tool, progress)
        except Exception as error:  # The installer's errors share no base class.
            raise ToolchainError(f"The tools could not be installed in {settings.toolchain}: {error}") from error
        return toolchain

    def environment(self, scratch: Path) -> dict[str, str]:
        return {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "PATH": f"{self.prefix / 'bin'}{os.pathsep}{os.defpath}",
            "TMPDIR": str(scratch),
            "LC_ALL": "C",
            "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # Huge pages for Yosys's heap.
            "CCACHE_DIR": str(self.settings.toolchain / "ccache"),
            "CCACHE_MAXSIZE": "1G",
            "ZIG_GLOBAL_CACHE_DIR": str(self.settings.toolchain / "zig"),
            "ZIG_LOCAL_CACHE_DIR": str(scratch / "zig"),
            "YOWASP_CACHE_DIR": str(self.settings.toolchain / "yowasp"),
        }

    def launcher(self, program: str) -> list[str]:
        """The start of the argument list that runs a program."""
        if program == "zig":
            return [sys.executable, "-P", "-m", "ziglang"]
        if program not in NEXTPNR:
            return [program]
        if native := self._native_nextpnr(program):
            return [str(native)]
        return [sys.executable, "-P", "-m", "pkbench_worker.flow.yowasp", program]

    def version(self, tool: str) -> str:
        if tool == "zig":
            return version("ziglang")
        if tool not in NEXTPNR:
            return NATIVE[tool]
        if native := self._native_nextpnr(tool):
            try:
                answer = subprocess.run([native, "--version"], capture_output=True, text=True, check=True, timeout=60)
            except (OSError, subprocess.SubprocessError) as error:
                raise ToolchainError(f"{native} does not run: {error}") from error
            return (answer.stdout + answer.stderr).strip()
        return f"{version(f'yowasp-{tool}')} (YoWASP)"

    def _native_nextpnr(self, tool: str) -> Path | None:
        return self.settings.nextpnr_ecp5 if tool == "nextpnr-ecp5" else self.settings.nextpnr_ice40

    def _warm(self, tool: str, progress: Progress) -> None:
        """YoWASP compiles a tool on its first start, and writes the result without a lock."""

        def work() -> None:
            progress(f"Compiling {tool} for this machine")
            environment = self.environment(self.settings.toolchain)
            subprocess.run([*self.launcher(tool), "--version"], env=environment, capture_output=True, check=True)

        if not self._native_nextpnr(tool):
            marker = f"{tool}-{version(f'yowasp-{tool}')}-{version('wasmtime')}.ready"
            once(self.settings.toolchain / marker, work, progress)
