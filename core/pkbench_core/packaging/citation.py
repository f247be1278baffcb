"""A result as an entry for BibTeX."""

from pkbench_core.jobs.record import Job, Provenance

_SPECIAL = str.maketrans({**{char: f"\\{char}" for char in "_%&#$"}, **dict.fromkeys("{}\\~^", " ")})


def supersession(provenance: Provenance) -> str:
    """In words. Empty unless it is superseded."""
    if provenance.superseded_by:
        return f"superseded by job {provenance.superseded_by}"
    return "superseded" if provenance.stale else ""


def bibtex(job: Job) -> str:
    """It says what was measured and with what, which is what repeats it."""
    spec, provenance = job.spec, job.provenance
    parameters = "".join(f", {name}={value}" for name, value in (spec.parameters | spec.generics).items())
    tools = "".join(f", {name} {version}" for name, version in provenance.tools.items())
    flow = [f"job {job.id}", f"sources {provenance.source_hash}"]
    flow += [f"strategy {spec.strategy}"] * (spec.until != "simulate")
    flow += [f"seeds {', '.join(str(each.seed) for each in job.timing.seeds)}"] if job.timing else []
    fields = {
        "title": f"{spec.scheme} {spec.operation}, {spec.set}, {spec.architecture}{parameters}, on the {spec.device}",
        "howpublished": f"Measured with pkbench {provenance.pkbench_version}{tools}",
        "year": str((job.finished_at or job.created_at).year),
        "note": "; ".join(filter(None, (*flow, supersession(provenance)))),
    }
    lines = (f"  {name} = {{{{{' '.join(text.translate(_SPECIAL).split())}}}}},\n" for name, text in fields.items())
    return f"@misc{{pkbench-{job.id},\n  key = {{pkbench}},\n{''.join(lines)}}}\n"
