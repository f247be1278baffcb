"""Finds which definitions a design uses.

    python -m pkbench_worker.flow.reading.elaboration checked|unchecked TOP CORE SLANG_ARGUMENTS

It expands the design's macros, so it runs as a tool does. It imports little, since each user's design waits for it.
"""

import json
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypedDict

from pyslang import ast, driver, parsing, syntax

from pkbench_worker.flow.reading.top_parameters import misfits_of
from pkbench_worker.flow.reading.top_ports import Found, ports_of

FINDINGS = "definitions.json"
_MODULE = sys.modules[__name__]  # For a quiet exit: see pkbench_core.rtl.verilog.

# How each tool preprocesses. Verilator does not obey translate_off.
_HIDING = [f"{word},translate_off,translate_on" for word in ("pragma", "synopsys", "synthesis", "xilinx")]
_HIDING += [f"{word},synthesis_off,synthesis_on" for word in ("pragma", "synopsys")]
_AS_YOSYS = ["-DSYNTHESIS", *(f"--translate-off-format={each}" for each in _HIDING)]
_AS_VERILATOR = ["-DVERILATOR", "-Dverilator", "-DSYSTEMVERILOG"]
_NAMING = (ast.ExpressionKind.NamedValue, ast.ExpressionKind.HierarchicalValue)


class Definition(TypedDict):
    kind: str
    name: str
    file: str
    line: int


class Findings(TypedDict):
    modules: list[Definition]
    """All that it declares, used or not."""
    used: list[str]
    rivals: list[list[Definition]]
    """For each name in use whose definitions differ, all of them."""
    stubs: list[Definition]
    """In use, with nothing behind their outputs."""
    misfits: list[str]
    """A sentence for each parameter of the core that has been given the wrong kind of value."""
    ports: Found | None
    """The core's, unless it is in the shell. None if they have a fault."""


