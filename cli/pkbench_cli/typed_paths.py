"""A job knows the files of `measure` by their places in a folder of copies. Its user knows them as they were typed."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from pkbench_core.jobs.messages import reword
from pkbench_core.jobs.record import Job


def typed_paths(copies: Path, root: Path, given: Sequence[Path]) -> dict[str, str]:
    """By the path of each copy of a file under ``root``. One that was not typed itself is spelt as those that were."""
    spell = os.path.abspath if any(path.is_absolute() for path in given) else os.path.relpath
    names = (str(path.relative_to(copies)) for path in copies.rglob("*") if path.is_file())
    return {name: spell(root / name) for name in names} | {os.path.relpath(path, root): str(path) for path in given}


def with_paths(job: Job, typed: Mapping[str, str]) -> Job:
    names = "|".join(map(re.escape, sorted(typed, key=len, reverse=True)))
    cited = re.compile(rf"(?<![\w./-])(?:{names})(?=:\d| \(line \d)")
    job = job.model_copy(deep=True)
    reword(job, lambda message: cited.sub(lambda name: typed[name[0]], message))
    return job
