"""One pkbench instance: its settings, catalogue and stores, as each of its processes opens them."""

from importlib.metadata import version

from pkbench_core.artifacts import ArtifactStore
from pkbench_core.catalogue import Catalogue
from pkbench_core.resolve import resolve
from pkbench_core.results import Job, Provenance, Result
from pkbench_core.settings import Settings
from pkbench_core.spec import JobRequest
from pkbench_core.store.database import Database
from pkbench_core.store.jobs import JobStore
from pkbench_core.store.queue import StageQueue
from pkbench_core.store.workers import WorkerRegister

VERSION = version("pkbench")


class Instance:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.catalogue = Catalogue(settings.designs)
        self.artifacts = ArtifactStore(settings.home / "artifacts")
        self.database = Database(settings)
        self.jobs = JobStore(self.database)
        self.queue = StageQueue(self.database, settings)
        self.workers = WorkerRegister(self.database)

    def submit(self, request: JobRequest, *, reserve_s: float = 0) -> Job:
        """Checks and stores a job. For ``reserve_s`` seconds it is not sent to workers."""
        spec, design = resolve(request, self.catalogue, self.artifacts)
        provenance = Provenance(pkbench_version=VERSION, source_hash=design.source_hash)
        return self.jobs.create(spec, Result(published=design.published, provenance=provenance), reserve_s)
