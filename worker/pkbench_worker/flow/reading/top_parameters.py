"""Finds the values that Verilog would quietly turn into others: a string for a number, or a fraction for an integer."""

import re
import sys
from typing import Any

from pyslang import ast

_MODULE = sys.modules[__name__]  # For a quiet exit: see pkbench_core.rtl.verilog.
_UNTOLD = re.compile(r"(`?[A-Za-z_][\w:]*|'x)?")
"""A default that could be of any kind. That of a converted VHDL entity is 'x."""


def _given(parameter: Any) -> Any:
    value = parameter.initializer
    while isinstance(value, ast.ConversionExpression):
        value = value.operand
    return value


def is_text(parameter: Any) -> bool:
    given = _given(parameter)
    return isinstance(given, ast.StringLiteral) or bool(given and given.isImplicitString)


def _misfit(parameter: Any) -> str | None:
    given, kind, default = _given(parameter), parameter.type, parameter.syntax.initializer
    # Older Verilog keeps a string in a vector, or in a parameter without a type. Only its default shows that.
    written = str(default.expr).strip() if default else ""
    if isinstance(given, ast.StringLiteral) and not kind.isString:
        names_a_file = written == "0" and "." in given.value
        is_number = (
            '"' not in written and not names_a_file and (kind.isPredefinedInteger or not _UNTOLD.fullmatch(written))
        )
        if kind.isFloating or kind.isEnum or is_number:
            return f'takes a number, and not the string "{given.value}"'
        if kind.bitWidth < 8 * len(given.value.encode()):
            return f'has {kind.bitWidth} bits, too few for the string "{given.value}"'
    while isinstance(given, ast.UnaryExpression):
        given = given.operand
    is_literal = isinstance(given, ast.IntegerLiteral | ast.RealLiteral)
    if is_literal and (kind.isString or re.fullmatch(r'"[^"]+"', written)):
        return "takes a string, so put its value in double quotes"
    if isinstance(given, ast.RealLiteral) and kind.isIntegral and not given.value.is_integer():
        return "takes a whole number"
    return None


def misfits_of(core: ast.InstanceSymbol | None) -> list[str]:
    parameters = core.body.parameters if core else ()
    given = (each for each in parameters if isinstance(each, ast.ParameterSymbol) and each.isOverridden)
    return [f"The top's parameter {each.name} {fault}." for each in given if (fault := _misfit(each))]
