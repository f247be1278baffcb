"""An entity's ports with their VHDL types, as far as a test bench needs them to move bits in and out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pkbench_core.rtl import vhdl
from pkbench_worker.flow.reading.vhdl.units import Unit

_VECTORS = ("std_logic_vector", "std_ulogic_vector", "signed", "unsigned", "sfixed", "ufixed")
_MODES = re.compile(r"^\s*(?:in|out|buffer|inout)\b", re.IGNORECASE)
_CLASS = re.compile(r"^\s*(?:signal|constant)\b", re.IGNORECASE)
_DEEPEST = 32


class UnknownTypeError(Exception):
    pass


@dataclass(frozen=True)
class Logic:
    pass


@dataclass(frozen=True)
class Enumeration:
    name: str


@dataclass(frozen=True)
class Integer:
    name: str
    is_signed: str
    """A condition in VHDL."""


@dataclass(frozen=True)
class Array:
    element: "Type"


@dataclass(frozen=True)
class Record:
    fields: Mapping[str, "Type"]


Type = Logic | Enumeration | Integer | Array | Record

_STANDARD: dict[str, Type] = {
    **dict.fromkeys(("std_logic", "std_ulogic", "x01"), Logic()),
    **dict.fromkeys((f"{form}{name}" for name in _VECTORS for form in ("", "u_", "unresolved_")), Array(Logic())),
    **{name: Enumeration(name) for name in ("bit", "boolean", "character")},
    **dict.fromkeys(("natural", "positive"), Integer("integer", "false")),
    "integer": Integer("integer", "true"),
    "bit_vector": Array(Enumeration("bit")),
    "boolean_vector": Array(Enumeration("boolean")),
}


@dataclass(frozen=True)
class Heading:
    """An entity's text, without comments."""

    context: str
    generics: list[str]
    """Its declarations, as are the ports."""
    ports: list[str]

    @classmethod
    def of(cls, entity: Unit) -> "Heading":
        text = _without_comments(entity.source)
        tokens = list(vhdl.tokens(text))
        words = [token[0].lower() for token in tokens]
        start = words.index("entity")
        clauses: dict[str, list[str]] = {"generic": [], "port": []}
        at = start + 3
        for clause, items in clauses.items():
            if words[at : at + 2] == [clause, "("]:
                at += 2
                for item in vhdl.items(words, at):
                    items += [text[tokens[at].start() : tokens[at + len(item)].start()]] * bool(item)
                    at += len(item) + 1
                at += 1
        return cls(text[: tokens[start].start()], clauses["generic"], clauses["port"])


def _without_comments(source: str) -> str:
    kept, done = [], 0
    for token in vhdl.tokens(source):
        kept.append(f"{' ' * (token.start() > done)}{token[0]}")
        done = token.end()
    return "".join(kept)


def declared(declarations: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each name, in lower case, with its subtype."""
    for declaration in declarations:
        names, _, subtype = _CLASS.sub("", declaration).partition(":")
        for name in names.split(","):
            yield name.strip().lower(), _MODES.sub("", subtype.partition(":=")[0]).strip()


class Types:
    """Those that the design's packages declare."""

    def __init__(self, units: Sequence[Unit]) -> None:
        self._definitions = {
            name.lower(): (f"work.{unit.name}.{name}", definition)
            for unit in units
            if unit.kind == "package"
            for name, definition in re.findall(
                r"\b(?:sub)?type (\w+) is ?(record\b.*?\bend record|[^;]*)",
                _without_comments(unit.source),
                re.IGNORECASE,
            )
        }

    def of(self, subtype: str, depth: int = 0) -> Type:
        mark = re.match(r"\s*(?:\w+ ?\. ?)*(\w+)", subtype)
        name = mark[1].lower() if mark else ""
        if name in self._definitions and depth < _DEEPEST:
            found = self._defined(*self._definitions[name], depth + 1)
        elif name in _STANDARD:
            found = _STANDARD[name]
        else:
            raise UnknownTypeError(subtype)
        bounds = re.search(r"\brange\b(.*)\b(?:down)?to\b(.*)", subtype, re.IGNORECASE)
        if isinstance(found, Integer) and bounds:
            # Within a package, a bound may be a name that the test bench cannot see.
            negative = "-" in (bounds[1].strip()[:1], bounds[2].strip()[:1])
            return Integer(found.name, str(negative) if depth else f"({bounds[1]}) < 0 or ({bounds[2]}) < 0")
        return found

    def _defined(self, name: str, definition: str, depth: int) -> Type:
        if definition.startswith("("):
            return Enumeration(name)
        kind = definition.lower()
        if re.match(r"range\b", kind):
            return Integer(name, f"integer({name}'low) < 0")
        if re.match(r"record\b", kind):
            fields = declared(definition[len("record") :].split(";")[:-1])
            return Record({field: self.of(subtype, depth) for field, subtype in fields})
        if array := re.match(r"array ?\((.*?)\) ?of (.*)", definition, re.IGNORECASE):
            if "," in re.sub(r"\([^()]*\)", "", array[1]):
                raise UnknownTypeError(name)
            return Array(self.of(array[2], depth))
        return self.of(definition, depth)


def flattened(name: str, expression: str, kind: Type) -> Iterator[tuple[str, str, Type]]:
    """GHDL gives each field of a record a port of its own. Each is its name there, its VHDL, and its type."""
    if isinstance(kind, Record):
        for field, inner in kind.fields.items():
            yield from flattened(f"{name}_{field}", f"{expression}.{field}", inner)
    else:
        yield name, expression, kind
