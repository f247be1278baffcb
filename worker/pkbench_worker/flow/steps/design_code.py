"""The steps that run a design's Python, each in a child process under the tools' limits."""

import dataclasses
import functools
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, JsonValue

from pkbench_core.designs.code import tasks
from pkbench_core.designs.code.loading import python_files
from pkbench_core.designs.code.task import REPORT, TASK, Report, Task, Work, command_for, name_of, read_report
from pkbench_core.designs.design import Design
from pkbench_core.files.artifacts import Artifact
from pkbench_core.fingerprints.python import code_in, code_of
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.rtl.verilog import outline
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step


def _packages(design: Design) -> list[Path]:
    """The files of its SystemVerilog packages, which its Python may read."""
    files = (file for file in design.rtl if file.type == "systemverilog" and outline(file.content).packages)
    return sorted(file.path.absolute() for file in files if file.path)


def _tokens(packages: list[Path]) -> list[str]:
    return sorted(outline(path.read_bytes()).fingerprint for path in packages if path.is_file())


def task_of(design: Design, arguments: BaseModel | None = None) -> Task:
    given = arguments.model_dump() if arguments else {}
    folder = design.python_folder.absolute()
    tracked = sorted([*design.code.files, *_packages(design)])
    return Task(folder=folder, contract=design.contract, arguments=given, tracked=tracked)


def run_python(
    runner: Runner,
    design: Design,
    name: str,
    work: Work,
    *,
    arguments: BaseModel | None = None,
    files: Mapping[str, Artifact] | None = None,
    products: Mapping[str, str | None] | None = None,
    record: bool = True,
) -> tuple[JsonValue, dict[str, Artifact]]:
    """Returns the work's answer and its products."""
    task, packages = task_of(design, arguments), _packages(design)
    tokens = _tokens(packages)
    step = Step(
        name=name,
        time_limit="simulate",
        tools=(),
        files=files or {},
        commands=[command_for(work)],
        products={REPORT: None, **(products or {})},
        before=functools.partial(_write_task, task.model_dump_json()),
        after=functools.partial(
            _check_ending, python_files(design.python_folder), design.code.digest, packages, tokens
        ),
        depends_on={
            "task": task.model_dump(mode="json", include={"contract", "arguments"}),
            "code": [design.code.digest, code_of(name_of(work)).digest],
            "packages": tokens,
        },
        is_repeatable=lambda scratch: read_report(scratch).repeatable,
    )
    made = runner.run(step, record=record).products
    return Report.model_validate_json(runner.read(made[REPORT])).answer, made


def _write_task(text: str, scratch: Path) -> None:
    (scratch / TASK).write_text(text, encoding="utf-8")


def _check_ending(files: list[Path], digest: str, packages: list[Path], tokens: list[str], scratch: Path) -> None:
    read_report(scratch)
    if code_in(files).digest != digest:
        raise StageFailedError("tool_error", "The design's Python was edited while it ran. Submit the job again.")
    if _tokens(packages) != tokens:
        raise StageFailedError("tool_error", "A package was edited while the design's Python ran. Submit it again.")


def prepared(runner: Runner, design: Design, *, record: bool = False) -> Design:
    """With what its driver generates, so that its ``sources`` are whole without importing anything here."""
    if design.generated:
        return design
    has_driver = design.takes_packets and (design.scheme.folder / "driver.py").exists()
    answer = run_python(runner, design, "driver", tasks.generate, record=record)[0] if has_driver else {}
    generated = tasks.Generated.model_validate(answer)
    whole = dataclasses.replace(design, generated=generated)
    if not generated.generics:  # Then the RTL that has been read and hashed is all of it.
        vars(whole)["rtl"] = design.rtl
    vars(whole)["code"] = design.code
    return whole
