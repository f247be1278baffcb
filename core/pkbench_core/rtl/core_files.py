"""FuseSoC's core files. Its library reads them in a child process: a few lines of YAML can stand for gigabytes."""

import codecs
import functools
import os
import re
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from pkbench_core.errors import BadRequestError, brief
from pkbench_core.processes import sandbox
from pkbench_core.processes.scratch import scratch_folder
from pkbench_core.processes.tool import base_environment, run_tool
from pkbench_core.records.base import Record
from pkbench_core.settings import Settings

_SECONDS = 60
_MEMORY_MB = 512
_MAX_ANSWER_BYTES = 4 * 2**20

Value = bool | int | float | str


class CoreFile(Record):
    name: str
    file_type: str = ""
    is_include_file: bool = False
    include_path: str | None = None
    define: dict[str, Value] = {}


class Core(Record):
    number: int
    has_provider: bool
    files: list[CoreFile]


class CoreParameter(Record):
    paramtype: str
    default: Value | None = None


class Solution(Record):
    fault: str | None = None
    top: str | None = None
    cores: list[Core] = []
    """Each after those that it depends on."""
    parameters: dict[str, CoreParameter] = {}


def cores_under(root: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(root):
        is_skipped = "FUSESOC_IGNORE" in files or "pyvenv.cfg" in files
        folders[:] = sorted(name for name in folders if not is_skipped and not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(files) if name.endswith(".core") and not is_skipped)


def solve(names: Sequence[str], contents: Sequence[bytes], target: str | None, *, trusted: bool) -> Solution:
    """The first is the core, and the rest are those that it may depend on."""
    if not trusted and (reason := sandbox.refusal()):
        raise BadRequestError("upload", reason)
    try:
        solution = _solved(tuple(contents), target, trusted)
    except (OSError, ValueError) as error:
        raise BadRequestError(names[0], f"FuseSoC cannot read it within {_SECONDS} s and {_MEMORY_MB} MB") from error
    if solution.fault:
        spelt = {f"{number}.core": name for number, name in enumerate(names)}
        fault = re.sub(r"\b\d+\.core\b", lambda found: spelt.get(found[0], found[0]), solution.fault)
        # The library counts lines from the second.
        fault = re.sub(r'in "<unicode string>", line (\d+)', lambda found: f"in line {int(found[1]) + 1}", fault)
        raise BadRequestError(names[0], brief(" ".join(fault.split())))
    return solution


@functools.lru_cache(maxsize=16)
def _solved(contents: tuple[bytes, ...], target: str | None, trusted: bool) -> Solution:
    with scratch_folder() as scratch, tempfile.TemporaryFile() as log:
        for number, content in enumerate(contents):
            (scratch / f"{number}.core").write_bytes(content.removeprefix(codecs.BOM_UTF8))
        run_tool(
            [sys.executable, "-P", "-m", f"{__package__}.core_solver", str(len(contents)), *filter(None, [target])],
            folder=scratch,
            env=base_environment(scratch),
            log=log,
            deadline=time.monotonic() + _SECONDS,
            memory_limit_mb=_MEMORY_MB,
            stop=threading.Event(),
            sandbox=None if trusted else sandbox.Sandbox.of(Settings(), []),
        )
        with (scratch / "answer.json").open("rb") as answer:
            return Solution.model_validate_json(answer.read(_MAX_ANSWER_BYTES))
