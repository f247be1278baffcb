"""Mends the Verilog that GHDL writes. Its printer drops or misspells parts of the netlist, and fewer since GHDL 5."""

import re
from collections.abc import Callable, Mapping

from pkbench_core.rtl.verilog import is_keyword

_NET = r"""\\\S+ |\w+|\d+'b\w+"""
_BITS = re.compile(r'"([01XZ]+)"')
_STATEMENTS = (
    "module|endmodule|input|output|inout|wire|reg|localparam|parameter|assign|always|initial|if|else|case|endcase|end"
)
# A word is the printer's own if it opens a line that assigns nothing to it, or is one that VHDL reserves as well.
_WORD = re.compile(
    rf"^[ #(]*(?:\(\*.*\*\) )?(?:{_STATEMENTS})\b(?! <?= |\[\w+\] <?= )|(?<=@\()(?:pos|neg)edge|(?<= or )posedge"
    r"|^ +default:|\b(?:or|begin|when|else|abs)\b|/\*.*?\*/|//.*|[$']\w+|(?P<name>\b[a-z]\w*)",
    re.MULTILINE,
)
_SELECTION = re.compile(r"    case \((?P<select>.*)\)\n(?P<arms>      \d+'b10*: (?P<net>\w+) <?= (?s:.*?))    endcase")
_SIGNED = r"\$signed\((.*?)\)"

_Rewrites = dict[str, str | Callable[[re.Match[str]], str]]
_OLD_REWRITES: _Rewrites = {
    # Lines that are still VHDL.
    rf"^  (\w+) <= std_logic_vector\(abs {_SIGNED}\);": r"  assign \1 = $signed(\2) < 0 ? -\2 : \2;",
    r"^  (\w+) <= std_logic_vector \(rotate_left \((.*), to_integer \((.*)\)\)\);": (
        r"  assign \1 = \2 << \3 % $bits(\1) | \2 >> $bits(\1) - \3 % $bits(\1);"
    ),
    r"^  (\w+) <= std_logic_vector \((.*)\);": lambda line: (
        f"  assign {line[1]} = {re.sub(r'resize ?[(](.*?), [0-9]+[)]', lambda part: part[1], line[2])};"
    ),
    r"^  (\S+ ?) <= (.*); -- \((?:port|nop|enable)\)": r"  assign \1 = \2;",
    # Signs.
    r"= (\$signed\(.*\)) >> ": r"= \1 >>> ",
    rf"= ({_NET}) ([*/]) ({_NET}); // s(?:mul|div)": r"= $signed(\1) \2 $signed(\3);",
    # A variable slice runs up from its index.
    r" -: (\d+)\]; //\(dyn_extract\)": r" +: \1];",
    r" -: (\d+)\] <= ": lambda part: f" +: {int(part[1]) + 1}] <= ",
    r"(  initial\n    \S+ ?) <= ": r"\1 = ",
}
_REWRITES: _Rewrites = {
    r"^  (\w+) <= (.*) when (.*) else (.*);": r"  assign \1 = \3 ? \2 : \4;",
    rf"= ({_NET}) % ({_NET}); // srem": r"= $signed(\1) % $signed(\2);",
    rf"(\w+) = ({_NET}) % ({_NET}); // smod": (
        r"\1 = $signed(\2) % $signed(\3) != 0 && $signed(\2 ^ \3) < 0"
        r" ? $signed(\2) % $signed(\3) + $signed(\3) : $signed(\2) % $signed(\3);"
    ),
    # A literal has no bits to select.
    r"\d+'b(\w+)\[(\d+)\]": lambda bit: f"1'b{bit[1][-1 - int(bit[2])]}",
    # A signal's initial value is its register's, unless nothing drives it.
    r"  always @\*\n    (.*); // \(isignal\)\n  initial\n.*": r"  assign \1;",
    # A register's may be missing, or not a constant. It is put back from the VHDL.
    r"\n  initial\n    n\d+_q = .*": "",
}


def repaired(verilog: str, vhdl: str, *, is_old: bool) -> str:
    """``vhdl`` is the same netlist as GHDL prints it in VHDL, which has what the Verilog lacks."""
    text = _WORD.sub(lambda word: f"\\{word[0]} " if word["name"] and is_keyword(word[0]) else word[0], verilog)
    text = _BITS.sub(lambda bits: f"{len(bits[1])}'b{bits[1]}", text) if is_old else text
    for pattern, replacement in ((_OLD_REWRITES if is_old else {}) | _REWRITES).items():
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)

    # GHDL numbers its nets through the whole design.
    defaults = dict(re.findall(r"select (\w+) <=\n(?:.*,\n)*    (.*) when others;", vhdl)) if is_old else {}
    text = _SELECTION.sub(lambda selection: _in_parallel(selection, defaults), text)
    starts = dict(re.findall(r"signal (n\d+)(?:_q)? : .* := (.*);", vhdl))
    text = re.sub(r"^  reg .*\b(n\d+)_q;$", lambda line: _with_start(line, starts), text, flags=re.MULTILINE)
    return _with_vhdl_lines(text)


def _operand(vhdl: str) -> str:
    if bits := re.fullmatch(r"""["']([01XZ]+)["']""", vhdl):
        return f"{len(bits[1])}'b{bits[1]}"
    if same := re.fullmatch(r"\(.* => '(.)'\)", vhdl):
        return f"'{same[1]}"
    if net := re.fullmatch(r"(n\d+)(?:_o)?(?: \((\d+)(?: downto (\d+))?\))?", vhdl):
        return f"{net[1]}_o" + (f"[{net[2]}:{net[3] or net[2]}]" if net[2] else "")
    return f"\\{vhdl} "


def _in_parallel(selection: re.Match[str], defaults: Mapping[str, str]) -> str:
    """At most one bit of its selector is set, and without one it takes the default, which an old GHDL leaves out."""
    net, select = selection["net"], selection["select"]

    def bit(label: re.Match[str]) -> str:
        return f"{select}[{len(label[2])}]:" if int(label[1]) > 1 and "'" not in select else f"{select} == {label[0]}"

    arms = re.sub(r"(\d+)'b0*1(0*):", bit, selection["arms"])
    default = "" if "default:" in arms else f"      default: {net} <= {_operand(defaults[net])};\n"
    return f"    (* parallel_case *) case (1'b1)\n{arms}{default}    endcase"


def _with_start(declaration: re.Match[str], starts: Mapping[str, str]) -> str:
    start = starts.get(declaration[1])
    return f"{declaration[0]} initial {declaration[1]}_q = {_operand(start)};" if start else declaration[0]


def _with_vhdl_lines(text: str) -> str:
    """Messages and critical paths then cite the VHDL. Each statement takes one line, so that its number holds."""
    text = re.sub(
        r"^(  /\* \S+  \*/\n.*)((?:\n    .*)+)",
        lambda part: re.sub(r"//.*", "", part[1]) + re.sub(r"//.*|\n ", "", part[2]),
        text,
        flags=re.MULTILINE,
    )
    return re.sub(r"^  /\* (\S+):(\d+):\d+  \*/$", r'`line \2 "\1" 0', text, flags=re.MULTILINE)
