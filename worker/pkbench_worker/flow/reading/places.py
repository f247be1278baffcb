"""Finds a module's or a signal's lines by the text of the sources, where no tool gives them."""

import re
from collections.abc import Iterator

from pkbench_core.designs.design import Design
from pkbench_core.rtl.files import VERILOG
from pkbench_core.rtl.verilog import instances

_COMMENTS = {False: re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL), True: re.compile(r"--[^\n]*")}


def lines_of(design: Design, module: str, pattern: str = "") -> Iterator[str]:
    """Each line of this module or entity that matches, as FILE:LINE. The first of all is its opening."""
    for file in design.rtl:
        if file.path and ((is_vhdl := file.type == "vhdl") or file.type in VERILOG):
            text = _COMMENTS[is_vhdl].sub(lambda comment: "\n" * comment[0].count("\n"), file.content.decode("latin-1"))
            name, flags = re.escape(module), re.DOTALL | (re.IGNORECASE if is_vhdl else 0)
            unit = rf"\bentity\s+{name}\s+is\b.*" if is_vhdl else rf"\bmodule\s+\\?{name}\b.*?(?:\bendmodule\b|\Z)"
            if found := re.search(unit, text, flags):
                lines = enumerate(found[0].split("\n"), 1 + text.count("\n", 0, found.start()))
                yield from (f"{file.name}:{number}" for number, line in lines if re.search(pattern, line, flags))
                return


def declaration(design: Design, module: str, word: str | None = None) -> str | None:
    """Where the module first has this word; failing that, where it begins."""
    naming = lines_of(design, module, rf"\b{re.escape(word)}\b") if word else iter(())
    return next(naming, None) or next(lines_of(design, module), None)


def owner(design: Design, signal: str) -> tuple[str, str]:
    """The module and the plain name of a signal, given its path within the top."""
    *scopes, name = re.sub(r"\[\d+\]", "", signal).split(".")
    known = sorted(each for file in design.rtl if file.type in VERILOG for each in instances(file.content))
    modules = (module for scope in reversed(scopes) for instance, module in known if instance == scope)
    having = (module for module in modules if any(lines_of(design, module, rf"\b{re.escape(name)}\b")))
    return next(having, design.architecture.top), name
