"""GHDL's commands, and what depends on its version."""

import re
from collections.abc import Sequence

from pkbench_worker.flow.steps.runner import Runner

CURRENT = 5
_READING = ("-fsynopsys", "-frelaxed", "--mb-comments", "-fno-caret-diagnostics")


def is_old(runner: Runner) -> bool:
    major = re.match(r"\d+", runner.toolchain.version("ghdl"))
    return major is not None and int(major[0]) < CURRENT


def advice(runner: Runner) -> str:
    """To follow a message about a fault that may be GHDL's own."""
    version = runner.toolchain.version("ghdl").partition(" ")[0]
    mending = f"GHDL {CURRENT} mends many such faults; name it in PKBENCH_GHDL if it is not on PATH"
    return f" GHDL {version} is old, which may be the cause. {mending}." if is_old(runner) else ""


def synthesizing(standard: str, options: Sequence[str], files: Sequence[str], entity: str) -> list[str]:
    return ["ghdl", "--synth", f"--std={standard}", *_READING, "--no-formal", *options, *files, "-e", entity]


def simulating(standard: str, files: Sequence[str], top: str, generics: Sequence[str]) -> list[list[str]]:
    """Without assertions, which synthesis does not see either."""
    reading = [f"--std={standard}", *_READING]
    running = [*generics, "--asserts=disable", "--ieee-asserts=disable"]
    return [["ghdl", "-i", *reading, *files], ["ghdl", "-m", *reading, top], ["ghdl", "-r", *reading, top, *running]]
