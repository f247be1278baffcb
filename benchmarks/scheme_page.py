"""One scheme's page of reference results."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from benchmarks.markdown_tables import architecture_of, clock, code, columns, duration, figure, legend, number, table
from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.jobs import reference
from pkbench_core.jobs.design_notes import design_notes
from pkbench_core.jobs.marks import cited, netlist_mark
from pkbench_core.jobs.record import Job
from pkbench_core.records.manifest import Manifest, Published
from pkbench_core.targets.devices import DEFAULT_DEVICE, DEVICES
from pkbench_core.targets.families import family_of

_CORE = ("Set", "Architecture", "Strategy")
_OF_A_CORE = columns("lut4", "bram", "dsp", fmax_mhz="Fmax by seed, MHz")
_MEASURED = columns("cycles", "compute_cycles", "key_load_cycles") | _OF_A_CORE
_MEASURED |= columns("latency_us", "compute_us", "key_and_op_us", "mbit_per_s")
_ARTIX_LUTS = family_of(DEVICES[reference.ARTIX_DEVICE]).luts
_ON_THE_ARTIX = columns(_ARTIX_LUTS, "ff", bram="Block RAM, 18 kbit", dsp="DSP")


def _table(names: Sequence[str], figures: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Without the columns of figures that are empty throughout."""
    rows = list(rows)
    kept = [i for i in range(len(names) + len(figures)) if i < len(names) or any(row[i] for row in rows)]
    titles = [figures[i - len(names)] for i in kept[len(names) :]]
    return table(names, titles, ([row[i] for i in kept] for row in rows))


def _bullets(texts: Iterable[str]) -> list[str]:
    lines = [f"- {text}" for text in dict.fromkeys(texts)]
    return ["", *lines] if lines else []


def _cores(jobs: Iterable[Job], figures: Collection[str]) -> list[tuple[list[str], list[Job]]]:
    """Each netlist's names and figures, with the jobs of the operations that it serves."""
    cores: dict[tuple[str | None, tuple[str, ...]], list[Job]] = {}
    for job in jobs:
        names = (job.spec.set, architecture_of(job), f"`{job.spec.strategy}`")
        cells = (figure(job, name).removeprefix(netlist_mark(job.figures)).lstrip() for name in figures)
        cores.setdefault((job.provenance.netlist_hash, (*names, *cells)), []).append(job)
    return [(list(cells), served) for (_, cells), served in cores.items()]


def _checked(job: Job, text: str) -> str:
    return f"{netlist_mark(job.figures)} {text}".lstrip()


def _both(cycles: str, time: str) -> str:
    return " / ".join(filter(None, (cycles, time)))


def _by_core(jobs: Sequence[Job]) -> list[str]:
    """A row for each core and a column for each operation. Cores that serve the same operations share a table."""
    tables: dict[tuple[str, ...], list[list[str]]] = {}
    for cells, served in _cores(jobs, _OF_A_CORE.values()):
        times = (_checked(job, _both(figure(job, "cycles"), figure(job, "latency_us"))) for job in served)
        tables.setdefault(tuple(f"`{job.spec.operation}`" for job in served), []).append([*cells, *times])
    lines = [line for titles, rows in tables.items() for line in table(_CORE, [*_OF_A_CORE, *titles], rows)]
    return ["", "Under each operation are its cycles / latency.", *lines] if lines else []


def _measured(jobs: Sequence[Job], manifest: Manifest) -> list[str]:
    """Compute cycles and times are shown only where there is a paper to compare them with, and key loads with a key."""
    has_paper = not all(each.peer for each in manifest.published)
    has_key = any(job.figures.key_load_cycles for job in jobs)
    if not (has_paper or has_key or any(job.figures.mbit_per_s for job in jobs)):
        return _by_core(jobs)
    hidden = [] if has_paper else ["compute_cycles", "compute_us"]
    hidden += [] if has_key else ["key_load_cycles", "key_and_op_us"]
    shown = {title: name for title, name in _MEASURED.items() if name not in hidden}
    rows = []
    for job in jobs:
        spec = job.spec
        names = [f"`{spec.operation}`", spec.set, architecture_of(job), f"`{spec.strategy}`"]
        rows.append([*names, *(figure(job, name) for name in shown.values())])
    return _table(("Operation", *_CORE), list(shown), rows)


