"""The simulate stage: builds the simulator and any firmware, and runs the vectors through them."""

import itertools
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import pkbench_core
from pkbench_core.bench import packets as bench
from pkbench_core.bench import workload
from pkbench_core.bench.judge import Judge
from pkbench_core.designs.catalogue import MANIFEST, library_python_files
from pkbench_core.designs.design import Design
from pkbench_core.files.artifacts import Artifact, ArtifactStore
from pkbench_core.jobs.bundle import SOURCES
from pkbench_core.jobs.record import Outcome
from pkbench_core.jobs.request import JobSpec
from pkbench_core.jobs.stage_errors import StageFailedError
from pkbench_core.vectors.json_file import Group, write_file
from pkbench_core.vectors.sources import open_stored
from pkbench_worker.flow.firmware import compile_firmware, firmware_files
from pkbench_worker.flow.runner import Runner
from pkbench_worker.flow.simulator import build_step
from pkbench_worker.flow.step import Step
from pkbench_worker.flow.synthesize import shell_source
from pkbench_worker.flow.trace import trace

MAX_WARNINGS = 10
_WARNING = re.compile(r"%Warning-(.*)")


def simulate(runner: Runner, design: Design, spec: JobSpec) -> None:
    building = build_step(design.sources)
    _keep_sources(runner, {**building.files, **firmware_files(design), "shell.sv": shell_source()})
    image = compile_firmware(runner, design)
    build = runner.run(building)
    warnings = filter(None, map(_WARNING.match, runner.lines(build.log)))
    runner.outcome.warnings += [f"Verilator: {warning[1]}" for warning in itertools.islice(warnings, MAX_WARNINGS)]

    run = runner.run(_BenchRun(design, spec, runner.artifacts, image).step(build.products["obj/bench"]))
    verdict = Outcome.model_validate_json(runner.read(run.products["verdict.json"]))
    runner.outcome.simulation, runner.outcome.failure = verdict.simulation, verdict.failure
    if verdict.failure and verdict.failure.mismatch:
        try:
            trace(runner, design, verdict.failure.mismatch, _limits(design, spec))
        except StageFailedError as error:
            runner.outcome.warnings.append(f"There is no waveform of the wrong case: {error.failure.message}")


def _keep_sources(runner: Runner, files: Mapping[str, bytes | Artifact]) -> None:
    """For the job's page and its bundle, whatever becomes of the files later."""
    texts = {name: file.decode(errors="replace") for name, file in files.items() if isinstance(file, bytes)}
    runner.outcome.artifacts[SOURCES] = runner.artifacts.put_bytes(json.dumps(texts).encode())


def _limits(design: Design, spec: JobSpec) -> list[str]:
    return [str(spec.vector_seed), str(design.architecture.watchdog_cycles)]


class _BenchRun:
    """The step that runs the bench. Vectors are made and packed only if it is not cached."""

    def __init__(self, design: Design, spec: JobSpec, artifacts: ArtifactStore, image: Artifact | None) -> None:
        self._image = image
        self._design = design
        self._spec = spec
        self._artifacts = artifacts
        self._groups: list[Group] = []
        self._packets: Sequence[bench.Packet] = []
        self._lengths: list[int] = []

    def step(self, simulator: Artifact) -> Step:
        design, spec = self._design, self._spec
        return Step(
            name="simulate",
            stage="simulate",
            tools=("verilator",),
            files={"bench": simulator},
            commands=(["./bench", "stimulus.txt", "replies.txt", *_limits(design, spec)],),
            products={name: name for name in ("vectors.json", "stimulus.txt", "replies.txt")} | {"verdict.json": None},
            before=self._write_stimulus,
            after=self._write_verdict,
            depends_on={
                "job": [spec.operation, spec.set, spec.architecture, spec.parameters, spec.vectors or spec.cases],
                "image": self._image and self._image.sha256,
                "code": [path.read_bytes() for path in self._code()],
            },
        )

    def _code(self) -> list[Path]:
        """Every file that has a say in the vectors, their packing or the verdict."""
        scheme, core, flow = self._design.scheme, Path(pkbench_core.__file__).parent, Path(__file__).parent
        return [
            scheme.folder / MANIFEST,
            *scheme.python_files,
            *library_python_files(),
            *(core / f"{name}.py" for name in ("fields", "plugin", "results", "spool", "vector_sources", "vectors")),
            *(flow / f"{name}.py" for name in ("bench", "judge", "simulate", "tally", "workload")),
        ]

    def _vectors(self) -> list[Group]:
        design, spec = self._design, self._spec
        if spec.vectors:
            return open_stored(spec.vectors, self._artifacts).read(design.signature)
        model = design.model()
        if model is None:
            raise StageFailedError("tool_error", f"{spec.scheme} has no model of {spec.operation}; give a vector file.")
        return workload.generate(model, keyed=bool(design.operation.key), cases=spec.cases, seed=spec.vector_seed)

    def _write_stimulus(self, folder: Path) -> None:
        design = self._design
        (folder / "bench").chmod(0o755)
        self._groups = self._vectors()
        with (folder / "vectors.json").open("wb") as file:
            write_file(file, self._groups, design, self._spec.set)
        self._packets = bench.plan(self._groups, design)
        image = self._artifacts.read(self._image.sha256) if self._image else b""
        self._lengths = bench.write_stimulus(folder / "stimulus.txt", self._packets, self._groups, design, image)

    def _write_verdict(self, folder: Path) -> None:
        replies = bench.read_replies(folder / "replies.txt")
        judge = Judge(self._design, self._groups)
        verdict = judge.outcome(self._packets, self._lengths, replies, from_file=self._spec.vectors is not None)
        (folder / "verdict.json").write_text(verdict.model_dump_json(), encoding="utf-8")
