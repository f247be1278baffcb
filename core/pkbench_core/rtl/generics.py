"""The values of a top's parameters: as they are typed, and as Verilog."""

import contextlib
import math
import re

from pkbench_core.errors import BadRequestError, quote
from pkbench_core.input_shape import parse_integer

Generic = int | float | str

_BASED = re.compile(r"(\d*)'([bodh])([0-9a-f_]+)", re.IGNORECASE)
_REAL = re.compile(r"[-+]?(\d[\d_]*\.?[\d_]*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_BASES = {"b": 2, "o": 8, "d": 10, "h": 16}


def parse_generic(field: str, text: str) -> Generic:
    """What only looks like a number is refused, since Verilog would take the string for some other number."""
    if len(text) > 1 and text[0] == text[-1] == '"':
        return text[1:-1]
    if text in ("true", "false"):  # In capitals, they are what vendors' modules compare a string with.
        return int(text == "true")
    with contextlib.suppress(ValueError):
        if based := _BASED.fullmatch(text):
            value = int(based[3].replace("_", ""), _BASES[based[2].lower()])
            if not based[1] or value.bit_length() <= int(based[1]):
                return value
        elif isinstance(whole := parse_integer(text), int):
            return whole
    with contextlib.suppress(ValueError):
        if _REAL.fullmatch(text) and not text.isdigit() and math.isfinite(real := float(text)):
            return real
    if not text or re.match(r"[-+]?\.?\d|'", text):
        raise BadRequestError(field, f"{quote(text)} is not a number; if it is a string, put it in double quotes")
    return text


def literal(value: Generic) -> str:
    """A number without a size has only 32 bits."""
    if isinstance(value, str):
        if not value.isprintable():
            raise BadRequestError("generics", f"{quote(value)} has a control character")
        return '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", value))
    return str(value) if isinstance(value, float) or value < 2**32 else f"{value.bit_length()}'h{value:x}"
