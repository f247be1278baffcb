"""A job's bundle: its inputs, and a script that gets its figures again from the bare tools."""

import io
import json
import stat
import time
import zipfile
from collections.abc import Mapping

from pkbench_core.files.artifacts import ArtifactStore
from pkbench_core.jobs.record import Job, StepRecord
from pkbench_core.targets.nextpnr import SITE_PASS

SOURCES = "sources.json"
PASSES = ("registers.py", SITE_PASS)
"""pkbench's own scripts that work on a netlist. A job keeps those that it ran."""

_INPUTS = ("vectors.json", "stimulus.txt", "secret-vectors.json", "secret-stimulus.txt", "synth.ys", *PASSES)
_SCRIPT = """\
#!/bin/sh
# Repeats job {id} without pkbench. job.json is its result, as measured with:
{tools}
#
# replies.txt     A line for each packet of stimulus.txt, which is vectors.json packed into words; rig.h has the
#                 format. The cycles of an operation are LAST_OUT - FIRST_IN + 1.
# pack.json       Utilization.
# route-N.json    Fmax and the critical path of seed N.
#
# To use a native nextpnr or Zig, set NEXTPNR_PREFIX to nothing, or ZIG to zig.
set -eux
cd "$(dirname "$0")"
export MAKEFLAGS=CURDIR=.  # So that the folder's path may have spaces.
: "${{NEXTPNR_PREFIX=yowasp-}}" "${{ZIG=python3 -m ziglang}}"
"""
_PROGRAMS = {"nextpnr-": "${NEXTPNR_PREFIX}nextpnr-", "zig ": "$ZIG ", "python ": "python3 "}
"""The start of a recorded command, and how the script spells it."""


def pack_sources(files: Mapping[str, bytes]) -> bytes:
    """As JSON, by their names. A byte that is no part of UTF-8 becomes a lone surrogate, so that none is lost."""
    return json.dumps({name: content.decode(errors="surrogateescape") for name, content in files.items()}).encode()


def kept_sources(job: Job, artifacts: ArtifactStore) -> dict[str, bytes]:
    texts: dict[str, str] = json.loads(artifacts.read(job.artifacts[SOURCES].sha256))
    return {name: text.encode(errors="surrogateescape") for name, text in texts.items()}


def _is_bare(step: StepRecord) -> bool:
    """Whether it gives a figure, and needs no part of pkbench."""
    preparing = ("trace", "replay", "ghdl", "ports")  # What the last two make is among the sources.
    if step.name.startswith(preparing) or not step.commands:
        return False
    first = step.commands[0]
    return not first.startswith("python ") or first.split()[1] in PASSES


def _spelt(command: str) -> str:
    start = next((start for start in _PROGRAMS if command.startswith(start)), "")
    return _PROGRAMS.get(start, "") + command.removeprefix(start)


def script_lines(step: StepRecord) -> list[str]:
    """Each step ran in a folder of its own; here they share one."""
    lines = list(map(_spelt, step.commands))
    if step.name == "build":
        lines.append("cp obj/bench bench")
    elif step.name == "simulate":
        lines.append("cmp replies.txt expected-replies.txt")
    elif "--report" in lines[-1]:
        lines.append(f"mv report.json {step.name}.json")
    return ["", f"# {step.name}", *lines]


def tool_lines(versions: Mapping[str, str]) -> str:
    """As a script's comment."""
    return "\n".join(f"#   {name} {' '.join(version.split())}" for name, version in versions.items())


def mode_of(name: str) -> int:
    """A script at the top of a folder may be run."""
    return 0o755 if name.endswith(".sh") and "/" not in name else 0o644


def zipped(folder: str, files: Mapping[str, bytes | str]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(f"{folder}/{name}", time.localtime()[:6])
            member.external_attr = (stat.S_IFREG | mode_of(name)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def make_bundle(job: Job, artifacts: ArtifactStore) -> bytes:
    """A zip file. Raises ``KeyError`` if the job never kept its sources, and one of ``LOST`` if it has lost a file."""

    def read(name: str) -> bytes:
        return artifacts.read(job.artifacts[name].sha256)

    files: dict[str, bytes | str] = {**kept_sources(job, artifacts)}
    files |= {name: read(name) for name in _INPUTS if name in job.artifacts}
    if "replies.txt" in job.artifacts:
        files["expected-replies.txt"] = read("replies.txt")
    steps = [line for step in job.provenance.steps if _is_bare(step) for line in script_lines(step)]
    files["run.sh"] = _SCRIPT.format(id=job.id, tools=tool_lines(job.provenance.tools)) + "\n".join(steps) + "\n"
    files["job.json"] = job.model_dump_json(indent=2)
    return zipped(f"pkbench-{job.id}", files)
