"""Prints the public Python names of a checkout, as `names.txt` holds them: `python surface.py CHECKOUT`.

A line is a name, with its parameters if it is a function; `=` marks a parameter that has a default.
"""

import ast
import sys
from pathlib import Path

ROOTS = ("api", "cli", "core", "worker", "hdl/lib/python")


def parameters(function):
    given = function.args
    required = len(given.args) - len(given.defaults)
    names = [each.arg + "=" * (place >= required) for place, each in enumerate(given.args)]
    keywords = [
        each.arg + "=" * bool(default) for each, default in zip(given.kwonlyargs, given.kw_defaults, strict=True)
    ]
    return ",".join([*(name for name in names if name not in ("self", "cls")), *["*"] * bool(keywords), *keywords])


def names(body):
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            is_property = any("property" in ast.unparse(each) for each in node.decorator_list)
            yield node.name if is_property else f"{node.name}({parameters(node)})"
        elif isinstance(node, ast.ClassDef):
            yield node.name
            yield from (f"{node.name}.{name}" for name in names(node.body) if is_public(name))
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from (each.id for each in targets if isinstance(each, ast.Name))
        elif isinstance(node, ast.ImportFrom):
            yield from (alias.name for alias in node.names if alias.asname == alias.name)


def is_public(name):
    return not name.startswith("_") or name.startswith("__init__")


if __name__ == "__main__":
    for root in (Path(sys.argv[1]) / name for name in ROOTS):
        for path in sorted(root.rglob("*.py")):
            module = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
            found = [name for name in names(ast.parse(path.read_bytes()).body) if is_public(name)]
            if found and ".migrations." not in module:
                print(module, *found)
