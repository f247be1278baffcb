"""The ``pkbench`` command. Each subcommand imports its own machinery, so that the others start quickly."""

import contextlib
import json
import signal
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from pydantic import ValidationError

from pkbench_cli import render
from pkbench_cli.client import Client, ServerError
from pkbench_core.catalogue import Catalogue
from pkbench_core.errors import BadRequestError, problems_of, quote
from pkbench_core.results import Job
from pkbench_core.settings import Settings
from pkbench_core.spec import JobRequest
from pkbench_core.vectors import load_file
from pkbench_worker.flow.toolchain import ToolchainError

DESIGN_FAILED = 1
BAD_REQUEST = 2
NO_VERDICT = 3

app = typer.Typer(
    help="Benchmarks public-key cores on FPGAs: simulation, synthesis and routing.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
out = render.create_console(stderr=False)
err = render.create_console(stderr=True)

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]


def _fail(message: object, status: int) -> NoReturn:
    err.print(f"pkbench: {render.plain(str(message))}")
    raise typer.Exit(status)


@contextlib.contextmanager
def _exit_statuses() -> Iterator[None]:
    """Also makes SIGTERM act as Ctrl-C does, so that both clean up."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except BadRequestError as error:
        _fail(error, BAD_REQUEST)
    except ValidationError as error:  # Of the request, or of the settings.
        _fail(BadRequestError.of(problems_of(error.errors())), BAD_REQUEST)
    except (ServerError, ToolchainError, OSError) as error:
        _fail(error, NO_VERDICT)


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="A loopback address.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
) -> None:
    """Start the web app and the REST API, with a worker and a private Redis."""
    from pkbench_cli import serve as service

    with _exit_statuses():
        try:
            service.serve(host, port, err.print)
        except service.ServiceError as error:
            _fail(error, NO_VERDICT)


@app.command("list")
def list_schemes(as_json: AsJson = False) -> None:
    """List the schemes with their operations, sets, architectures and parameters."""
    with _exit_statuses():
        manifests = [scheme.manifest for scheme in Catalogue(Settings().designs).all()]
    if as_json:
        print(json.dumps([manifest.model_dump(mode="json") for manifest in manifests], indent=2))
    else:
        render.show_catalogue(manifests, out)


@app.command()
def run(
    scheme: str,
    operation: str,
    set_name: Annotated[str | None, typer.Option("--set", help="Parameter set. Default: the scheme's.")] = None,
    arch: Annotated[str | None, typer.Option(help="Architecture. Default: the operation's first.")] = None,
    param: Annotated[list[str] | None, typer.Option(metavar="K=V", help="Override a parameter.")] = None,
    device: Annotated[str | None, typer.Option(help="Default: ecp5-85f.")] = None,
    speed_grade: Annotated[int | None, typer.Option(help="ECP5 only. Default: 8.")] = None,
    target_mhz: Annotated[float | None, typer.Option(help="The router's goal. Default: the device's.")] = None,
    until: Annotated[str | None, typer.Option(help="simulate, synthesize or route (the default).")] = None,
    seeds: Annotated[int | None, typer.Option(help="Route with seeds 1 to N. Default: 3.")] = None,
    vectors: Annotated[Path | None, typer.Option(help="A vector file, in place of the model's.")] = None,
    vector_seed: Annotated[int | None, typer.Option(help="Seeds vectors, registers and stalls. Default: 1.")] = None,
    cases: Annotated[
        int | None, typer.Option(help="The size of the model's workload. Default: 20, or fewer if slow.")
    ] = None,
    label: Annotated[list[str] | None, typer.Option(metavar="K=V", help="Store a label with the job.")] = None,
    server: Annotated[str | None, typer.Option(metavar="URL", help="Run there, not in this process.")] = None,
    as_json: AsJson = False,
) -> None:
    """Simulate, synthesize and route one core.

    Exit status: 0 succeeded; 1 wrong result, or does not fit; 2 bad request; 3 no verdict.
    """
    with _exit_statuses():
        fields = {
            "scheme": scheme,
            "operation": operation,
            "set": set_name,
            "architecture": arch,
            "parameters": _pairs("parameters", param),
            "device": device,
            "speed_grade": speed_grade,
            "target_mhz": target_mhz,
            "until": until,
            "seeds": seeds,
            "vectors": load_file(vectors) if vectors else None,
            "vector_seed": vector_seed,
            "cases": cases,
            "labels": _pairs("labels", label),
        }
        request = JobRequest.model_validate({name: value for name, value in fields.items() if value is not None})
        with contextlib.closing(Client(server).run(request) if server is not None else _run_here(request)) as states:
            job = render.show_progress(states, err)
    if as_json:
        print(job.model_dump_json(indent=2))
    else:
        render.show_job(job, out)
    raise typer.Exit(exit_status(job))


def exit_status(job: Job) -> int:
    if job.status == "succeeded":
        return 0
    return DESIGN_FAILED if job.failure and job.failure.kind in ("wrong_result", "does_not_fit") else NO_VERDICT


def _run_here(request: JobRequest) -> Generator[Job, None, None]:
    from pkbench_core.instance import Instance
    from pkbench_worker.local import run_locally

    return run_locally(Instance(Settings()), request, err.print)


def _pairs(field: str, options: list[str] | None) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for option in options or []:
        name, equals, value = (part.strip() for part in option.partition("="))
        if not equals:
            raise BadRequestError(field, f"expected NAME=VALUE, found {quote(option)}")
        if pairs.setdefault(name, value) != value:
            raise BadRequestError(field, f"{quote(name)} is given twice, with different values")
    return pairs
