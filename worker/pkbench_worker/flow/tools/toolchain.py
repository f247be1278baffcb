"""The pinned tools: where they come from, how they are started, and what they are called in a result."""

import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from pkbench_core.fingerprints.digest import digest_of
from pkbench_core.fingerprints.python import code_of
from pkbench_core.paths import HDL
from pkbench_core.processes.tool import base_environment
from pkbench_core.settings import Settings
from pkbench_core.targets.families import FAMILIES
from pkbench_worker.flow.tools.conda import Progress, ensure_prefix, once

NATIVE = {
    "yosys": "0.69",
    "verilator": "5.052",
    "gxx_impl_linux-64": "16.2.0",
    "make": "4.4.1",
    "ccache": "4.14",
    "redis-server": "8.8.0",
}
NEXTPNR = tuple(family.router.program for family in FAMILIES.values() if family.router)
_FETCHED = {
    each.router.program: each.router.fetched for each in FAMILIES.values() if each.router and each.router.fetched
}
_HIDING_THE_FOLDER = {"make": ["make", "CURDIR=."], "yosys": ["env", "TMPDIR=/proc/self/cwd", "yosys"]}
"""Neither Verilator's makefile nor Yosys's scripts for ABC can take a path with a space or a quote."""

version = functools.cache(metadata.version)


class ToolchainError(Exception):
    pass


def toolset(settings: Settings) -> dict[str, str]:
    """The version of everything here that has a say in a result. Nothing is installed to learn it."""
    toolchain, found = Toolchain(settings, Path()), {"pkbench": _own_version()}
    for tool in ("yosys", "verilator", "gxx_impl_linux-64", "zig", "ghdl", *NEXTPNR):
        try:
            found[tool] = toolchain.version(tool)
        except ToolchainError:
            found[tool] = "missing"
    return found


@functools.cache
def _own_version() -> str:
    """With a hash of the flow, which changes in a checkout while the version does not."""
    flow = code_of("pkbench_worker.flow.stages", "pkbench_core.jobs.merge_outcomes", "pkbench_core.designs.code.child")
    benches = [path.read_bytes() for folder in ("bench", "replay") for path in sorted((HDL / "lib" / folder).iterdir())]
    return f"{version('pkbench')}+{digest_of([flow.digest, benches])[:8]}"


def _yowasp_version(tool: str) -> str:
    return _FETCHED.get(tool) or version(f"yowasp-{tool}")


@functools.cache
def _ghdl_version(program: Path, changed_ns: int) -> str:
    """From "GHDL 2.0.0 (Debian 2.0.0+dfsg-6.2+b2) [Dunoon edition]". It is asked again once the file has changed."""
    return _said_version(program).partition("\n")[0].removeprefix("GHDL ").partition(" [")[0]


def _said_version(program: Path) -> str:
    try:
        answer = subprocess.run([program, "--version"], capture_output=True, text=True, check=True, timeout=60)
    except (OSError, subprocess.SubprocessError) as error:
        raise ToolchainError(f"{program} does not run: {error}") from error
    return (answer.stdout + answer.stderr).strip()


def ccache_path(path: Path) -> str:
    """ccache expands variables in its settings."""
    return str(path).replace("$", "$$")


