"""Runs one stage under a lease, and records its outcome."""

import contextlib
import functools
import itertools
import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

from sqlalchemy.exc import SQLAlchemyError

from pkbench_core.bench.version import BENCH_VERSION
from pkbench_core.designs.design import Design
from pkbench_core.errors import BadRequestError
from pkbench_core.files.artifacts import LOST, DamagedFileError, MissingFileError
from pkbench_core.files.blobs import BucketError
from pkbench_core.instance import Instance
from pkbench_core.jobs.progress import EarlierTime
from pkbench_core.jobs.record import Outcome
from pkbench_core.records.failure import Failure
from pkbench_core.records.stage_errors import StageFailedError, StepBusyError, StoppedError
from pkbench_core.store.database import AWAY
from pkbench_core.store.labels import COMMIT
from pkbench_core.store.precedents import Precedents
from pkbench_core.store.queue import Claim
from pkbench_core.store.workers import Worker
from pkbench_worker.flow.stages import run_stage
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.tools.toolchain import ToolchainError, toolset

RENEW_S = 0.5
PATIENCE_S = 600
"""How long a stage that has done its work waits for a database that is away."""
BUCKET_PATIENCE_S = 60
_MAX_LOST_FILES = 20
"""Each that is made again is new, and safe from a prune, so a stage loses only a few."""
_EDITED = "they differ from the server's copy, or have been edited since"

T = TypeVar("T")

logger = logging.getLogger(__name__)


class _EarlierReleaseError(Exception):
    """The job was queued by a release that hashed sources in another way, so its hash says nothing of this copy."""

    def __init__(self, design: Design) -> None:
        self.design = design


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def _patiently(call: Callable[[], T]) -> T:
    deadline = time.monotonic() + PATIENCE_S
    while True:
        try:
            return call()
        except AWAY:
            if time.monotonic() > deadline:
                raise
            time.sleep(RENEW_S)


def execute(
    instance: Instance, stage_id: int, name: str | None = None, dispatch: Callable[[], None] | None = None
) -> bool:
    """Returns whether the stage ended here: False if it was not there to claim, or had to be put back.

    It calls ``dispatch`` if the job's next stages are then ready.
    """
    worker = Worker(name or worker_name(), toolset(instance.settings))
    claim = _patiently(lambda: instance.queue.claim(stage_id, worker))
    if claim is None:
        return False
    about = {"job": claim.job_id, "stage": claim.type.name, "seed": claim.seed, "worker": worker.name}
    logger.info("Job %s: %s started", claim.job_id, claim.type.name, extra=about)
    started = time.monotonic()

    @contextlib.contextmanager
    def exclusive(key: str) -> Iterator[None]:
        if not _patiently(lambda: instance.queue.hold_step(claim, key)):
            raise StepBusyError(key)
        yield
        _patiently(lambda: instance.queue.hold_step(claim, None))

    runner = Runner(instance.settings, instance.artifacts, exclusive, claim.job_id)
    try:
        with _renewing(instance, claim, runner):
            _run_to_the_end(instance, claim, runner)
    except StepBusyError as busy:
        # Its next attempt finds the earlier steps in the cache.
        has_worked = not all(step.cached for step in runner.outcome.steps)
        _patiently(functools.partial(instance.queue.defer, claim, busy.args[0], has_worked=has_worked))
        return False
    except _EarlierReleaseError as earlier:
        hashes = earlier.design.source_hash, earlier.design.copy_hash
        _patiently(lambda: instance.queue.take_over(claim, *hashes))
        return False
    except StoppedError:
        pass
    except StageFailedError as error:
        runner.outcome.failure = error.failure
    except (ToolchainError, BadRequestError) as error:
        runner.outcome.failure = Failure(kind="tool_error", message=str(error))
    except Exception as error:  # A full disk, say: the job must still end.
        logger.exception("Job %s: %s could not run", claim.job_id, claim.type.name, extra=about)
        message = f"The {claim.type.name} stage could not run: {type(error).__name__}: {error}"
        runner.outcome.failure = Failure(kind="tool_error", message=message)
    as_sent = instance.uploads.as_sent
    if runner.outcome.failure:
        runner.outcome.failure.message = as_sent(runner.outcome.failure.message)
    goes_on = _patiently(lambda: instance.queue.finish(claim, runner.outcome, as_sent(runner.log_tail())))
    ending = {
        "failure": (failure := runner.outcome.failure) and failure.kind,
        "seconds": round(time.monotonic() - started, 3),
    }
    logger.info("Job %s: %s ended", claim.job_id, claim.type.name, extra=about | ending)
    if goes_on and dispatch:
        dispatch()
    return True


