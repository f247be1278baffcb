"""How the steps of an uploaded design differ from others: in their sandbox, their environment and their keys."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from pkbench_core.designs.code.task import CHILD
from pkbench_core.fingerprints.digest import digest_of
from pkbench_core.paths import HDL
from pkbench_core.processes.sandbox import Sandbox
from pkbench_worker.flow.steps.step import Step
from pkbench_worker.flow.tools.runtime_cache import runtime_cache
from pkbench_worker.flow.tools.toolchain import NEXTPNR, Toolchain, ccache_path

_CACHES = ".caches"


@dataclass(frozen=True)
class Confinement:
    upload: str
    folder: Path

    def key(self, step: Step, plain: str) -> str:
        """Never that of a step outside the sandbox.

        A tool sees only what its step's key covers, so uploads share its result. A design's Python can read all of its
        folder, and its own word that it did not is worth nothing, so the whole upload is in that key.
        """
        return digest_of(["sandbox", plain, self.upload if _runs_design(step) else None])

    def sandbox(self, step: Step, toolchain: Toolchain) -> Sandbox:
        # HDL has the models of the bundled operations, by which an upload may ask to be judged.
        readable = [self.folder, HDL] if _runs_design(step) else toolchain.installations(step.tools)
        return Sandbox.of(toolchain.settings, readable)

    def environment(self, step: Step, toolchain: Toolchain, scratch: Path) -> dict[str, str]:
        """Every cache is in the scratch folder, and goes with it."""
        caches, shared = scratch / _CACHES, toolchain.environment(scratch)
        for tool in set(step.tools) & set(NEXTPNR):
            # A copy of nextpnr as compiled for this machine, which takes a minute to make.
            package = f"yowasp_{tool.replace('-', '_')}"
            if (compiled := Path(shared["YOWASP_CACHE_DIR"], package)).is_dir():
                shutil.copytree(compiled, caches / "yowasp" / package)
        if any("OBJCACHE=ccache" in command for command in step.commands):
            shutil.copytree(runtime_cache(toolchain), caches / "ccache")
        return shared | {
            "CCACHE_READONLY": "1",
            "CCACHE_DIR": ccache_path(caches / "ccache"),
            "ZIG_GLOBAL_CACHE_DIR": str(caches / "zig"),
            "YOWASP_CACHE_DIR": str(caches / "yowasp"),
            "YOWASP_MOUNT": "/=.",
        }


def _runs_design(step: Step) -> bool:
    return any(tuple(command[: len(CHILD)]) == CHILD for command in step.commands)
