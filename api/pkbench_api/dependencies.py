"""What routes are given."""

from typing import Annotated

from fastapi import Depends, Request

from pkbench_api.errors import not_found
from pkbench_core.broker import Broker
from pkbench_core.instance import Instance
from pkbench_core.results import Job
from pkbench_core.sweeps import Sweep


async def _instance(request: Request) -> Instance:
    instance: Instance = request.app.state.instance
    return instance


async def _broker(request: Request) -> Broker:
    broker: Broker = request.app.state.broker
    return broker


TheInstance = Annotated[Instance, Depends(_instance)]
TheBroker = Annotated[Broker, Depends(_broker)]


def _job(id: str, instance: TheInstance) -> Job:
    job = instance.jobs.get(id) if id.isascii() and id.isalnum() else None
    if job is None:
        raise not_found("job")
    return job


def _sweep(id: str, instance: TheInstance) -> Sweep:
    sweep = instance.sweeps.get(id) if id.isascii() and id.isalnum() else None
    if sweep is None:
        raise not_found("sweep")
    return sweep


TheJob = Annotated[Job, Depends(_job)]
TheSweep = Annotated[Sweep, Depends(_sweep)]
