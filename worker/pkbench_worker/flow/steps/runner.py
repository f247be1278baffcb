"""Runs the steps of one stage, each from the cache or in a scratch folder, and collects what they leave."""

import contextlib
import functools
import os
import shlex
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import IO

from pkbench_core.designs.catalogue import Scheme
from pkbench_core.files.artifacts import Artifact, ArtifactStore
from pkbench_core.files.blobs import open_blobs
from pkbench_core.jobs.progress import StepProgress
from pkbench_core.jobs.record import Outcome, StepRecord
from pkbench_core.jobs.stages import StageType
from pkbench_core.processes import sandbox
from pkbench_core.processes.scratch import scratch_folder
from pkbench_core.processes.tool import run_tool
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.settings import Settings
from pkbench_worker.flow.steps.activity import Look, watch
from pkbench_worker.flow.steps.cache import Entry, StepCache
from pkbench_worker.flow.steps.confinement import Confinement
from pkbench_worker.flow.steps.endings import check_ending, time_limit
from pkbench_worker.flow.steps.step import Step
from pkbench_worker.flow.tools.toolchain import Toolchain

TAIL_BYTES = 8192
_LINE_BYTES = 2**20

Exclusive = Callable[[str], AbstractContextManager[object]]
"""Given a step's key, holds it against other workers, or raises ``StepBusyError``."""