def _run_to_the_end(instance: Instance, claim: Claim, runner: Runner) -> None:
    """It begins again, with its finished steps in the cache, if a file is pruned under it or the bucket is away."""
    losses, deadline = itertools.count(1), None
    while True:
        try:
            run_stage(runner, _design(instance, claim), claim.spec, claim.type, claim.seed)
            for artifact in itertools.filterfalse(runner.artifacts.holds, runner.outcome.artifacts.values()):
                raise MissingFileError(artifact.sha256)
            return
        except LOST as error:
            if error.sha256 == claim.spec.vectors:
                state = "is damaged" if isinstance(error, DamagedFileError) else "is no longer"
                message = f"The job's vector file {state} in the artifact store. Send the file again, with a new job."
                raise StageFailedError("tool_error", message) from error
            if next(losses) > _MAX_LOST_FILES:
                raise
            logger.warning("Job %s: %s begins again. %s", claim.job_id, claim.type.name, error)
        except BucketError as error:
            deadline = deadline or time.monotonic() + BUCKET_PATIENCE_S
            if time.monotonic() > deadline:
                raise StageFailedError("tool_error", f"The artifact store cannot be used: {error}") from error
            logger.warning("Job %s: the artifact store cannot be used: %s", claim.job_id, error)
            if runner.stop.wait(BUCKET_PATIENCE_S / 30):
                raise StoppedError from error
        runner.outcome = Outcome()


def _design(instance: Instance, claim: Claim) -> Design:
    """This worker's copy, if it is the one that the job was submitted with."""
    try:
        design = Design.of(claim.spec, instance.catalogue)
        if design.source_hash == claim.source_hash and claim.copy_hash in (None, design.copy_hash):
            return design
        if claim.bench_version < BENCH_VERSION:
            if COMMIT in claim.spec.labels:
                reason = "so nothing shows that the sources here are its commit's. Submit it again"
                raise StageFailedError("tool_error", f"The job was queued before pkbench was upgraded, {reason}.")
            raise _EarlierReleaseError(design)
        cause = _EDITED
    except BadRequestError as error:
        cause = str(error)
    except KeyError as error:
        cause = f"its manifest has no {error}"
    if claim.spec.upload:
        cause = cause if cause != _EDITED else "the worker and the server run different releases of pkbench"
        message = f"The upload of {claim.spec.scheme} cannot be used on the worker {socket.gethostname()}: {cause}."
        raise StageFailedError("tool_error", message)
    raise StageFailedError(
        "tool_error",
        f"The sources of {claim.spec.scheme} on the worker {socket.gethostname()} are not those that the job was"
        f" submitted with: {cause}. Nothing was measured on them. Make the copies the same, and submit it again.",
    )


@contextlib.contextmanager
def _renewing(instance: Instance, claim: Claim, runner: Runner) -> Iterator[None]:
    """Meanwhile renews the lease, publishes its progress and offers, and stops the runner if it is not wanted."""
    done = threading.Event()
    earlier = functools.cache(lambda: Precedents(instance.database).step_times(claim.spec))

    def renew() -> None:
        warnings: list[str] = []
        while not done.wait(min(RENEW_S, instance.settings.lease_s / 4)):
            try:
                if progress := runner.progress():
                    progress.before = EarlierTime.of(progress.step, earlier())
                if not instance.queue.renew(claim, instance.uploads.as_sent(runner.log_tail()), progress):
                    runner.stop.set()
                warnings += runner.new_warnings()
                if warnings and instance.queue.warn(claim, warnings):
                    warnings.clear()
                for stage, due in list(runner.offers.items()):
                    if due <= time.monotonic():
                        instance.queue.offer(claim, stage)
                        del runner.offers[stage]
            except SQLAlchemyError as error:
                logger.warning("Job %s: the lease could not be renewed: %s", claim.job_id, type(error).__name__)

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
