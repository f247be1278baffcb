"""Vendors' IP that comes without source. The tools read none of it, so a design that uses some is told what to give."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath

from pkbench_core.designs.design import Design
from pkbench_core.rtl import vhdl
from pkbench_core.rtl.files import VERILOG, SourceFile

_SOURCELESS = {
    **dict.fromkeys((".xci", ".xcix", ".xco"), "the settings from which Xilinx's tools generate it"),
    **dict.fromkeys((".dcp", ".ngc", ".edn", ".edf"), "a netlist for a vendor's tools"),
}
_ENVELOPE = re.compile(
    rb"^[ \t]*`(?:(?:pragma[ \t]+)?protect[ \t]+begin_protected|protected\w*).*?(?:end_protected|`endprotected\w*|\Z)"
    rb"|\AXlxV\w{4}.*",
    re.MULTILINE | re.DOTALL,
)
_UNIT_WORD = re.compile(rb"//[^\n]*|/\*.*?\*/|\b(module|endmodule)\b", re.DOTALL)
_UNIT_STARTS = ("library", "use", "context", "entity", "architecture", "package", "configuration")
_SEALED = "encrypted_part"

_RAM = "an array that is written and read on a clock's edge, which becomes block RAM"
_SUBSTITUTES = {
    "fifo": "a FIFO in plain RTL",
    "ram|rom|mem": _RAM,
    "mult|macc|dsp": "`*` between registers, which becomes the device's multipliers",
    "cdc": "its chain of flip-flops",
    "clk_wiz": "a clock that comes from a port",
}
_FAMILIAR = {
    r"xpm_\w+": "one of Xilinx's parameterized macros (XPM), whose source comes only with Vivado",
    r"(?:bram|fifo|addmacc|addsub|counter|eq_compare|macc|mult)_(?:\w+_)?macro": (
        "a macro of Xilinx's library unimacro, whose source comes only with its tools"
    ),
    r"(?:(?:blk_mem|dist_mem|mult|div)_gen|fifo_generator|clk_wiz|xbip|c_(?:addsub|accum|shift_ram|counter))_\w+": (
        "IP that Xilinx's tools generate"
    ),
}


def readable(files: Iterable[SourceFile]) -> tuple[SourceFile, ...]:
    """Without such IP. Where only a part of a unit is encrypted, something is left there that the tools refuse."""
    kept = (file for file in files if file.type == "data" or PurePath(file.name).suffix.lower() not in _SOURCELESS)
    return tuple(replace(file, content=_opened(file)) if _envelopes(file) else file for file in kept)


def _envelopes(file: SourceFile) -> list[re.Match[bytes]]:
    return list(_ENVELOPE.finditer(file.content)) if file.type in (*VERILOG, "vhdl") else []


def _opened(file: SourceFile) -> bytes:
    def blank(envelope: re.Match[bytes]) -> bytes:
        mark = f"{_SEALED} {_SEALED}_{envelope.start()} ();" if _is_within_a_unit(file, envelope) else ""
        return mark.encode() + b"\n" * envelope[0].count(b"\n")

    return _ENVELOPE.sub(blank, file.content)


def _is_within_a_unit(file: SourceFile, envelope: re.Match[bytes]) -> bool:
    if file.type == "vhdl":
        following = next(vhdl.tokens(_ENVELOPE.sub(b"", file.content[envelope.end() :]).decode("latin-1")), None)
        return following is not None and following[0].lower() not in _UNIT_STARTS
    words = [word for word in _UNIT_WORD.findall(_ENVELOPE.sub(b"", file.content[: envelope.start()])) if word]
    # A header may be included within a module.
    return words[-1] == b"module" if words else file.type == "verilog-header"


def _places(design: Design, *, within_units: bool) -> Iterator[str]:
    for file in design.rtl:
        for envelope in _envelopes(file):
            if _is_within_a_unit(file, envelope) == within_units:
                yield f"{file.name}:{len(file.content[: envelope.start() + 1].splitlines())}"


def _advice(module: str) -> str:
    known = (substitute for words, substitute in _SUBSTITUTES.items() if re.search(words, module, re.IGNORECASE))
    return f"In its place give a module or an entity with the same name and ports, that holds {next(known, 'its RTL')}."


def encrypted_part(design: Design, message: str) -> str | None:
    """What to say instead, if a tool's message is about such a part of a unit."""
    for place in _places(design, within_units=True):
        if f"{place}:" in message:
            return (
                f"{place}: this part of the design is encrypted, and only its vendor's tools can read it. Give its RTL."
            )
    return None


def why_missing(design: Design, module: str) -> str | None:
    near = [PurePath(file.name) for file in design.rtl] + sorted(design.scheme.folder.rglob("*.*"))
    for path in near:
        if path.stem.lower() == module.lower() and (kind := _SOURCELESS.get(path.suffix.lower())):
            return f"{module} has no source: {path.name} is only {kind}. {_advice(module)}"
    for pattern, kind in _FAMILIAR.items():
        if re.fullmatch(pattern, module, re.IGNORECASE):
            return f"{module} is {kind}. {_advice(module)}"
    return None


def where_encrypted(design: Design, module: str) -> str | None:
    if not (
        places := sorted(_places(design, within_units=False), key=lambda place: module.lower() not in place.lower())
    ):
        return None
    return (
        f"{module} is in no readable source, so it is taken to be encrypted, as the text at {places[0]} is. Only its"
        f" vendor's tools can read that. {_advice(module)}"
    )
