"""A step is a value: the files that it reads, the commands that it runs, and the files that it makes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pkbench_core.designs.design import digest_of
from pkbench_core.files.artifacts import Artifact
from pkbench_core.jobs.stages import StageKind


@dataclass(frozen=True)
class Step:
    name: str
    stage: StageKind
    """Whose time limit applies."""
    tools: Sequence[str]
    files: Mapping[str, bytes | Artifact]
    commands: Sequence[Sequence[str]]
    products: Mapping[str, str | None]
    """The files to keep, each with its name among the job's artifacts; None for those of no use to a user."""
    before: Callable[[Path], None] | None = None
    after: Callable[[Path], None] | None = None
    depends_on: Mapping[str, object] = field(default_factory=dict)
    """Whatever else ``before`` and ``after`` read, as JSON values or bytes."""

    def key(self, versions: Mapping[str, str]) -> str:
        files = {name: file.sha256 if isinstance(file, Artifact) else file for name, file in self.files.items()}
        return digest_of([dict(versions), files, self.commands, sorted(self.products), dict(self.depends_on)])