def _attempts(jobs: Iterable[Job]) -> list[str]:
    """For the operations that repeat until an attempt succeeds."""
    rows = []
    for job in jobs:
        if (run := job.simulation) and run.attempts and run.cycles:
            names = [f"`{job.spec.operation}`", job.spec.set, architecture_of(job)]
            figures = (run.cycles.mean, run.cycles_standard_error, run.median_cycles, run.p95_cycles)
            cycles = map(number, (*figures, run.attempts.first_cycles))
            rows.append([*names, str(run.measured), f"{run.attempts.mean:.2f}", *cycles])
    titles = ("Cases", "Mean attempts", "Mean cycles", "Standard error", "Median", "95th percentile", "One attempt")
    return table(("Operation", "Set", "Architecture"), titles, rows)


def _host(manifest: Manifest) -> Iterator[str]:
    """Each distinct text, after the cores that it is true of."""
    cores: dict[str, dict[str, list[str]]] = {}
    for operation_name, operation in manifest.operations.items():
        for name, architecture in operation.architectures.items():
            if architecture.host_prepares:
                cores.setdefault(architecture.host_prepares, {}).setdefault(operation_name, []).append(name)
    for text, operations in cores.items():
        for names in dict.fromkeys(map(tuple, operations.values())):
            alike = [operation for operation, others in operations.items() if tuple(others) == names]
            yield f"{code(alike)} on {code(names)}: {text}"


def _notes(entries: Sequence[Published]) -> Iterator[str]:
    """Each note once, after the designs that share it, and their operations if it is not true of all."""
    sharing: dict[str, list[Published]] = {}
    for entry in entries:
        if note := f"{entry.note} Source: {entry.source}.".lstrip() if entry.peer else entry.note:
            sharing.setdefault(note, []).append(entry)
    for note, alike in sharing.items():
        designs = dict.fromkeys(each.design for each in alike)
        of_all = len(alike) == sum(each.design in designs for each in entries)
        operations = "" if of_all else f" ({code(dict.fromkeys(each.operation for each in alike))})"
        yield f"{' / '.join(designs)}{operations}: {note}"


def _cycles_and_time(entry: Published) -> tuple[str, str]:
    return (
        cited(entry, "compute_cycles", number(entry.compute_cycles)),
        cited(entry, "latency_us", duration(entry.latency_us)),
    )


def _peers(entries: Iterable[Published], operations: Sequence[str]) -> list[str]:
    """Laid out as our own cores are."""
    designs: dict[tuple[str, ...], dict[str, str]] = {}
    for each in entries:
        designs.setdefault((each.set, each.design, each.device), {})[each.operation] = _both(*_cycles_and_time(each))
    rows = ([*names, *(cells.get(name, "") for name in operations)] for names, cells in designs.items())
    lines = _table(("Set", "Design", "Device"), [f"`{name}`" for name in operations], rows)
    return ["", "A figure without a unit is in cycles.", *lines] if lines else []


def _published(manifest: Manifest) -> list[str]:
    sets, operations = list(manifest.sets), list(manifest.operations)
    entries = sorted(manifest.published, key=lambda each: (sets.index(each.set), operations.index(each.operation)))
    rows = (
        [f"`{each.operation}`", each.set, each.design, each.device, *_cycles_and_time(each), number(each.mbit_per_s)]
        for each in entries
        if each.compute_cycles and not each.peer
    )
    papers = _table(("Operation", "Set", "Design", "Device"), ("Compute cycles", "Compute time", "Mbit/s"), rows)
    return papers + _peers((each for each in entries if each.peer), operations) + _bullets(_notes(entries))