class Elaboration:
    """It reports no fault of the Verilog: the tools that read it next say those better."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self._slang = slang = driver.Driver()
        slang.addStandardArgs()
        slang.parseCommandLine(shlex.join(["slang", *arguments]))
        slang.processOptions()
        slang.parseAllSources()
        self._compilation = slang.createCompilation()
        self._members = [member for tree in slang.syntaxTrees for member in getattr(tree.root, "members", ())]
        self.declarations = [member for member in self._members if isinstance(member, syntax.ModuleDeclarationSyntax)]

    @property
    def parses(self) -> bool:
        return self._slang.reportParseDiags()

    def instances(self) -> Iterator[ast.InstanceSymbol]:
        """At any depth under the top, in the branches that the parameters choose."""
        found: list[ast.InstanceSymbol] = list(self._compilation.getRoot().topInstances)
        for instance in found:  # It grows on the way.
            yield instance
            found += [member for member in _members(instance.body) if isinstance(member, ast.InstanceSymbol)]

    def definition(self, declaration: Any) -> Definition:
        header, sources = declaration.header, self._slang.sourceManager
        place = sources.getFullyExpandedLoc(header.name.location)
        return Definition(
            kind=header.moduleKeyword.valueText,
            name=header.name.valueText,
            file=sources.getFileName(place),
            line=sources.getLineNumber(place),
        )

    def rivals(self) -> list[list[Definition]]:
        by_name: dict[tuple[bool, str], list[syntax.ModuleDeclarationSyntax]] = {}
        for each in self.declarations:
            is_package = each.kind == syntax.SyntaxKind.PackageDeclaration
            by_name.setdefault((is_package, each.header.name.valueText), []).append(each)
        differing = [key for key, group in by_name.items() if len(group) > 1 and len(set(map(_words, group))) > 1]
        if not differing:
            return []
        used = list(dict.fromkeys((False, instance.definition.name) for instance in self.instances()))
        # A package is in use where such a unit names it, or the text between the units does.
        naming = [member for member in self._members if not isinstance(member, syntax.ModuleDeclarationSyntax)]
        naming += [each for key in used for each in by_name.get(key, ())]
        for node in naming:  # It grows on the way.
            for key in {(True, word) for word in _words(node)} & by_name.keys() - set(used):
                used.append(key)
                naming += by_name[key]
        return [list(map(self.definition, by_name[key])) for key in differing if key in used]

    def is_black_box(self, definition: ast.DefinitionSymbol) -> bool:
        """Whether Yosys skips its body, whatever that holds."""
        attributes = self._compilation.getAttributes(definition)
        return definition.cellDefine or any(each.name == "blackbox" and each.value.isTrue() for each in attributes)


def _words(node: syntax.SyntaxNode) -> tuple[str, ...]:
    """After preprocessing, and so without comments or layout."""
    words: list[str] = []
    node.visit(lambda part: words.append(part.rawText) if isinstance(part, parsing.Token) else None)
    return tuple(words)


def _members(scope: Any) -> Iterator[Any]:
    for member in scope:
        if isinstance(member, ast.GenerateBlockSymbol | ast.GenerateBlockArraySymbol | ast.InstanceArraySymbol):
            yield from () if getattr(member, "isUninstantiated", False) else _members(member)
        else:
            yield member


def _named_in(member: Any) -> list[Any]:
    """The signals that it reads or drives; None stands for those of a part that has a fault."""
    if isinstance(member, ast.InstanceSymbol):
        return [each for port in member.portConnections if port.expression for each in _named_in(port.expression)]
    parts = (member, *(getattr(member, part, None) for part in ("assignment", "body", "initializer")))
    if isinstance(member, ast.UninstantiatedDefSymbol) or any(getattr(part, "bad", False) for part in parts):
        return [None]
    found: list[Any] = []
    member.visit(lookup_table=dict.fromkeys(_NAMING, lambda value: found.append(value.symbol)))
    return found


def _outputs(instance: ast.InstanceSymbol) -> list[ast.PortSymbol]:
    ports = (port for port in instance.body.portList if isinstance(port, ast.PortSymbol))
    return [port for port in ports if port.direction != ast.ArgumentDirection.In]


def _drives_nothing(instance: ast.InstanceSymbol) -> bool:
    ports = _outputs(instance)
    outputs: list[Any] = [port.internalSymbol for port in ports]
    if any(port.initializer or not each or each.initializer for port, each in zip(ports, outputs, strict=True)):
        return False
    has_interface = any(isinstance(port, ast.InterfacePortSymbol) for port in instance.body.portList)
    for member in _members(instance.body):
        # What goes through an interface may be any signal of another module's.
        if not isinstance(member, ast.PortSymbol | ast.ParameterSymbol) and any(
            each is None or each in outputs or has_interface for each in _named_in(member)
        ):
            return False
    return True


def _is_read(instance: ast.InstanceSymbol) -> bool:
    """Whether the module around it takes anything from it."""
    for port in instance.body.portList:
        if isinstance(port, ast.InterfacePortSymbol):
            _, modport = port.connection
            ways = [each.direction for each in modport or () if isinstance(each, ast.ModportPortSymbol)]
            if set(ways) != {ast.ArgumentDirection.In}:
                return True
    outputs, parent = _outputs(instance), instance.parentScope.containingInstance
    joined = (port.expression for port in instance.portConnections if port.port in outputs and port.expression)
    nets = [each for expression in joined for each in _named_in(expression)]
    if any(net is None or net.parentScope.containingInstance != parent for net in nets):
        return True
    nets += [port.internalSymbol for port in outputs]
    return any(port.internalSymbol in nets for port in _outputs(parent.parentInstance)) or any(
        each is None or each in nets for member in _members(parent) if member != instance for each in _named_in(member)
    )


def findings(top: str, core: str, arguments: Sequence[str], *, is_simulated: bool) -> Findings:
    """``core`` is the design's own top, whose outputs count whether or not ``top`` connects them."""
    design = Elaboration([*_AS_YOSYS, "--top", top, *arguments])
    if not design.parses:
        return Findings(modules=[], used=[], rivals=[], stubs=[], misfits=[], ports=None)
    used: set[str] = set()
    stubs: dict[str, Definition] = {}
    for instance in design.instances():
        definition = instance.definition
        used.add(definition.name)
        if definition.name not in (top, *stubs) and instance.isModule:
            is_empty = _drives_nothing(instance) and (
                bool(_outputs(instance)) if definition.name == core else _is_read(instance)
            )
            if is_empty or (_outputs(instance) and design.is_black_box(definition)):
                stubs[definition.name] = design.definition(definition.syntax)
    rivals = design.rivals()
    if is_simulated and not rivals:
        rivals = Elaboration([*_AS_VERILATOR, "--top", top, *arguments]).rivals()
    modules = [each for each in map(design.definition, design.declarations) if each["kind"] != "package"]
    ports = None if top == "shell" else _ports(design, core, arguments)
    misfits = misfits_of(next((each for each in design.instances() if each.definition.name == core), None))
    return Findings(
        modules=modules, used=sorted(used), rivals=rivals, stubs=list(stubs.values()), misfits=misfits, ports=ports
    )


def _ports(design: Elaboration, core: str, arguments: Sequence[str]) -> Found | None:
    instance = next((each for each in design.instances() if each.definition.name == core), None)
    if instance and any(isinstance(port, ast.InterfacePortSymbol) for port in instance.body.portList):
        # Only for a top module does slang make up the interfaces that its ports need.
        design = Elaboration([*_AS_YOSYS, "--top", core, "--allow-toplevel-iface-ports", *arguments])
        instance = next(design.instances(), None)
    return ports_of(instance) if instance else None


if __name__ == "__main__":
    found = findings(sys.argv[2], sys.argv[3], sys.argv[4:], is_simulated=sys.argv[1] == "checked")
    Path(FINDINGS).write_text(json.dumps(found), encoding="utf-8")
