"""Makes a package from the files of a job that passed, so that it holds the very RTL that was checked."""

import itertools
import json
import re
import shlex
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from importlib import metadata

from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.designs.design import BENCH_FOLDER, Design
from pkbench_core.errors import BadRequestError
from pkbench_core.files.artifacts import ArtifactStore
from pkbench_core.jobs.bundle import kept_sources
from pkbench_core.jobs.record import Job
from pkbench_core.packaging import own_ports
from pkbench_core.packaging.exchanges import data_files, read_exchanges
from pkbench_core.packaging.page import readme
from pkbench_core.paths import HDL
from pkbench_core.rtl.gathering import CPU
from pkbench_core.rtl.verilog import outline
from pkbench_core.rtl.wrapper import WRAPPER

_TEMPLATES = HDL / "lib/package"
_NOT_THE_CORE = re.compile(r"shell\.sv|vendor/\w+_cells\.sv|.*\.(vlt|cpp|c|h|ld|S|(?i:vhdl?))")
"""Unless its RTL names one."""
_MODELS = re.compile(r"vendor/\w+_models\.sv")
_SIMULATING = ["-Wno-fatal", "-Wno-lint", "-Wno-style", "--timescale", "1ns/1ps", "--max-num-width", "16777216"]


@dataclass(frozen=True)
class _Harness:
    """What a package has around the core's own sources."""

    files: dict[str, bytes]
    """By their paths. FuseSoC is given them in this order."""
    top: str
    bench_top: str
    options: Mapping[str, object]
    """Of FuseSoC's simulation."""


def name_of(job: Job) -> str:
    name = re.sub(r"\W", "_", f"{job.spec.scheme}_{job.spec.operation}")
    return name if name[0].isalpha() else f"core_{name}"


def _design_of(job: Job, catalogue: Catalogue) -> Design:
    if job.status != "succeeded" or job.simulation is None:
        raise BadRequestError("job", "only a core that has passed its simulation can be packaged")
    design = Design.of(job.spec, catalogue)
    if design.source_hash != job.provenance.source_hash:
        raise BadRequestError("job", "its sources have changed since; run it again")
    return design


def _licence(distribution: str) -> bytes:
    found = (file for file in metadata.files(distribution) or () if file.name == "LICENSE")
    return min(found, key=lambda file: len(file.parts)).read_binary()


def _licences(design: Design, sources: Iterable[str]) -> dict[str, bytes]:
    """pkbench's covers its cores, its library, the top and the bench."""
    files = {"LICENSE" if design.is_bundled else "LICENSE.pkbench": _licence("pkbench")}
    if CPU in sources:
        files["LICENSE.VexRiscv"] = _licence("pythondata-cpu-vexriscv")
    for path in () if design.is_bundled else sorted(design.scheme.folder.iterdir()):
        if re.match(r"licen[cs]e|copying", path.name, re.IGNORECASE) and path.is_file():
            files[path.name] = path.read_bytes()
    return files


def _from_template(file: str, name: str, **numbers: int) -> str:
    text = re.sub(r"\bcore_(axis|bound|bench)\b", rf"{name}_\1", (_TEMPLATES / file).read_text(encoding="utf-8"))
    return re.sub(r"(localparam int (\w+) = )1;", lambda found: f"{found[1]}{numbers[found[2]]};", text)


def _rtl_of(kept: Mapping[str, bytes]) -> dict[str, bytes]:
    """A job also keeps its bench, its firmware and its VHDL, whose endings a header or a table may share."""
    names = [file for file in kept if not _NOT_THE_CORE.fullmatch(file)]
    for file in names:  # It grows on the way.
        names += [other for other in kept if other not in names and _is_named(other, kept[file])]
    return {file: kept[file] for file in names}


def _is_named(file: str, source: bytes) -> bool:
    """In a string of its own: GHDL's Verilog cites the VHDL in `line directives."""
    return re.search(rb'"(?:\./+)*%b"(?! 0$)' % re.escape(file.encode()), source, re.MULTILINE) is not None


def _included(sources: Mapping[str, bytes], compiled: Iterable[str]) -> list[str]:
    """Some are compiled as well. Only the library's own includes lack their folder."""
    found: list[str] = []
    for file in itertools.chain(compiled, found):  # It grows on the way.
        names = (name if name in sources else f"lib/{name}" for name in sorted(outline(sources[file]).includes))
        found += [name for name in names if name in sources and name not in found]
    return found


def _bench_entry(path: str) -> object:
    if path.startswith("data/"):
        return {path: {"file_type": "user", "copyto": path.removeprefix("data/")}}
    return path if path.endswith(".sv") else {path: {"file_type": "cppSource", "is_include_file": path.endswith(".h")}}


