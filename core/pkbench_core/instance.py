"""One pkbench instance: its settings, catalogue and stores, as each of its processes opens them."""

from importlib.metadata import version

from pkbench_core.artifacts import ArtifactStore
from pkbench_core.catalogue import Catalogue
from pkbench_core.design import Design
from pkbench_core.resolve import resolve
from pkbench_core.results import Job, Provenance, Result
from pkbench_core.settings import Settings
from pkbench_core.spec import JobRequest
from pkbench_core.store.database import Database
from pkbench_core.store.jobs import JobStore
from pkbench_core.store.points import PointStore
from pkbench_core.store.queue import StageQueue
from pkbench_core.store.sweeps import SweepStore
from pkbench_core.store.workers import WorkerRegister
from pkbench_core.sweeps import Sweep, SweepPlan, SweepRequest, expand

VERSION = version("pkbench")


class Instance:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.catalogue = Catalogue(settings.designs)
        self.artifacts = ArtifactStore(settings.home / "artifacts")
        self.database = Database(settings)
        self.jobs = JobStore(self.database)
        self.points = PointStore(self.database)
        self.sweeps = SweepStore(self.database)
        self.queue = StageQueue(self.database, settings)
        self.workers = WorkerRegister(self.database)

    def submit(self, request: JobRequest, *, reserve_s: float = 0) -> Job:
        """Checks and stores a job. For ``reserve_s`` seconds it is not sent to workers."""
        spec, design = resolve(request, self.catalogue, self.artifacts)
        return self.jobs.create(spec, _first_result(design), reserve_s)

    def plan_sweep(self, request: SweepRequest) -> SweepPlan:
        expansion = expand(request, self.catalogue, self.artifacts)
        jobs = [(spec.model_dump(mode="json"), design.source_hash) for spec, design in expansion.jobs]
        return SweepPlan(jobs=len(jobs), cached=self.points.count_known(jobs), skipped=expansion.skipped)

    def submit_sweep(self, request: SweepRequest, *, reserve_s: float = 0) -> Sweep:
        expansion = expand(request, self.catalogue, self.artifacts)
        jobs = [(spec, _first_result(design)) for spec, design in expansion.jobs]
        stored = request.model_copy(update={"vectors": jobs[0][0].vectors})
        return self.sweeps.create(stored, jobs, expansion.skipped, reserve_s)


def _first_result(design: Design) -> Result:
    provenance = Provenance(pkbench_version=VERSION, source_hash=design.source_hash)
    return Result(published=design.published, provenance=provenance)
