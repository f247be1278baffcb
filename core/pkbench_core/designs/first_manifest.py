"""The text of a first manifest and gate suite for an existing core. It follows from the core's ports; no file is read.

Whatever could make a wrong core pass is left for the user to do: the steps are comments, and the vector file is named
but not written.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pkbench_core.bench.host.cargo import leaves
from pkbench_core.designs.catalogue import Scheme
from pkbench_core.designs.design import Design
from pkbench_core.designs.first_steps import FieldBits, fields_of, steps_of, ties_of
from pkbench_core.designs.port_roles import Roles, roles_of
from pkbench_core.errors import BadRequestError, choose, quote
from pkbench_core.records.ports import Ports
from pkbench_core.vectors.shapes import FieldSet

_OPERATION, _ARCHITECTURE = "apply", "main"
_LONGEST_LINE = 120


@dataclass(frozen=True)
class Task:
    """What a core does: an operation of a bundled scheme, or one of its own, whose fields are still unknown."""

    operation: str
    implements: str | None = None
    fields: FieldBits | None = None

    @classmethod
    def of(cls, operation: str | None, bundled: Scheme | None) -> "Task":
        if bundled is None:
            if operation is not None and not re.fullmatch(r"[a-z][a-z0-9_-]*", operation):
                rule = "begin with a small letter, and go on with a-z, 0-9, - and _"
                raise BadRequestError("operation", f"{quote(operation)} must {rule}")
            return cls(operation or _OPERATION)
        manifest = bundled.manifest
        if operation is None:
            operation, *others = manifest.operations
            if others:
                known = ", ".join(manifest.operations)
                raise BadRequestError("operation", f"{manifest.name} has several, so choose one of {known}")
        name, architecture = next(iter(choose("operation", operation, manifest.operations).architectures.items()))
        knobs = {key: knob.default for key, knob in architecture.parameters.items()}
        signature = Design(bundled, operation, name, manifest.sets[manifest.default_set] | knobs).signature
        fields = FieldBits(_bits(signature.key) | _bits(signature.input), _bits(signature.output))
        return cls(operation, manifest.name, fields)

    @property
    def vector_file(self) -> str | None:
        return None if self.implements else f"{self.operation}.rsp"


def _bits(fields: FieldSet) -> dict[str, int]:
    return {name: sum(leaf.most_bits for leaf in leaves((), shape)) for name, shape in fields.shapes.items()}


def _key(key: str) -> str:
    return key if re.fullmatch(r"\w+", key) else json.dumps(key)


def _inline(table: Mapping[str, object]) -> str:
    pairs = (f"{_key(key)} = {f'{each:#04x}' if key == 'at' else json.dumps(each)}" for key, each in table.items())
    return f"{{ {', '.join(pairs)} }}"


def _assignment(key: str, value: object) -> str:
    line = f"{key} = {json.dumps(value, ensure_ascii=False)}"
    if isinstance(value, list) and len(line) > _LONGEST_LINE:
        return f"{key} = {json.dumps(value, ensure_ascii=False, indent=2)}"
    return line


def _operation_lines(task: Task, fields: FieldBits) -> Iterator[str]:
    ways = {"input": fields.input, "output": fields.output}
    if task.implements:
        yield f"# The model of {task.implements} judges the core. Its fields, at the default set:"
        for way, sizes in ways.items():
            yield from (f"#   {way:6}  {name}, {bits:,} bits" for name, bits in sizes.items())
        return
    yield f"[operations.{task.operation}]"
    yield "# TODO: These fields are a guess. Give each its name, and its size in bits."
    for way, sizes in ways.items():
        yield from (f"{way}.{name} = {{ size = {bits} }}" for name, bits in sizes.items())
    yield "# TODO: Write known answers in this file (docs/vectors.md). Each case is a paragraph, in hexadecimal:"
    yield from ("#   count = 0", *(f"#   {name} = ..." for sizes in ways.values() for name in sizes))
    yield f'vectors = "{task.vector_file}"'
    yield ""


def _interface_lines(roles: Roles, fields: FieldBits) -> Iterator[str]:
    yield f'clock = "{roles.clocks[0]}"' if roles.clocks else "# No input is a clock."
    if roles.reset:
        yield f'reset = "{roles.reset}"  # Active {"low" if roles.reset.startswith("!") else "high"}, by its name.'
    else:
        yield '# No input is named like a reset. If one is, add reset = "PORT", or "!PORT" for active low.'
    for each in roles.buses:
        bus = each.bus.model_dump(exclude_unset=True)
        if "read_data" in bus:
            yield "# TODO: `latency` is a guess at the cycles from an address to its data: 0 if no register is between."
            bus["latency"] = 1
        yield f"buses.{each.name} = {_inline(bus)}"
    if roles.others:
        yield "# The other ports. An input that nothing names is held at 0."
        column = max(len(port.name) for port in roles.others)
        for port in roles.others:
            yield f"#   {port.way:6}  {port.name:{column}}  {port.width:,} bit{'s' * (port.width > 1)}"
    if ties := ties_of(roles):
        yield f"tie = {_inline(dict.fromkeys(ties, 1))}  # By their names, 0 would stop the core."
    yield "# TODO: Correct this guess at one operation, and uncomment it (docs/ports.md)."
    steps = steps_of(roles, fields)
    if any("at" in step for step in steps):
        yield "# The ports do not show the addresses or the mask, so take those from the core's register map."
    yield from ("steps = [", *(f"  # {_inline(step)}," for step in steps), "]")


def first_manifest(name: str, task: Task, architecture: Mapping[str, object], ports: Ports) -> str:
    """``architecture`` has the keys that say how to read the RTL, such as `top` and `sources`."""
    roles = roles_of(ports)
    fields = task.fields or fields_of(roles)
    table = f"operations.{task.operation}.architectures.{_ARCHITECTURE}"
    keys = {**architecture, "clocks": roles.clocks[1:]}
    lines = [f'name = "{name}"', *([f'implements = "{task.implements}"'] if task.implements else []), ""]
    lines += [*_operation_lines(task, fields), f"[{table}]"]
    lines += [_assignment(key, value) for key, value in keys.items() if value != []]
    lines += ["", f"[{table}.interface]", *_interface_lines(roles, fields)]
    return "\n".join(lines) + "\n"


def first_suite(name: str, task: Task) -> str:
    return f"""\
# The jobs that `pkbench gate` runs and judges (docs/ci.md).

[[jobs]]
scheme = "{name}"
operation = "{task.operation}"
# Limits hold with or without a baseline, as in:
# max = {{ cycles = 1_000, lut4 = 2_000 }}
"""
