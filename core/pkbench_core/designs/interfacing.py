"""Checks a design's ``interface``, and cites the manifest's line for what is wrong with it."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from pkbench_core.bench.host.cargo import cargoes
from pkbench_core.bench.host.names import check_names
from pkbench_core.bench.host.script import Script
from pkbench_core.designs.catalogue import MANIFEST
from pkbench_core.designs.design import Design
from pkbench_core.designs.manifest_lines import line_of
from pkbench_core.errors import BadRequestError
from pkbench_core.records.interface import InterfaceError, Keys, path_of
from pkbench_core.records.ports import Ports
from pkbench_core.rtl.port_names import port_names


def bad_interface(design: Design, keys: Keys, message: str) -> BadRequestError:
    manifest = design.scheme.folder / MANIFEST
    table = ("operations", design.operation_name, "architectures", design.architecture_name)
    line = line_of(manifest.read_text(encoding="utf-8-sig"), (*table, "interface", *keys))
    return BadRequestError(f"{manifest}:{line}", f"{path_of(('interface', *keys))}: {message}")


@contextlib.contextmanager
def blaming_the_interface(design: Design) -> Iterator[None]:
    try:
        yield
    except InterfaceError as error:
        raise bad_interface(design, error.keys, str(error)) from error


def check_interface(design: Design) -> None:
    """As far as that needs no tool: the steps' fields, and the ports' names."""
    if interface := design.architecture.interface:
        if not interface.steps:
            raise bad_interface(design, ("steps",), "there is none yet; list what the host does for one operation")
        with blaming_the_interface(design):
            cargoes(interface, design.signature, design.parameters)
            if names := port_names(design.rtl, design.architecture.top):
                check_names(interface, names)


def with_ports(design: Design, ports: Ports | None) -> Design:
    """Checks the rest of the interface against them."""
    if (interface := design.architecture.interface) is None or ports is None:
        return design
    whole = replace(design, ports=ports)
    vars(whole).update(rtl=design.rtl, code=design.code)
    with blaming_the_interface(design):
        Script(whole.contract, interface, ports)
    return whole
