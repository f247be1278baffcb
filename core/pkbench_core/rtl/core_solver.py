"""Asks FuseSoC's library what a core consists of: ``python -m pkbench_core.rtl.core_solver COUNT [TARGET]``.

The core is 0.core, and those that it may depend on are 1.core and so on. Nothing here fetches, generates or builds.
"""

import json
import sys
from pathlib import Path
from typing import Any

from fusesoc.capi2.coreparser import Core2Parser
from fusesoc.core import Core
from fusesoc.coremanager import CoreDB, DependencyError

ANSWER = "answer.json"


class _RefusedError(Exception):
    pass


def _read(parser: Any, number: int) -> Any:
    path = Path(f"{number}.core")
    if path.read_bytes().split()[:1] != [b"CAPI=2:"]:
        raise _RefusedError("its first line must be `CAPI=2:`")
    return Core(parser=parser, core_file=path)


def _target(core: Any, asked: str | None) -> str:
    known = list(core.get_data({}).targets)
    for name in [asked] if asked else ["default", "synth", *known * (len(known) == 1)]:
        if name in known:
            return str(name)
    raise _RefusedError(f"it has no target {asked or 'default'}; choose one of: {', '.join(known) or 'none'}")


def _check_choice(core: Any, cores: list[Any], depends: set[str]) -> None:
    """FuseSoC would take any one of several."""
    virtuals = set() if core.name.vln_str() in depends else {each.vln_str() for each in core.get_virtuals()}
    for other in cores:
        is_rival = str(other.name) == str(core.name) or (
            other.name.vln_str() != core.name.vln_str() and virtuals & {each.vln_str() for each in other.get_virtuals()}
        )
        if other is not core and is_rival:
            advice = "put a file FUSESOC_IGNORE in the folder of the one that is not meant"
            raise _RefusedError(f"{core.core_file} and {other.core_file} supply the same dependency; {advice}")


def _solve(count: int, asked: str | None) -> dict[str, Any]:
    parser, database, unread = Core2Parser(), CoreDB(), []
    top, cores = _read(parser, 0), []
    for number in range(1, count):
        try:
            cores.append(_read(parser, number))
        except Exception:  # As in FuseSoC, that matters only if the core is missed.
            unread.append(f"{number}.core")
    for core in (*cores, top):
        database.add(core, None)
    target = _target(top, asked)
    flags = {**top.get_flags(target), "target": target}
    top.name.relation = "=="
    top.get_depends(flags | {"is_toplevel": True})  # The solver would pass over its fault.
    try:
        chosen = [(core, flags | {"is_toplevel": core is top}) for core in database.solve(top.name, flags)]
    except DependencyError as error:
        faulty = f" These cannot be read: {', '.join(unread)}." * bool(unread)
        raise _RefusedError(f"no core files were found that meet its dependencies. {error.msg}{faulty}") from error
    depends = {each.vln_str() for core, own in chosen for each in core.get_depends(own)}
    parameters: dict[str, Any] = {}
    for core, own in chosen:
        if core is not top:
            _check_choice(core, cores, depends)
        for each in core.get_ttptttg(own):
            advice = "run FuseSoC's setup, and give the files that it lists"
            raise _RefusedError(f"{core.name} needs the generator {each['generator']}, and none is run here; {advice}")
        parameters |= core.get_parameters(own, parameters)
    toplevel = top.get_target(flags | {"is_toplevel": True}).toplevel
    return {
        "top": (toplevel if isinstance(toplevel, str) else " ".join(toplevel or ())) or None,
        "cores": [
            {"number": int(core.core_file.stem), "has_provider": bool(core.provider), "files": core.get_files(own)}
            for core, own in chosen
        ],
        "parameters": parameters,
    }


if __name__ == "__main__":
    try:
        answer = _solve(int(sys.argv[1]), next(iter(sys.argv[2:]), None))
    except Exception as error:  # The library has no error of its own for a bad file.
        answer = {"fault": str(error) or type(error).__name__}
    Path(ANSWER).write_text(json.dumps(answer, default=dict), encoding="utf-8")
