"""``pkbench package`` and ``pkbench cite``."""

from pathlib import Path
from typing import Annotated

import typer

from pkbench_cli.client import Client, checked_id
from pkbench_cli.common import Designs, Token, Vectors, err, exit_statuses, open_instance, out, pairs
from pkbench_cli.running import Device, Seeds, Strategy, finish, request_of, run_job
from pkbench_cli.service import open_service
from pkbench_core.errors import BadRequestError, quote
from pkbench_core.packaging.citation import bibtex
from pkbench_core.packaging.package import make_package
from pkbench_core.vectors.sources import load_vectors


def package(
    scheme: str,
    operation: str,
    folder: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new or empty folder.")],
    set_name: Annotated[str | None, typer.Option("--set")] = None,
    arch: str | None = None,
    param: Annotated[list[str] | None, typer.Option(metavar="K=V")] = None,
    device: Device = None,
    until: Annotated[str | None, typer.Option(help="simulate, synthesize or route: how much to measure.")] = None,
    seeds: Seeds = None,
    strategy: Strategy = None,
    vectors: Vectors = None,
    cases: int | None = None,
    designs: Designs = None,
) -> None:
    """Measure a core, and write it to a folder that stands alone: RTL, an AXI4-Stream top, a bench, and a page.

    The exit status is that of `run`. A core that fails gets no folder.
    """
    with exit_statuses():
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise BadRequestError("output", f"{folder} exists, and is no empty folder")
        fields = {"scheme": scheme, "operation": operation, "set": set_name, "architecture": arch, "device": device}
        flow = {"until": until, "seeds": seeds, "strategy": strategy, "cases": cases, "checked": True}
        given = {"parameters": pairs("parameters", param), "vectors": load_vectors(vectors) if vectors else None}
        job = run_job(open_service(None, None, designs, err.print), request_of({**fields, **flow, **given}))
        if job.status != "succeeded":
            finish(job, None, as_json=False)
        instance = open_instance()
        for name, content in make_package(job, instance.artifacts, instance.catalogue).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    out.print(f"Wrote {folder}. Start with its README.md.")


def cite(
    job_id: str,
    server: Annotated[str | None, typer.Option(metavar="URL", help="The job is there.")] = None,
    token: Token = None,
) -> None:
    """Print a result as an entry for BibTeX."""
    with exit_statuses():
        wanted = checked_id("job", job_id)
        job = Client(server, token=token).job(wanted) if server else open_instance().jobs.get(wanted)
        if job is None:
            raise BadRequestError("job", f"there is no job {quote(job_id)}")
    out.print(bibtex(job), end="")
