"""The Celery application: ``celery --app pkbench_worker.tasks worker``."""

import functools
import logging
import os
import socket

from celery import signals
from sqlalchemy.exc import SQLAlchemyError

from pkbench_core.broker import RUN_STAGE, Broker, create_celery
from pkbench_core.instance import Instance
from pkbench_core.settings import Settings
from pkbench_worker.executor import execute

logger = logging.getLogger(__name__)
app = create_celery(Settings())


@functools.cache
def _instance(pid: int) -> Instance:
    """One for each process: a forked one must not use its parent's connections."""
    return Instance(Settings())


@app.task(name=RUN_STAGE)
def run_stage(stage_id: int) -> None:
    instance = _instance(os.getpid())
    if execute(instance, stage_id):
        Broker(app, instance.queue).dispatch()


@signals.heartbeat_sent.connect
def _beat(**_: object) -> None:
    """Celery beats only while it is consuming from the broker, so this says that work is being taken."""
    try:
        _instance(os.getpid()).workers.beat(f"{socket.gethostname()}:{os.getpid()}")
    except SQLAlchemyError:
        logger.exception("The worker's heartbeat could not be recorded")
