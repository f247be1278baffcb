"""Turns the way in which a command ended into its stage's failure."""

import shutil
import tempfile
from collections.abc import Iterable

from pkbench_core.processes.sandbox import Sandbox
from pkbench_core.processes.tool import Ending
from pkbench_core.records.stage_errors import StageFailedError, StoppedError
from pkbench_core.settings import Settings
from pkbench_worker.flow.steps.step import Step
from pkbench_worker.flow.steps.tool_errors import errors_in

_FULL_BYTES = 2**20


def time_limit(settings: Settings, step: Step) -> float:
    return float(getattr(settings, f"{step.time_limit}_timeout_s"))


def check_ending(
    ending: Ending, step: Step, program: str, output: Iterable[str], settings: Settings, sandbox: Sandbox | None
) -> None:
    """``output`` is read only if the command failed."""
    if ending.reason == "stopped":
        raise StoppedError
    if ending.reason == "time":
        raise StageFailedError(
            "timeout",
            f"{program} was stopped after {time_limit(settings, step):g} s in {step.name}."
            f" PKBENCH_{step.time_limit.upper()}_TIMEOUT_S sets this limit.",
        )
    if ending.reason == "memory":
        raise StageFailedError(
            "tool_error",
            f"{program} was stopped for using over {settings.memory_limit_mb} MB of memory in {step.name}."
            " PKBENCH_MEMORY_LIMIT_MB sets this limit.",
        )
    if sandbox and (excess := sandbox.excesses().get(ending.reason)):
        raise StageFailedError("tool_error", f"{program} was stopped for {excess} in {step.name}, an upload's limit.")
    if ending.exit_status != 0:
        errors, message = errors_in(output), f"{program} ended with status {ending.exit_status}"
        if len(errors) > 1:
            message += "".join(f"{line}\n" for line in (":", *errors))
        else:
            message += f": {errors[0]}. " if errors else ". "
        if shutil.disk_usage(tempfile.gettempdir()).free < _FULL_BYTES:
            message += f"The disk of {tempfile.gettempdir()} is full. "
        message += f"See {step.name}.log."
        raise StageFailedError("tool_error", message)