@dataclass(frozen=True)
class Toolchain:
    settings: Settings
    prefix: Path

    @classmethod
    def ensure(cls, settings: Settings, progress: Progress) -> "Toolchain":
        """Installs whatever is missing, but for the tools that ``fetch`` does."""
        specs = [f"{name}=={pin}" for name, pin in NATIVE.items()]
        try:
            toolchain = cls(settings, ensure_prefix(settings.toolchain, "native", specs, progress))
            for tool in NEXTPNR:
                if tool not in _FETCHED:
                    toolchain._warm(tool, progress)
        except Exception as error:  # The installer's errors share no base class.
            raise ToolchainError(f"The tools could not be installed in {settings.toolchain}: {error}") from error
        return toolchain

    def fetch(self, tools: Sequence[str], progress: Progress) -> None:
        """Installs those of these that are fetched on first use."""
        for tool in tools:
            if tool not in _FETCHED or self._native_nextpnr(tool):
                continue
            try:
                install = functools.partial(self._install, tool, progress)
                once(Path(f"{self._folder_of(tool)}.ready"), install, progress)
                self._warm(tool, progress)
            except (OSError, subprocess.SubprocessError) as error:
                said = " ".join((getattr(error, "stderr", None) or b"").decode(errors="replace").split()[-40:])
                advice = "Check the network and pip's settings, or run `pkbench tools --all` where they work"
                raise ToolchainError(f"{tool} could not be installed: {said or error}. {advice}.") from error

    def _folder_of(self, tool: str) -> Path:
        return self.settings.toolchain / f"yowasp-{tool}-{_FETCHED[tool]}"

    def _install(self, tool: str, progress: Progress) -> None:
        progress(f"Installing yowasp-{tool} {_FETCHED[tool]} from PyPI into {self._folder_of(tool)}")
        shutil.rmtree(self._folder_of(tool), ignore_errors=True)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--only-binary=:all:", "--target"]
        command = [*pip, str(self._folder_of(tool)), f"yowasp-{tool}=={_FETCHED[tool]}"]
        subprocess.run(command, capture_output=True, check=True, timeout=600)

    def environment(self, scratch: Path) -> dict[str, str]:
        return base_environment(scratch) | {
            "PATH": f"{self.prefix / 'bin'}{os.pathsep}{os.defpath}",
            "CCACHE_DIR": ccache_path(self.settings.toolchain / "ccache"),
            "CCACHE_MAXSIZE": "1G",
            "ZIG_GLOBAL_CACHE_DIR": str(self.settings.toolchain / "zig"),
            "ZIG_LOCAL_CACHE_DIR": str(scratch / "zig"),
            "YOWASP_CACHE_DIR": str(self.settings.toolchain / "yowasp"),
        }

    def launcher(self, program: str) -> list[str]:
        """The start of the argument list that runs a program."""
        if program == "python":
            return [sys.executable, "-P"]
        if program == "zig":
            return [sys.executable, "-P", "-m", "ziglang"]
        if program == "ghdl":
            return [str(self._ghdl())]
        if program not in NEXTPNR:
            return [*_HIDING_THE_FOLDER.get(program, [program])]
        if native := self._native_nextpnr(program):
            return [str(native)]
        finding = ["env", f"PYTHONPATH={self._folder_of(program)}"] if program in _FETCHED else []
        name = program.replace("-", "_")
        main = f"import sys, yowasp_{name} as tool; sys.exit(tool.run_{name}(sys.argv[2:]))"
        return [*finding, sys.executable, "-P", "-c", main, program]  # The name is for a list of processes.

    def installations(self, tools: Sequence[str]) -> list[Path]:
        """What a sandbox must open for these tools, besides the system and Python."""
        found = [self.prefix, *(self._folder_of(tool) for tool in tools if tool in _FETCHED)]
        for tool in tools:
            if program := self._ghdl() if tool == "ghdl" else self._native_nextpnr(tool):
                # A build of one's own, installed in the usual way.
                program, name = program.resolve(), tool.partition("-")[0]
                root = program.parent.parent
                found += [*program.parent.glob(f"{name}*"), program, root / "lib" / name, root / "share" / name]
        return found

    def version(self, tool: str) -> str:
        if tool == "zig":
            return version("ziglang")
        if tool == "ghdl":
            program = self._ghdl()
            return _ghdl_version(program, program.stat().st_mtime_ns)
        if tool not in NEXTPNR:
            return NATIVE[tool]
        if native := self._native_nextpnr(tool):
            return _said_version(native)
        return f"{_yowasp_version(tool)} (YoWASP)"

    def _ghdl(self) -> Path:
        """The setting's, or else the system's: neither conda-forge nor PyPI has one."""
        if found := shutil.which(self.settings.ghdl or "ghdl"):
            return Path(found).absolute()
        if self.settings.ghdl:
            raise ToolchainError(f"VHDL needs GHDL, and PKBENCH_GHDL names no program: {self.settings.ghdl}")
        raise ToolchainError("VHDL needs GHDL, which is not installed: apt install ghdl")

    def _native_nextpnr(self, tool: str) -> Path | None:
        return getattr(self.settings, tool.replace("-", "_"), None)

    def _warm(self, tool: str, progress: Progress) -> None:
        """YoWASP compiles a tool on its first start, and writes the result without a lock."""

        def work() -> None:
            progress(f"Compiling {tool} for this machine")
            environment = self.environment(self.settings.toolchain)
            subprocess.run([*self.launcher(tool), "--version"], env=environment, capture_output=True, check=True)

        if not self._native_nextpnr(tool):
            marker = f"{tool}-{_yowasp_version(tool)}-{version('wasmtime')}.ready"
            once(self.settings.toolchain / marker, work, progress)
