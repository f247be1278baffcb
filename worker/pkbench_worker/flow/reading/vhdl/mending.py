"""Puts right the functions of numeric_std that GHDL's synthesis gets wrong, up to version 5 at least.

It cuts an integer to the other operand's width before it compares or divides, and not before it multiplies; extends a
negative one with zeros; drops the sign of a signed number that it shortens; and cannot rotate by more than the width.
So each architecture and package body gets aliases, which hide those functions behind equal ones that use only what it
gets right. GHDL's simulator runs the source without them, so the check of the conversion covers this too.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pkbench_core.rtl import vhdl
from pkbench_core.rtl.files import SourceFile

FILE = "vendor/pkbench_numeric.vhd"
_RELATIONS = ("=", "/=", "<", "<=", ">", ">=")
_PACKAGE = """\
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

package pkbench_numeric is
  subtype any_signed is signed;
  subtype any_unsigned is unsigned;
{declarations}end package;

package body pkbench_numeric is
  function wider(width : natural) return natural is
  begin
    if width > 32 then return width; else return 32; end if;
  end function;

  function as_signed(number : integer; width : natural) return signed is
    variable whole : signed(wider(width) - 1 downto 0);
  begin
    whole := resize(to_signed(number, 32), wider(width));
    return whole(width - 1 downto 0);
  end function;

  function as_unsigned(number : natural; width : natural) return unsigned is
  begin
    return resize(to_unsigned(number, 32), width);
  end function;

  function cut_signed(arg : signed; width : natural) return signed is
    alias bits : signed(arg'length - 1 downto 0) is arg;
    variable cut : signed(width - 1 downto 0);
  begin
    if width = 0 or width >= arg'length then return resize(arg, width); end if;
    cut := bits(width - 1 downto 0);
    cut(width - 1) := bits(arg'length - 1);
    return cut;
  end function;

  function cut_unsigned(arg : unsigned; width : natural) return unsigned is
  begin
    return resize(arg, width);
  end function;

{bodies}end package body;
"""


@dataclass(frozen=True)
class _Function:
    name: str
    parameters: dict[str, str]
    """With numeric_std's own names, since a call may use them."""
    result: str
    value: str

    @property
    def signature(self) -> str:
        *given, result = map(_selected, (*self.parameters.values(), self.result))
        return f"[{', '.join(given)} return {result}]"


def _selected(kind: str) -> str:
    return f"work.pkbench_numeric.any_{kind}" if kind.endswith("signed") else kind


def _functions() -> Iterator[_Function]:
    yield _Function("resize", {"arg": "signed", "new_size": "natural"}, "signed", "cut_signed(arg, new_size)")
    yield _Function("to_signed", {"arg": "integer", "size": "natural"}, "signed", "as_signed(arg, size)")
    for kind, whole in (("signed", "integer"), ("unsigned", "natural")):
        for name in ("rotate_left", "rotate_right"):
            rotated = f"{kind}({name}(unsigned(arg), count mod arg'length))"
            yield _Function(name, {"arg": kind, "count": "natural"}, kind, rotated)
        for vector, number in ("lr", "rl"):
            parameters = {side: kind if side == vector else whole for side in "lr"}
            wide = f"wider({vector}'length)"
            widened = {vector: f"resize({vector}, {wide})", number: f"as_{kind}({number}, {wide})"}
            fitted = {vector: vector, number: f"as_{kind}({number}, {vector}'length)"}
            for symbol in _RELATIONS:
                yield _Function(f'"{symbol}"', parameters, "boolean", f"{widened['l']} {symbol} {widened['r']}")
            for symbol in "+-*" if kind == "signed" else "*":
                yield _Function(f'"{symbol}"', parameters, kind, f"{fitted['l']} {symbol} {fitted['r']}")
            for symbol in ("/", "mod", "rem"):
                value = f"cut_{kind}({widened['l']} {symbol} {widened['r']}, {vector}'length)"
                yield _Function(f'"{symbol}"', parameters, kind, value)


_FUNCTIONS = {f"mended_{number}": function for number, function in enumerate(_functions())}


def _package() -> bytes:
    heads = {
        name: f"  function {name}({'; '.join(map(' : '.join, each.parameters.items()))}) return {each.result}"
        for name, each in _FUNCTIONS.items()
    }
    bodies = "".join(f"{head} is begin return {_FUNCTIONS[name].value}; end;\n" for name, head in heads.items())
    return _PACKAGE.format(declarations="".join(f"{head};\n" for head in heads.values()), bodies=bodies).encode()


def mended(files: Sequence[SourceFile]) -> list[SourceFile]:
    """Every line keeps its number. A name that the design declares itself is left alone."""
    texts = {
        file.name: " ".join(token[0] for token in vhdl.tokens(file.content.decode("latin-1"))).lower() for file in files
    }
    whole = " ".join(texts.values())
    if not (using := {name for name, text in texts.items() if "numeric_std . all" in text}):
        return list(files)
    own = set(re.findall(r"\bfunction (\S+) \([^)]*\b(?:\w+_)?(?:un)?signed\b", whole)) | set(
        re.findall(r"\balias (\S+)", whole)
    )
    own |= set(re.findall(r"\b(\w+) (?:[:,]|is) ", whole))
    aliases = "".join(
        f" alias {each.name} is work.pkbench_numeric.{name}{each.signature};"
        for name, each in _FUNCTIONS.items()
        if each.name not in own
    )
    changed = (replace(file, content=_with(aliases, file.content)) if file.name in using else file for file in files)
    return [SourceFile(FILE, _package()), *changed]


def _with(aliases: str, content: bytes) -> bytes:
    text = content.decode("latin-1")
    tokens = list(vhdl.tokens(text))
    words = [token[0].lower() for token in tokens]
    pieces, done = [], 0
    for at, word in enumerate(words):
        head = " ".join(words[max(0, at - 4) : at]) if word == "is" else ""
        if re.search(r"(?:^architecture \w+ of|\bpackage body) \w+$", head):
            pieces += [text[done : tokens[at].end()], aliases]
            done = tokens[at].end()
    return "".join([*pieces, text[done:]]).encode("latin-1")
