"""Writes the tables of docs/results.md and of the README from the reference results."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.designs.manifest import Manifest, Published
from pkbench_core.jobs.record import Job
from pkbench_core.studies import reference
from pkbench_core.studies.table_rows import Figures
from pkbench_core.targets.devices import DEFAULT_DEVICE

ROOT = Path(__file__).parents[1]

_TABLES = re.compile(r"(?<=<!-- make reference writes this -->\n).*?(?=<!-- end -->)", re.DOTALL)
_CORE = ("Operation", "Set", "Architecture")
_AREAS = ("LUT4", "Block RAM", "Multipliers")


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


def _time(microseconds: float | None) -> str:
    if microseconds is None:
        return ""
    return f"{microseconds / 1000:,.4g} ms" if microseconds >= 1000 else f"{microseconds:.3g} µs"


def _table(names: Sequence[str], figures: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    rule = f"|{'---|' * len(names)}{'--:|' * len(figures)}"
    return ["", f"| {' | '.join([*names, *figures])} |", rule, *lines] if lines else []


def _clock(job: Job) -> str:
    if job.failure:
        return job.failure.kind.replace("_", " ")
    rates = [f"{seed.fmax_mhz:.1f}" if seed.fmax_mhz else "timeout" for seed in job.timing.seeds] if job.timing else []
    return ", ".join(rates) or "not routed"


def _row(job: Job) -> list[str]:
    spec, figures = job.spec, Figures.of(job)
    counts = (figures.cycles, figures.compute_cycles, figures.lut4, figures.bram, figures.dsp)
    architecture = f"`{spec.architecture}`" + " (stale)" * job.provenance.stale
    timed = (_clock(job), _time(figures.latency_us), _number(figures.mbit_per_s))
    return [f"`{spec.operation}`", spec.set, architecture, *map(_number, counts), *timed]


def _measured(jobs: Iterable[Job]) -> list[str]:
    figures = ("Cycles", "Compute cycles", *_AREAS, "Fmax by seed, MHz", "Latency", "Mbit/s")
    return _table(_CORE, figures, map(_row, jobs))


def _cited(entries: Iterable[Published]) -> list[str]:
    rows = (
        [f"`{each.operation}`", each.design, each.device, _number(each.compute_cycles), _time(each.latency_us)]
        for each in entries
        if each.compute_cycles
    )
    return _table(("Operation", "Published design", "Device"), ("Compute cycles", "Latency"), rows)


def _steps(jobs: Iterable[Job]) -> Iterator[list[str]]:
    """Those for which a paper gives the cycles of one start."""
    for job in jobs:
        for activity in job.simulation.activities if job.simulation else ():
            cited = [
                f"{each.design}: {each.steps[activity.name]:,}" for each in job.published if activity.name in each.steps
            ]
            if cited and activity.starts:
                core = f"`{job.spec.operation}`, `{job.spec.architecture}`"
                yield [activity.name, core, "; ".join(cited), _number(activity.cycles / activity.starts)]


def _section(manifest: Manifest, jobs: Sequence[Job]) -> list[str]:
    large = [job for job in jobs if job.spec.device == DEFAULT_DEVICE]
    first = [job for job in large if job.spec.operation == next(iter(manifest.operations))]
    lines = ["", f"## {manifest.title}", *_measured(large), *_cited(manifest.published)]
    lines += _table(("Step", "In", "Published cycles"), ("Our cycles",), sorted(_steps(first)))
    small = _measured(job for job in jobs if job not in large)
    return lines + (["", f"On the `{reference.SMALL_DEVICE}`:", *small] if small else [])


def _headline(jobs: Iterable[Job], titles: dict[str, str]) -> list[str]:
    """Our best design, wherever a paper gives a time or a rate."""
    rows = []
    for job in jobs:
        cited = [each for each in job.published if each.latency_us or each.mbit_per_s]
        if job.spec.architecture == "fast" and job.spec.device == DEFAULT_DEVICE and cited:
            figures = Figures.of(job)
            times = sorted(each.latency_us for each in cited if each.latency_us)
            if times:
                ours, theirs = _time(figures.latency_us), " to ".join(dict.fromkeys(map(_time, (times[0], times[-1]))))
            else:
                ours, theirs = (f"{_number(rate)} Mbit/s" for rate in (figures.mbit_per_s, cited[0].mbit_per_s))
            name = f"{titles[job.spec.scheme]} `{job.spec.operation}`"
            areas = map(_number, (figures.lut4, figures.bram, figures.dsp))
            rows.append([name, ours if job.timing else _clock(job), *areas, theirs, cited[0].device])
    return _table(("Operation",), ("Our `fast`", *_AREAS, "The paper", "On"), rows)


def pages() -> dict[Path, str]:
    """What each should hold."""
    catalogue = Catalogue()
    manifests = [scheme.manifest for scheme in catalogue.all()]
    results = {reference.name_of(job.spec): job for job in reference.shipped(catalogue)}
    jobs = [results[name] for name in map(reference.name_of, reference.requests(catalogue)) if name in results]
    sections = (_section(each, [job for job in jobs if job.spec.scheme == each.name]) for each in manifests)
    tables = {
        ROOT / "docs/results.md": [line for section in sections for line in section],
        ROOT / "README.md": _headline(jobs, {each.name: each.title for each in manifests}),
    }
    return {
        path: _TABLES.sub("\n".join([*lines, "", ""]), path.read_text(encoding="utf-8"))
        for path, lines in tables.items()
    }


def write_pages() -> None:
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
