"""One core at one choice of parameters: its sources, its fields, its model and its driver."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pkbench_core.catalogue import HDL, Catalogue, Scheme
from pkbench_core.errors import BadRequestError
from pkbench_core.fields import FieldSet, Signature
from pkbench_core.manifest import Architecture, Operation, Published, evaluate
from pkbench_core.plugin import Driver, Model
from pkbench_core.spec import JobSpec

# The streams and clocking that every core has, as (direction, width, name).
_PORTS = (
    ("input", 1, "clk_i"),
    ("input", 1, "rst_i"),
    ("input", 1, "in_valid_i"),
    ("output", 1, "in_ready_o"),
    ("input", 32, "in_data_i"),
    ("input", 1, "in_last_i"),
    ("output", 1, "out_valid_o"),
    ("input", 1, "out_ready_i"),
    ("output", 32, "out_data_o"),
    ("output", 1, "out_last_o"),
)
_ACTIVITY_PORTS = ("activity_o", "activity_start_o")


def digest_of(value: object) -> str:
    """The SHA-256 of a JSON value, in which bytes count as their own SHA-256."""
    text = json.dumps(value, sort_keys=True, default=lambda data: hashlib.sha256(data).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()


@dataclass(frozen=True)
class Design:
    scheme: Scheme
    operation_name: str
    architecture_name: str
    parameters: Mapping[str, int]

    @classmethod
    def of(cls, spec: JobSpec, catalogue: Catalogue) -> "Design":
        return cls(catalogue.get(spec.scheme), spec.operation, spec.architecture, spec.parameters)

    @property
    def operation(self) -> Operation:
        return self.scheme.manifest.operations[self.operation_name]

    @property
    def architecture(self) -> Architecture:
        return self.operation.architectures[self.architecture_name]

    @property
    def batch(self) -> int:
        return evaluate(self.architecture.batch, self.parameters)

    @property
    def block_bits(self) -> int | None:
        bits = self.operation.block_bits
        return None if bits is None else evaluate(bits, self.parameters)

    @property
    def mathematical_parameters(self) -> dict[str, int]:
        """The scheme's own parameters, without the architecture's."""
        return {name: self.parameters[name] for name in self.scheme.manifest.parameters}

    @cached_property
    def signature(self) -> Signature:
        layouts = (self.operation.key, self.operation.input, self.operation.output)
        return Signature(*(FieldSet(layout, self.parameters) for layout in layouts))

    @property
    def published(self) -> list[Published]:
        """The papers' figures for this operation at these mathematical parameters."""
        manifest = self.scheme.manifest
        return [
            entry
            for entry in manifest.published
            if entry.operation == self.operation_name and manifest.sets[entry.set] == self.mathematical_parameters
        ]

    def model(self) -> Model | None:
        kind: type[Model] | None = self.scheme.plugin("model.py", "MODELS", self.operation_name)
        return kind(self.parameters) if kind else None

    def driver(self) -> Driver:
        kind: type[Driver] = self.scheme.plugin("driver.py", "DRIVERS", self.operation_name) or Driver
        return kind(self.signature, self.architecture_name, self.parameters)

    @cached_property
    def sources(self) -> dict[str, bytes]:
        """The RTL by relative path, packages first. Simulation and synthesis both read exactly this."""
        paths: dict[str, Path] = {
            f"lib/{name}.sv": HDL / "lib/rtl" / f"{name}.sv" for name in self.architecture.library
        }
        paths |= {name: self.scheme.folder / name for name in self.architecture.sources}
        try:
            files = {name: path.read_bytes() for name, path in paths.items()}
        except OSError as error:
            raise BadRequestError("architecture", f"cannot read {error.filename}: {error.strerror}") from error
        # Packages keep the manifest's order, since one may use another.
        packages = [name for name in files if name.endswith("_pkg.sv")]
        ordered = {name: files[name] for name in packages + sorted(files.keys() - set(packages))}
        return ordered | {"dut.sv": self._wrapper().encode()}

    @property
    def source_hash(self) -> str:
        return digest_of(self.sources)

    def _wrapper(self) -> str:
        """The module ``dut``: the core with its parameters bound and its activity flags padded to 32."""
        flags = len(self.architecture.activities)
        ports = [*_PORTS, *(("output", 32, name) for name in _ACTIVITY_PORTS)]
        declarations = [f"{way} logic {'[31:0] ' if width > 1 else ''}{name}" for way, width, name in ports]
        generics = [
            f".{name}({evaluate(value, self.parameters)})" for name, value in self.architecture.generics.items()
        ]
        connections = [f".{name}" for _, _, name in _PORTS]
        connections += [f".{name}({name}[{flags - 1}:0])" for name in _ACTIVITY_PORTS if flags]
        padding = [f"  assign {name}[31:{flags}] = '0;\n" for name in _ACTIVITY_PORTS if flags < 32]

        def block(items: list[str]) -> str:
            return "(\n    " + ",\n    ".join(items) + "\n)"

        overrides = f"#{block(generics)} " if generics else ""
        return (
            f"module dut {block(declarations)};\n{''.join(padding)}"
            f"{self.architecture.top} {overrides}u_core {block(connections)};\nendmodule\n"
        )
