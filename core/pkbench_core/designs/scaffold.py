"""Writes a small working scheme folder."""

import re
from pathlib import Path

from pkbench_core.designs.catalogue import manifests_in
from pkbench_core.errors import BadRequestError, quote
from pkbench_core.paths import HDL

_TEMPLATE = HDL / "lib/template"
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,63}")


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        rule = "begin with a small letter, and go on with up to 63 of a-z, 0-9, - and _"
        raise BadRequestError("name", f"{quote(name)} must {rule}")
    if name in manifests_in(HDL):
        raise BadRequestError("name", f"{name} is a bundled scheme, which this would replace; choose another name")


def scaffold(folder: Path) -> list[Path]:
    """The scheme takes the folder's name. Returns the files."""
    name = folder.name
    check_name(name)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadRequestError("name", f"{folder} exists already, and has been left as it is")

    def renamed(text: str) -> str:
        return re.sub(r"example(_core)?", lambda found: f"{name.replace('-', '_')}_core" if found[1] else name, text)

    written = []
    for source in sorted(path for path in _TEMPLATE.rglob("*") if path.suffix in (".toml", ".sv", ".py")):
        path = folder / renamed(str(source.relative_to(_TEMPLATE)))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(renamed(source.read_text(encoding="utf-8")), encoding="utf-8")
        written.append(path)
    return written