def read_tail(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
        return _as_text(file.read(TAIL_BYTES))


def _as_text(data: bytes) -> str:
    return data.decode(errors="replace").replace("\0", "")


def _lines_from(log: Path, start: int) -> Iterator[str]:
    with log.open("rb") as file:
        file.seek(start)
        yield from _lines(file)


def _lines(file: IO[bytes]) -> Iterator[str]:
    return map(_as_text, iter(functools.partial(file.readline, _LINE_BYTES), b""))


class Runner:
    def __init__(
        self,
        settings: Settings,
        artifacts: ArtifactStore,
        exclusive: Exclusive = contextlib.nullcontext,
        job_id: str | None = None,
    ):
        self.outcome = Outcome()
        self.stop = threading.Event()
        """Set it, from any thread, to kill the running tool."""
        self.offers: dict[StageType, float] = {}
        """Stages that free slots may begin while this one runs, each from a time on the monotonic clock."""
        self.artifacts = artifacts
        self._settings = settings
        self._cache = StepCache(open_blobs(settings, "cache"), artifacts)
        self._exclusive = exclusive
        self._job_id = job_id
        self._log: Path | Artifact | None = None
        self._tail = ""
        self._running: tuple[str, float, Look] | None = None
        """The step's name, when it started, and a way to look at its latest command."""
        self._warner: Callable[[], list[str] | None] | None = None
        self._confinement: Confinement | None = None

    def serve(self, scheme: Scheme) -> None:
        """The steps from now on are this scheme's. If it was uploaded, they run in the sandbox or not at all."""
        self._confinement = None if scheme.upload is None else Confinement(scheme.upload, scheme.folder.absolute())
        if self._confinement and (reason := sandbox.refusal()):
            raise StageFailedError("tool_error", reason)

    @cached_property
    def toolchain(self) -> Toolchain:
        return Toolchain.ensure(self._settings, self._note)

    def log_tail(self) -> str:
        """The end of the latest log. Safe to call from any thread."""
        with contextlib.suppress(OSError):  # The scratch folder has just gone.
            if isinstance(log := self._log, Path):
                self._tail = read_tail(log)
            elif log:
                self._tail = _as_text(b"".join(self.artifacts.chunks(log.sha256, max(0, log.size - TAIL_BYTES))))
        return self._tail

    def progress(self) -> StepProgress | None:
        """None while no tool runs. Safe to call from one other thread."""
        with contextlib.suppress(OSError):  # The scratch folder has just gone.
            if running := self._running:
                name, started, look = running
                return StepProgress(step=name, seconds=round(time.monotonic() - started, 1), **dict(look()))
        return None

    def warn(self, warnings: Iterable[str]) -> None:
        self.outcome.warnings += [warning for warning in warnings if warning not in self.outcome.warnings]

    def new_warnings(self) -> list[str]:
        """Those that the running step has come to, once. Safe to call from any thread."""
        with contextlib.suppress(OSError):  # The scratch folder has just gone.
            if (warner := self._warner) and (found := warner()) is not None:
                self._warner = None
                self.warn(found)
                return found
        return []

    def run(self, step: Step, *, record: bool = True) -> Entry:
        """``record`` is False for a step that an earlier stage of the job has accounted for."""
        versions = {tool: self.toolchain.version(tool) for tool in step.tools}
        key = self._key(step, versions)
        # A simulator or a netlist is large, and seldom needed where the next step is cached too.
        unlisted = [file for file, name in step.products.items() if not (name and record)]
        entry = self._cache.get(key, unlisted)
        cached = entry is not None
        if entry is None:
            # Waiting for another worker is not worth it where no tool runs.
            with self._exclusive(key) if step.commands else contextlib.nullcontext():
                # Another worker may have finished it just before letting go.
                entry = self._cache.get(key)
                cached = entry is not None
                entry = entry or self._execute(step, key, versions)
        if record:
            # The job may have run it itself: in a helper, or in a stage that was put back or lost its worker.
            cached &= self._job_id is None or entry.job_id != self._job_id
            self._log = entry.log
            self.outcome.steps.append(entry.record.model_copy(update={"name": step.name, "cached": cached}))
            self.outcome.artifacts[f"{step.name}.log"] = entry.log
            self.outcome.artifacts |= {name: entry.products[file] for file, name in step.products.items() if name}
        return entry

    def has_cached(self, step: Step) -> bool:
        key = self._key(step, {tool: self.toolchain.version(tool) for tool in step.tools})
        return self._cache.get(key, step.products) is not None

    def read(self, artifact: Artifact) -> bytes:
        return self.artifacts.read(artifact.sha256)

    def lines(self, log: Artifact) -> Iterator[str]:
        """A log may be of any length."""
        with self.artifacts.open(log.sha256) as file:
            yield from _lines(file)

    @contextlib.contextmanager
    def laid_out(self, files: Mapping[str, bytes | Artifact]) -> Iterator[Path]:
        """A scratch folder with these files."""
        with scratch_folder() as scratch:
            for name, content in files.items():
                path = scratch / name
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as file:
                    file.writelines(
                        self.artifacts.chunks(content.sha256) if isinstance(content, Artifact) else [content]
                    )
            yield scratch

    def _key(self, step: Step, versions: Mapping[str, str]) -> str:
        return self._confinement.key(step, step.key(versions)) if self._confinement else step.key(versions)

    def _note(self, line: str) -> None:
        self._tail += f"{line}\n"

    def _execute(self, step: Step, key: str, versions: dict[str, str]) -> Entry:
        if step.tools:
            self.toolchain.fetch(step.tools, self._note)
        with self.laid_out(step.files) as folder:
            log = folder / "step.log"
            log.touch()
            if step.commands:
                self._log = log
            self._warner = step.early_warnings and functools.partial(step.early_warnings, folder)
            started = time.monotonic()
            try:
                if step.before:
                    step.before(folder)
                peak = self._run_commands(step, folder, log, started)
                if step.after:
                    step.after(folder)
            finally:
                self._running = None
                # The log of a step that failed or was stopped is kept, though the step is not cached.
                stored_log = self.artifacts.put_file(log)
                if step.commands:
                    self._log = self.outcome.artifacts[f"{step.name}.log"] = stored_log
                self.new_warnings()
            record = StepRecord(
                name=step.name,
                key=key,
                cached=False,
                tools=versions,
                commands=[shlex.join(command) for command in step.commands],
                seconds=round(time.monotonic() - started, 3),
                peak_memory_mb=round(peak, 1),
                repeatable=step.is_repeatable is None or step.is_repeatable(folder),
            )
            if absent := [name for name in step.products if not (folder / name).is_file()]:
                raise StageFailedError("tool_error", f"{step.name} left no {absent[0]}. See {step.name}.log.")
            products = {name: self.artifacts.put_file(folder / name) for name in step.products}
        entry = Entry(record=record, log=stored_log, products=products, job_id=self._job_id)
        if record.repeatable:
            self._cache.put(entry)
        return entry

    def _run_commands(self, step: Step, folder: Path, log: Path, started: float) -> float:
        """Returns the peak memory."""
        if not step.commands:
            return 0.0
        peak, env, box = 0.0, self.toolchain.environment(folder), None
        if confinement := self._confinement:
            env, box = confinement.environment(step, self.toolchain, folder), confinement.sandbox(step, self.toolchain)
        with log.open("ab", buffering=0) as output:
            for command in step.commands:
                output.write(f"$ {shlex.join(command)}\n".encode())
                start = output.tell()
                self._running = step.name, started, watch(command, folder, log, start)
                ending = run_tool(
                    [*self.toolchain.launcher(command[0]), *command[1:]],
                    folder=folder,
                    env=env,
                    log=output,
                    deadline=started + time_limit(self._settings, step),
                    memory_limit_mb=self._settings.memory_limit_mb,
                    stop=self.stop,
                    sandbox=box,
                )
                check_ending(ending, step, command[0], _lines_from(log, start), self._settings, box)
                peak = max(peak, ending.peak_memory_mb)
        return peak
