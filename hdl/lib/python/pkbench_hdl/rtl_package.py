"""Reads the numbers and the packed structs of a SystemVerilog package, so that an assembler need not repeat them."""

from pathlib import Path
from typing import Any

from pyslang import DiagnosticEngine
from pyslang.ast import Compilation, SymbolKind
from pyslang.syntax import SyntaxTree


class RtlPackage:
    """The package that is named as its file. ``imported`` are the files of those that it uses."""

    def __init__(self, file: Path, *imported: Path) -> None:
        compilation = Compilation()
        for each in (*imported, file):
            compilation.addSyntaxTree(SyntaxTree.fromText(each.read_text(encoding="utf-8"), name=each.name))
        if errors := [each for each in compilation.getAllDiagnostics() if each.isError()]:
            raise ValueError(DiagnosticEngine.reportAll(compilation.sourceManager, errors[:1]).splitlines()[0])
        self.numbers: dict[str, int] = {}
        """Its whole-number parameters, and the values of its enums."""
        self.structs: dict[str, dict[str, int]] = {}
        """The bits of each field. The first is the highest."""
        self.widths: dict[str, int] = {}
        """Of its types."""
        members: Any = compilation.getPackage(file.stem)
        for member in members:
            if member.kind == SymbolKind.Parameter and member.type.isIntegral:
                self.numbers[member.name] = int(member.value.value)
            elif member.kind == SymbolKind.TransparentMember:
                self.numbers[member.name] = int(member.wrapped.value.value)
            elif member.kind == SymbolKind.TypeAlias:
                self.widths[member.name] = member.bitWidth
                if (struct := member.canonicalType).kind == SymbolKind.PackedStructType:
                    self.structs[member.name] = {field.name: field.type.bitWidth for field in struct}

    def packed(self, struct: str, /, **fields: int) -> int:
        """A field that is not given is 0."""
        word = 0
        for name, width in self.structs[struct].items():
            value = int(fields.pop(name, 0))
            if not 0 <= value < 1 << width:
                raise ValueError(f"{struct}.{name} has {width} bits, too few for {value}")
            word = word << width | value
        if fields:
            raise ValueError(f"{struct} has no field {', '.join(fields)}")
        return word
