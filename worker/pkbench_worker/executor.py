"""Runs one stage under a lease, and records its outcome."""

import contextlib
import logging
import threading
from collections.abc import Iterator

from sqlalchemy.exc import SQLAlchemyError

from pkbench_core.design import Design
from pkbench_core.instance import Instance
from pkbench_core.results import Failure
from pkbench_core.store.queue import Claim
from pkbench_worker.flow.errors import StageFailedError, StepBusyError, StoppedError
from pkbench_worker.flow.route import route
from pkbench_worker.flow.runner import Runner
from pkbench_worker.flow.simulate import simulate
from pkbench_worker.flow.synthesize import synthesize
from pkbench_worker.flow.toolchain import ToolchainError

RENEW_S = 0.5

logger = logging.getLogger(__name__)


def execute(instance: Instance, stage_id: int) -> bool:
    """Returns whether the stage ended here: False if it was not there to claim, or had to be put back."""
    claim = instance.queue.claim(stage_id)
    if claim is None:
        return False

    @contextlib.contextmanager
    def exclusive(key: str) -> Iterator[None]:
        if not instance.queue.hold_step(claim, key):
            raise StepBusyError
        yield
        instance.queue.hold_step(claim, None)

    runner = Runner(instance.settings, instance.artifacts, exclusive)
    try:
        with _renewing(instance, claim, runner):
            _run(instance, claim, runner)
    except StepBusyError:
        # Its next attempt finds the earlier steps cached.
        instance.queue.defer(claim)
        return False
    except StoppedError:
        pass
    except StageFailedError as error:
        runner.outcome.failure = error.failure
    except ToolchainError as error:
        runner.outcome.failure = Failure(kind="tool_error", message=str(error))
    except Exception as error:  # A fault in a scheme's model, or a full disk: the job must still end.
        logger.exception("Stage %d failed", stage_id)
        message = f"The {claim.kind} stage could not run: {type(error).__name__}: {error}"
        runner.outcome.failure = Failure(kind="tool_error", message=message)
    instance.queue.finish(claim, runner.outcome, runner.log_tail())
    return True


def _run(instance: Instance, claim: Claim, runner: Runner) -> None:
    design = Design.of(claim.spec, instance.catalogue)
    if design.source_hash != claim.source_hash:
        message = f"The sources of {claim.spec.scheme} are not those that the job was submitted with. Submit it again."
        raise StageFailedError("tool_error", message)
    if claim.seed is not None:
        route(runner, design, claim.spec, claim.seed)
    elif claim.kind == "synthesize":
        synthesize(runner, design, claim.spec)
    else:
        simulate(runner, design, claim.spec)


@contextlib.contextmanager
def _renewing(instance: Instance, claim: Claim, runner: Runner) -> Iterator[None]:
    """Meanwhile renews the lease, publishes the log, and stops the runner if the job is cancelled."""
    done = threading.Event()

    def renew() -> None:
        while not done.wait(min(RENEW_S, instance.settings.lease_s / 4)):
            try:
                if not instance.queue.renew(claim, runner.log_tail()):
                    runner.stop.set()
            except SQLAlchemyError:
                logger.exception("The lease of stage %d could not be renewed", claim.stage_id)

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
