"""The compose file under a real engine, as a project of its own that touches none of the user's."""

import contextlib
import json
import os
import secrets
import shlex
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

from benchmarks.cluster import COMPOSE_FILE, programs
from tests.support.processes import wait_for

COMPOSE = "docker-compose==5.5.1"
ROOT = COMPOSE_FILE.parent


def copy_project(folder):
    """Without the user's .env and pkbench.env, which may name a database in use."""
    shutil.copy(COMPOSE_FILE, folder)
    shutil.copytree(ROOT / "docker", folder / "docker", dirs_exist_ok=True)
    return folder


def find_engine():
    """Docker's client is often installed where no engine runs."""
    if chosen := os.environ.get("ENGINE"):
        assert chosen in ("docker", "podman"), "ENGINE must be docker or podman"
        return chosen
    if shutil.which("docker") and subprocess.run(["docker", "info"], capture_output=True).returncode == 0:
        return "docker"
    assert shutil.which("podman"), "make test-image needs a Docker engine, or Podman"
    return "podman"


class Project:
    def __init__(self, engine, folder):
        self.engine, self.folder, self.name = engine, copy_project(folder), f"pkbench-test-{secrets.token_hex(4)}"
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("PKBENCH_", "COMPOSE_"))}
        self.environment = kept | {"COMPOSE_PROJECT_NAME": self.name}
        self.command = ["docker", "compose"] if engine == "docker" else [programs(COMPOSE) / "docker-compose"]

    def use_images(self, images):
        """By service."""
        services = "".join(
            f"  {name}: {{image: {json.dumps(image)}, build: !reset null}}\n" for name, image in images.items()
        )
        (self.folder / "docker-compose.override.yml").write_text(f"services:\n{services}")

    def run(self, line, **options):
        """`line` follows `docker compose`."""
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "check": True, "timeout": 900} | options
        return subprocess.run([*self.command, *line.split()], cwd=self.folder, env=self.environment, **options)

    def output(self, line):
        return self.run(line, text=True).stdout.strip()

    def shell(self, script):
        """Returns its output. `docker compose` in it stands for this engine's."""
        script = script.replace("docker compose", shlex.join(map(str, self.command)))
        return subprocess.check_output(
            ["sh", "-ec", script], cwd=self.folder, env=self.environment, text=True, timeout=900
        )


@contextlib.contextmanager
def _podman_service(project):
    """Compose speaks Docker's API. Podman runs health checks only through systemd, so they are run here as well."""
    starting = ["--filter", f"label=com.docker.compose.project={project.name}", "--filter", "health=starting"]
    stopped = threading.Event()

    def check_health():
        while not stopped.wait(3):
            for container in subprocess.check_output(["podman", "ps", "--quiet", *starting], text=True).split():
                subprocess.run(["podman", "healthcheck", "run", container], capture_output=True)

    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder) / "podman"
        project.environment["DOCKER_HOST"] = f"unix://{socket}"
        with subprocess.Popen(["podman", "system", "service", "--time", "0", f"unix://{socket}"]) as service:
            threading.Thread(target=check_health, daemon=True).start()
            try:
                wait_for(socket.exists, 30)
                yield
            finally:
                stopped.set()
                service.terminate()


@contextlib.contextmanager
def project(engine, folder, images):
    """With nothing started yet. Its containers and volumes go with it."""
    made = Project(engine, folder)
    made.use_images(images)
    with _podman_service(made) if engine == "podman" else contextlib.nullcontext():
        try:
            yield made
        finally:
            made.run("logs --tail 40", stdout=None, check=False)
            made.run("down --volumes --remove-orphans --timeout 1")
