"""One core at one choice of parameters: its sources, its fields, its model and its driver."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pkbench_core.designs.catalogue import Catalogue, Scheme, library_python_files
from pkbench_core.designs.fields import FieldSet, Signature
from pkbench_core.designs.firmware import gather_firmware
from pkbench_core.designs.manifest import Architecture, Operation, Published, evaluate
from pkbench_core.designs.plugin import Driver, Model
from pkbench_core.designs.rtl import gather, wrapper
from pkbench_core.errors import BadRequestError
from pkbench_core.jobs.request import JobSpec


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
    def chips(self) -> int:
        return evaluate(self.architecture.chips, self.parameters)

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
        kind: type[Model] | None = self._table("model", "MODELS").get(self.operation_name)
        return kind(self.parameters) if kind else None

    def driver(self, chip: int = 0) -> Driver:
        kind: type[Driver] = self._table("driver", "DRIVERS").get(self.operation_name, Driver)
        return kind(self.signature, self.architecture_name, self.parameters, chip)

    def _table(self, name: str, table: str) -> Mapping[str, Any]:
        module = self.scheme.module(name)
        found = getattr(module, table, None) if module else {}
        if not isinstance(found, Mapping):
            raise BadRequestError(f"{self.scheme.folder / name}.py", f"must define {table}, a dict by operation")
        return found

    @property
    def has_model(self) -> bool:
        return self.operation_name in self._table("model", "MODELS")

    @cached_property
    def sources(self) -> dict[str, bytes]:
        """The RTL by relative path, packages first. Simulation and synthesis both read exactly this."""
        architecture = self.architecture
        generics = {name: str(evaluate(value, self.parameters)) for name, value in architecture.generics.items()}
        with self.scheme.blamed():
            generics |= self.driver().generics()
        dut = wrapper(architecture.top, generics, len(architecture.activities))
        return gather(self.scheme.folder, architecture.sources, dut)

    @cached_property
    def firmware_sources(self) -> dict[str, bytes]:
        """The C firmware by relative path, with the library's; empty if there is none."""
        firmware = self.architecture.firmware
        return gather_firmware(self.scheme.folder, firmware.sources) if firmware and firmware.sources else {}

    @property
    def source_hash(self) -> str:
        """Where there is firmware, the Python that writes microcode and headers is source too."""
        if self.architecture.firmware is None:
            return digest_of(self.sources)
        code = [path.read_bytes() for path in (*self.scheme.python_files, *library_python_files())]
        return digest_of([self.sources, self.firmware_sources, code])

    @property
    def copy_hash(self) -> str:
        """Equal on two machines if their copies would give the same result: it adds the manifest and the model."""
        others = {"summary": True, "architectures": True, "vectors": True}
        declared = [
            self.operation.model_dump_json(exclude=others),
            self.architecture.model_dump_json(exclude={"summary"}),
        ]
        return digest_of([self.source_hash, declared, [path.read_bytes() for path in self.scheme.python_files]])
