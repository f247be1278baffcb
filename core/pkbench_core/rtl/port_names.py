"""The names that a top module's ports may have, from its tokens alone: enough to catch a slip at submission."""

import re
from collections.abc import Iterable

from pkbench_core.rtl import vhdl
from pkbench_core.rtl.files import VERILOG, SourceFile

_COMMENT = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"', re.DOTALL)
_CONDITION = re.compile(r"`(?:ifdef|ifndef|elsif|else|endif)\b")
_RANGE = re.compile(r"\[[^\[\]]*\]")


def port_names(files: Iterable[SourceFile], top: str) -> set[str] | None:
    """Every port is among them. None if only the tools can tell, as where a macro declares some."""
    names: set[str] = set()
    for file in files:
        if file.type == "vhdl" and (entity := vhdl.outline(file.content).entities.get(top.lower())):
            names.update(entity.ports)
        elif file.type in VERILOG and top.encode() in file.content:
            text = _COMMENT.sub(" ", file.content.decode("latin-1"))
            for header in re.findall(rf"\bmodule\s+\\?{re.escape(top)}\b((?:\s*import\b[^;]*;)*[^;]*);", text):
                header = _CONDITION.sub(" ", _RANGE.sub(" ", header))
                if "`" in header:
                    return None
                names.update(re.findall(r"[A-Za-z_][\w$]*", header))
    return names or None