def _core_file(name: str, sources: Mapping[str, bytes], compiled: Collection[str], harness: _Harness) -> str:
    """FuseSoC's CAPI2 is YAML, and so may be JSON. What is not included by name goes where the tools run."""
    included = _included(sources, compiled)
    read = [
        {f"rtl/{file}": {"is_include_file": True, "include_path": "rtl/lib" if file.startswith("lib/") else "rtl"}}
        if file in included
        else {f"rtl/{file}": {"file_type": "user", "copyto": file}}
        for file in sources
        if file in included or file not in compiled
    ]
    models = [f"rtl/{file}" for file in compiled if _MODELS.fullmatch(file)]
    modules = [f"rtl/{file}" for file in compiled if not _MODELS.fullmatch(file)]
    modules += [path for path in harness.files if path.startswith("rtl/")]
    bench = [_bench_entry(path) for path in harness.files if not path.startswith("rtl/")]
    simulating = {"tool": "verilator", "verilator_options": _SIMULATING, **harness.options}
    core = {
        "name": f"::{name}:0",
        "filesets": {
            "rtl": {"file_type": "systemVerilogSource", "files": [*read, *modules]},
            "bench": {"file_type": "systemVerilogSource", "files": [*models, *bench]},
        },
        "targets": {
            "default": {"filesets": ["rtl"], "toplevel": harness.top},
            "sim": {
                "filesets": ["rtl", "bench"],
                "toplevel": harness.bench_top,
                "flow": "sim",
                "flow_options": simulating,
            },
        },
    }
    return f"CAPI=2:\n{''.join(f'{key}: {json.dumps(value, indent=2)}{chr(10)}' for key, value in core.items())}"


def _for_packets(job: Job, design: Design, artifacts: ArtifactStore, wrapper: bytes) -> _Harness:
    name = name_of(job)
    with (
        artifacts.open(job.artifacts["stimulus.txt"].sha256) as stimulus,
        artifacts.open(job.artifacts["replies.txt"].sha256) as replies,
    ):
        data = data_files(list(read_exchanges(stimulus, replies)))
    bench = _from_template(
        "core_bench.sv",
        name,
        RequestWords=data["requests.hex"].count("\n"),
        ReplyWords=data["replies.hex"].count("\n"),
        Patience=min(2**31 - 2, design.architecture.watchdog_cycles + 1000),
    )
    written = {f"rtl/{name}_axis.sv": _from_template("core_axis.sv", name), f"bench/{name}_bench.sv": bench}
    written |= {f"data/{file}": text for file, text in data.items()}
    files = {f"rtl/{name}_bound.sv": wrapper.replace(b"module dut ", f"module {name}_bound ".encode(), 1)}
    files |= {path: text.encode() for path, text in written.items()}
    return _Harness(files, f"{name}_axis", f"{name}_bench", {"mode": "binary"})


def _for_own_ports(job: Job, design: Design, artifacts: ArtifactStore, kept: Mapping[str, bytes]) -> _Harness:
    host = {path.removeprefix("lib/"): text for path, text in kept.items() if path.startswith(f"{BENCH_FOLDER}/")}
    data = {f"data/{file}": content for file, content in own_ports.data_files(job, artifacts).items()}
    options = {
        "mode": "cc",
        "verilator_options": [*_SIMULATING, "--no-timing"],
        "run_options": own_ports.run_options(job),
    }
    return _Harness({f"bench/{WRAPPER}": kept[WRAPPER], **host, **data}, design.architecture.top, "dut", options)


def make_package(job: Job, artifacts: ArtifactStore, catalogue: Catalogue) -> dict[str, bytes]:
    """Its files by their paths. Raises ``KeyError`` if the job kept none, and one of ``LOST`` if it has lost one."""
    design, name, kept = _design_of(job, catalogue), name_of(job), kept_sources(job, artifacts)
    sources = _rtl_of(kept)
    wrapper = sources.pop(WRAPPER)
    if design.takes_packets:
        harness = _for_packets(job, design, artifacts, wrapper)
    else:
        harness = _for_own_ports(job, design, artifacts, kept)
    build = {step.name: step for step in job.provenance.steps}["build"]
    compiled = [file for file in shlex.split(build.commands[0]) if file in sources]
    written = {f"{name}.core": _core_file(name, sources, compiled, harness)}
    written["README.md"] = readme(job, design, name, harness.files)
    files = {f"rtl/{file}": content for file, content in sources.items()} | _licences(design, sources)
    return files | harness.files | {file: text.encode() for file, text in written.items()}
