"""Writes the tables of docs/results.md and of the README from the reference results."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchmarks.markdown_tables import clock, code, columns, duration, figure, legend, notes, number, table
from benchmarks.readme_tables import against_papers, against_peers
from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.jobs import reference
from pkbench_core.jobs.design_notes import design_notes
from pkbench_core.jobs.marks import cited
from pkbench_core.jobs.record import Job
from pkbench_core.records.manifest import Manifest, Published
from pkbench_core.targets.devices import DEFAULT_DEVICE, DEVICES
from pkbench_core.targets.families import family_of

ROOT = Path(__file__).parents[1]

_TABLES = re.compile(r"(?<=<!-- make reference writes this -->\n).*?(?=<!-- end -->)", re.DOTALL)
_CORE = ("Operation", "Set", "Architecture", "Strategy")
_MEASURED = columns("cycles", "compute_cycles", "key_load_cycles", "lut4", "bram", "dsp", fmax_mhz="Fmax by seed, MHz")
_MEASURED |= columns("latency_us", "compute_us", "key_and_op_us", "mbit_per_s")
_ARTIX_LUTS = family_of(DEVICES[reference.ARTIX_DEVICE]).luts
_ON_THE_ARTIX = columns("cycles", _ARTIX_LUTS, "ff", bram="Block RAM, 18 kbit", dsp="DSP")


def _measured(jobs: Sequence[Job], manifest: Manifest) -> list[str]:
    """Beside a standard's peers stand only the whole cycles and latency."""
    has_peers = any(each.peer for each in manifest.published)
    shown = {title: name for title, name in _MEASURED.items() if not (has_peers and name.startswith("compute_"))}
    rows = []
    for job in jobs:
        spec = job.spec
        names = [f"`{spec.operation}`", spec.set, f"`{spec.architecture}`", f"`{spec.strategy}`"]
        rows.append([*names, *(figure(job, name) for name in shown.values())])
    return table(_CORE, list(shown), rows)


def _host(manifest: Manifest) -> list[str]:
    """A row for each distinct text, with the cores that it is true of."""
    cores: dict[str, dict[str, list[str]]] = {}
    for operation_name, operation in manifest.operations.items():
        for name, architecture in operation.architectures.items():
            if architecture.host_prepares:
                cores.setdefault(architecture.host_prepares, {}).setdefault(operation_name, []).append(name)
    rows = []
    for text, operations in cores.items():
        for names in dict.fromkeys(map(tuple, operations.values())):
            alike = [operation for operation, others in operations.items() if tuple(others) == names]
            rows.append([code(alike), code(names), text])
    return table(("Operation", "Architecture", "What the host prepares"), (), rows)


def _cited(entries: Sequence[Published]) -> list[str]:
    rows = (
        [
            f"`{each.operation}`",
            each.set,
            each.design,
            each.device,
            cited(each, "compute_cycles", number(each.compute_cycles)),
            cited(each, "latency_us", duration(each.latency_us)),
            number(each.mbit_per_s),
        ]
        for each in entries
        if each.compute_cycles or each.peer
    )
    names = ("Operation", "Set", "Published design", "Device")
    figures = ("Cycles", "Time") if any(each.peer for each in entries) else ("Compute cycles", "Compute time")
    return table(names, (*figures, "Mbit/s"), rows)


def _steps(job: Job, catalogue: Catalogue) -> Iterator[list[str]]:
    """Those for which a paper gives the cycles of one start."""
    pipelined = design_notes(job, catalogue).pipelined
    core = code((job.spec.operation, job.spec.architecture))
    for activity in job.simulation.activities if job.simulation else ():
        name = activity.name
        entries = [each for each in job.published if name in each.steps]
        theirs = "; ".join(cited(each, "steps", f"{each.design}: {each.steps[name]:,}") for each in entries)
        if theirs and (step := pipelined.get(name)):
            yield [name, core, theirs, f"{step.latency_cycles} (by design)", f"{step.interval_cycles} (by design)"]
        elif theirs and activity.starts:
            yield [name, core, theirs, number(activity.cycles / activity.starts), ""]