def _steps(jobs: Sequence[Job], catalogue: Catalogue) -> list[str]:
    """A row for each step of which a paper gives the cycles, and a column for each of our architectures."""
    architectures = list(dict.fromkeys(job.spec.architecture for job in jobs))
    steps: dict[tuple[str, str], dict[str, str]] = {}
    for job in jobs:
        pipelined = design_notes(job, catalogue).pipelined
        for activity in job.simulation.activities if job.simulation else ():
            name = activity.name
            entries = [each for each in job.published if name in each.steps]
            theirs = "; ".join(cited(each, "steps", f"{each.design}: {each.steps[name]:,}") for each in entries)
            if step := pipelined.get(name):
                ours = f"{step.latency_cycles}, interval {step.interval_cycles} (by design)"
            else:
                ours = number(activity.cycles / activity.starts) if activity.starts else ""
            if theirs and ours:
                steps.setdefault((name, theirs), {})[job.spec.architecture] = ours
    rows = ([*step, *(ours.get(name, "") for name in architectures)] for step, ours in sorted(steps.items()))
    return _table(("Step", "Published"), [f"Our `{name}`" for name in architectures], rows)


def _on_the_artix(jobs: Sequence[Job]) -> list[str]:
    """With the areas of others on that family, where there are any."""
    rows = []
    for cells, served in _cores(jobs, _ON_THE_ARTIX.values()):
        names = ", ".join(_checked(job, f"`{job.spec.operation}`") for job in served)
        rows.append([names + (f" ({clock(served[0])})" if served[0].failure else ""), *cells])
    areas = (each for job in jobs for each in job.published if each.device.startswith("Artix-7") and each.area)
    operations: dict[tuple[str, str], dict[str, None]] = {}
    for each in areas:
        area = ", ".join(f"{part.value:,g} {part.unit}" for part in each.area)
        operations.setdefault((each.design, area), {})[each.operation] = None
    theirs = (f"{design} ({code(names)}), by Vivado: {area}" for (design, area), names in operations.items())
    return table(("Operations", *_CORE), list(_ON_THE_ARTIX), rows) + _bullets(theirs)


def _introduction(manifest: Manifest, jobs: Sequence[Job]) -> list[str]:
    sets: dict[str, dict[str, None]] = {}
    for job in jobs:
        sets.setdefault(manifest.rating(job.spec.parameters), {})[job.spec.set] = None
    ratings = "; ".join(f"{rating} ({', '.join(names)})" for rating, names in sets.items())
    return [
        "<!-- benchmarks.results_page writes this file. -->",
        f"# {manifest.title}: results",
        "",
        f"See [the design](../../hdl/{manifest.name}/README.md), and [how to read these tables](../results.md).",
        f"Security: {ratings}." if jobs else "No results have been measured yet.",
    ]


def scheme_page(manifest: Manifest, jobs: Sequence[Job], catalogue: Catalogue) -> str:
    """A section that would be empty is left out."""
    large, small, artix = (
        [job for job in jobs if job.spec.device == device]
        for device in (DEFAULT_DEVICE, reference.SMALL_DEVICE, reference.ARTIX_DEVICE)
    )
    first = next(iter(manifest.operations))
    of_the_first = [job for job in large if job.spec.operation == first and not reference.variant_of(job.spec)]
    sections = {
        f"On the `{DEFAULT_DEVICE}`": _measured(large, manifest),
        "Cycles of operations that retry": _attempts(large),
        f"On the `{reference.SMALL_DEVICE}`": _measured(small, manifest),
        f"On the Artix-7 (`{reference.ARTIX_DEVICE}`), by Yosys": _on_the_artix(artix),
        "What the host prepares": _bullets(_host(manifest)),
        "Published figures": _published(manifest),
        f"Cycles of each step of `{first}`": _steps(of_the_first, catalogue),
        "Errata of the paper": _bullets(manifest.errata),
    }
    sections["Marks in the tables"] = legend([line for lines in sections.values() for line in lines])
    body = [line for title, lines in sections.items() if lines for line in ("", f"## {title}", *lines)]
    return "\n".join([*_introduction(manifest, jobs), *body, ""])
