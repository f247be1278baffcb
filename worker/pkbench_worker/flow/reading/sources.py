"""A design as each tool reads it: with its driver's generics, its VHDL converted, and its primitives declared."""

from collections.abc import Mapping
from dataclasses import replace

from pkbench_core.designs.design import Design, shell_source
from pkbench_core.files.artifacts import Artifact
from pkbench_core.jobs.bundle import SOURCES, pack_sources
from pkbench_core.rtl.files import SourceFile
from pkbench_core.rtl.reading import Reading
from pkbench_core.rtl.wrapper import PROBE, flat_shell
from pkbench_core.targets.devices import Device
from pkbench_core.targets.families import family_of
from pkbench_worker.flow.reading.definitions import with_sound_definitions
from pkbench_worker.flow.reading.own_ports import wrapped
from pkbench_worker.flow.reading.primitives import with_components, with_instances_as_declared, with_primitives
from pkbench_worker.flow.reading.vendor_ip import readable
from pkbench_worker.flow.reading.vhdl.convert import with_vhdl_converted
from pkbench_worker.flow.steps.design_code import prepared
from pkbench_worker.flow.steps.runner import Runner


def _reading(runner: Runner, design: Design, device: Device, record: bool, *, simulated: bool) -> Reading:
    design, family = prepared(runner, design), family_of(device)
    reading = Reading(tuple(design.rtl), lenient=not (design.is_bundled and design.takes_packets))
    if reading.lenient:
        reading = with_components(runner, replace(reading, files=readable(reading.files)))
    reading = with_vhdl_converted(runner, reading, "dut" if design.takes_packets else PROBE, record=record)
    if reading.lenient:
        reading = with_instances_as_declared(runner, reading, family)
        reading = with_sound_definitions(runner, design, reading, family)
    if not design.takes_packets:
        reading = wrapped(runner, design, reading, family)
    return with_primitives(runner, reading, family, simulated=simulated)


def for_simulation(runner: Runner, design: Design, device: Device, *, record: bool = False) -> Reading:
    return _reading(runner, design, device, record, simulated=True)


def for_synthesis(runner: Runner, design: Design, device: Device, *, record: bool = False) -> Reading:
    return _reading(runner, design, device, record, simulated=False)


def in_its_shell(runner: Runner, design: Design, device: Device) -> Reading:
    """Its top, ``shell``, registers the ports: it is the fixed one for the core interface, or else generated."""
    reading = for_synthesis(runner, design, device)
    return reading.plus(SourceFile("shell.sv", flat_shell(reading.ports).encode() if reading.ports else shell_source()))


def keep_sources(runner: Runner, files: Mapping[str, bytes | Artifact]) -> None:
    """For the job's page and its bundle, whatever becomes of the files later."""
    sources = {name: file for name, file in files.items() if isinstance(file, bytes)}
    runner.outcome.artifacts[SOURCES] = runner.artifacts.put_bytes(pack_sources(sources))
