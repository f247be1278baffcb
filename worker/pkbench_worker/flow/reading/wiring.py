"""Has Yosys read a user's design before anything slow is done, and refuses wiring of which it would only warn."""

import json
import re
from collections.abc import Iterator

from pkbench_core.designs.design import Design
from pkbench_core.rtl.reading import Reading
from pkbench_worker.flow.reading import refusals
from pkbench_worker.flow.reading.drivers import Drivers
from pkbench_worker.flow.reading.places import declaration, lines_of, owner
from pkbench_worker.flow.reading.signals import Signals, ask_yosys, source_of
from pkbench_worker.flow.steps.runner import Runner

_CHECK = "tee -q -o check.log check"
_CONFLICT, _LOOP = "conflicting drivers", "found logic loop"
_WIRE = re.compile(r"^ +wire \\(\S+)(?: \[(\d+)\])?", re.MULTILINE)
_SOURCE = re.compile(r"^ +cell .* source: ([^:|\s]+:\d+)", re.MULTILINE)


def refuse_bad_wiring(runner: Runner, design: Design, reading: Reading) -> None:
    """``reading`` is in its shell. Most designs give no ground for suspicion, and are read only once."""
    if not reading.lenient:
        return
    (log,) = ask_yosys(runner, reading, "read", [_CHECK], "check.log")
    suspected = {kind for line in runner.lines(log) for kind in (_CONFLICT, _LOOP) if kind in line}
    faults = list(_conflicts(runner, design, reading)) if _CONFLICT in suspected else []
    faults += _loops(runner, design, reading) if _LOOP in suspected else []
    if faults:
        raise refusals.of_all(faults)


def _conflicts(runner: Runner, design: Design, reading: Reading) -> Iterator[str]:
    (made,) = ask_yosys(runner, reading, "drivers", ["opt_muxtree", "write_json read.json"], "read.json")
    signals = Signals(json.loads(runner.read(made)))
    conflicts = {signals.name_of(bit) or "A signal": cells for bit, cells in Drivers(signals).conflicts()}
    for signal, cells in sorted(conflicts.items()):
        module, name = owner(design, signal)
        places = list(filter(None, map(source_of, cells)))
        if len(places) < len(cells):  # Yosys has no line for a plain assignment.
            places += lines_of(design, module, rf"\b{re.escape(name)}\s*(\[[^=]*\]\s*)?=(?!=)")
        yield refusals.several_drivers(declaration(design, module, name), signal, list(dict.fromkeys(places)))


def _loops(runner: Runner, design: Design, reading: Reading) -> Iterator[str]:
    """In single gates, and without what is constant: a vector may well depend on its own other bits."""
    script = ["scc -select", "setattr -set near 1 % %co1 w:* %i", "select -clear", "opt -full"]
    script += ["scc -select", "techmap", "select -clear", "opt -full", _CHECK, "json -o nets.json w:*"]
    log, nets = map(runner.read, ask_yosys(runner, reading, "loops", script, "check.log", "nets.json"))
    signals = Signals(json.loads(nets))
    for loop in re.findall(rf"{_LOOP}.*\n((?: .*\n)+)", log.decode(errors="replace")):
        wires = ((signals.nets.get(name), int(index or 0)) for name, index in _WIRE.findall(loop))
        bits = (bit for net, index in wires if net for bit in net["bits"][index:][:1])
        names = sorted(set(filter(None, map(signals.name_of, bits))))
        places = sorted(place for place in _SOURCE.findall(loop) if place.partition(":")[0] in reading.sources)
        module, name = owner(design, names[0]) if names else (design.architecture.top, None)
        yield refusals.loop(places[0] if places else declaration(design, module, name), names)