def _attempts(jobs: Iterable[Job]) -> list[str]:
    """For the operations that repeat until an attempt succeeds."""
    rows = []
    for job in jobs:
        if (run := job.simulation) and run.attempts and run.cycles:
            figures = (run.cycles.mean, run.cycles_standard_error, run.median_cycles, run.p95_cycles)
            cycles = map(number, (*figures, run.attempts.first_cycles))
            rows.append(
                [f"`{job.spec.operation}`", job.spec.set, str(run.measured), f"{run.attempts.mean:.2f}", *cycles]
            )
    names = ("Cases", "Mean attempts", "Mean cycles", "Its standard error", "Median", "95th percentile")
    return table(("Operation", "Set"), (*names, "With one attempt"), rows)


def _vivado_areas(job: Job) -> str:
    entries = (each for each in job.published if each.device.startswith("Artix-7") and each.area)
    return "; ".join(
        f"{each.design}: " + ", ".join(f"{area.value:,g} {area.unit}" for area in each.area) for each in entries
    )


def _on_the_artix(jobs: Sequence[Job]) -> list[str]:
    """Beside the areas of others on that family, where there are any."""
    theirs = ["Others, by Vivado"] if any(map(_vivado_areas, jobs)) else []
    rows = []
    for job in jobs:
        names = [f"`{job.spec.operation}`", job.spec.set]
        cells = {name: figure(job, name) for name in _ON_THE_ARTIX.values()}
        if job.failure:
            cells[_ARTIX_LUTS] += f" ({clock(job)})"
        if theirs:
            cells["theirs"] = _vivado_areas(job)
        rows.append([*names, *cells.values()])
    return table(("Operation", "Set"), (*_ON_THE_ARTIX, *theirs), rows)


def _under(caption: str, lines: Sequence[str]) -> list[str]:
    return ["", caption, *lines] if lines else []


def _section(manifest: Manifest, jobs: Sequence[Job], catalogue: Catalogue) -> list[str]:
    large = [job for job in jobs if job.spec.device == DEFAULT_DEVICE]
    first = [job for job in large if job.spec.operation == next(iter(manifest.operations))]
    steps = sorted(step for job in first for step in _steps(job, catalogue))
    ratings = dict.fromkeys(f"{job.spec.set} is {manifest.rating(job.spec.parameters)}" for job in jobs)
    lines = ["", f"## {manifest.title}", "", f"Security: {', '.join(ratings)}."]
    lines += [*_measured(large, manifest), *_attempts(large), *_host(manifest)]
    lines += _cited(manifest.published)
    lines += notes((f"`{each.operation}`", each) for each in manifest.published)
    lines += table(("Step", "In", "Published latency, cycles"), ("Our latency", "Our interval"), steps)
    small = _measured([job for job in jobs if job.spec.device == reference.SMALL_DEVICE], manifest)
    lines += _under(f"On the `{reference.SMALL_DEVICE}`:", small)
    artix = _on_the_artix([job for job in jobs if job.spec.device == reference.ARTIX_DEVICE])
    return lines + _under(f"`fast` on the Artix-7 (`{reference.ARTIX_DEVICE}`), as Yosys counts it:", artix)


def _filled(path: Path, blocks: Iterable[Sequence[str]]) -> str:
    """Each block goes between the next pair of the page's markers."""
    texts = ("\n".join([*lines, *legend(lines), "", ""]) for lines in blocks)
    return _TABLES.sub(lambda _: next(texts), path.read_text(encoding="utf-8"))


def pages() -> dict[Path, str]:
    """What each should hold."""
    catalogue = Catalogue()
    manifests = [scheme.manifest for scheme in catalogue.all()]
    results = {reference.name_of(job.spec): job for job in reference.shipped(catalogue)}
    jobs = [results[name] for name in map(reference.name_of, reference.requests(catalogue)) if name in results]
    sections = (_section(each, [job for job in jobs if job.spec.scheme == each.name], catalogue) for each in manifests)
    blocks = {
        ROOT / "docs/results.md": [[line for section in sections for line in section]],
        ROOT / "README.md": [against_peers(jobs, manifests), against_papers(jobs, manifests)],
    }
    return {path: _filled(path, tables) for path, tables in blocks.items()}


def write_pages() -> None:
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
