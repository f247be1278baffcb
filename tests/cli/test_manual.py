"""What the manual shows keeps working: its Python, the names that it gives, and a folder from `pkbench new`.

`tests/scaffolded` is what that command wrote at commit c5fbbc4. It must never be edited to suit a later release.
"""

import json
import pkgutil
import re
import shutil
import subprocess
import sys

import pytest

from pkbench_core.instance import Instance
from tests.support.instances import run_job
from tests.support.paths import TESTS
from tests.support.processes import PKBENCH, environment

DOCS = TESTS.parent / "docs"
SCAFFOLDED = TESTS / "scaffolded"


def snippet(page):
    [found] = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    return found


@pytest.mark.parametrize(
    "name",
    [
        *(f"pkbench_cli.client:{name}" for name in ("Client", "JobQuery", "NotFoundError", "ServerError")),
        *(f"pkbench_cli.client:Client.{name}" for name in ("submit", "wait", "upload", "jobs", "cancel")),
        "pkbench_core.errors:BadRequestError",
        "pkbench_core.jobs.request:JobRequest",
        "pkbench_core.designs.plugin:Model",
        "pkbench_core.designs.plugin:Driver",
        "pkbench_core.designs.fields:Fields",
        "pkbench_core.designs.secret_inputs:SecretModel",
        "pkbench_core.vectors.sources:load_vectors",
        "pkbench_hdl.coprocessor.routines:multiply",
    ],
)
def test_a_name_keeps_its_place(name):
    assert callable(pkgutil.resolve_name(name))


@pytest.mark.slow
@pytest.mark.xdist_group("server")
def test_the_clients_snippet(server):
    """On the probe, since the job that it names takes a minute to route."""
    script = snippet("api.md").replace("http://127.0.0.1:8000", server.url)
    script = script.replace('scheme="rainbow", operation="sign", set="n8"', 'scheme="probe", operation="add", seeds=1')
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout.startswith("succeeded latency_us="), ran.stderr


@pytest.mark.slow
def test_the_secret_models_snippet(lasting_instance, tmp_path):
    model = shutil.copytree(SCAFFOLDED, tmp_path / "scaffolded") / "model.py"
    shown = snippet("designs.md").replace("(SecretModel)", "(Multiply, SecretModel)").replace('"scalar"', '"b"')
    shown = shown.replace(": scalar}", ': scalar % key["modulus"]}')
    model.write_text(f'{model.read_text()}\n{shown}\nMODELS = {{"multiply": Multiply}}\n')
    instance = Instance(lasting_instance.settings.model_copy(update={"designs": model.parent}))
    job = run_job(instance, scheme="scaffolded", operation="multiply", until="simulate")
    assert job.simulation.secret_independent_time is True


@pytest.mark.slow
def test_the_scaffold_passes_its_gate(tmp_path):
    command = [*PKBENCH, "gate", SCAFFOLDED / "gate.toml", "--json"]
    ran = subprocess.run(command, env=environment(tmp_path), capture_output=True, text=True)
    assert (ran.returncode, json.loads(ran.stdout)["verdict"]) == (0, "pass"), ran.stderr
