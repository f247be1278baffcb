"""Whether jobs will run."""

from fastapi import APIRouter

from pkbench_api.dependencies import TheBroker, TheInstance
from pkbench_core.instance import VERSION
from pkbench_core.results import Health

router = APIRouter(tags=["service"])


@router.get("/health")
def get_health(instance: TheInstance, broker: TheBroker) -> Health:
    reachable, workers = broker.backlog() is not None, instance.workers.alive()
    return Health(
        status="ok" if reachable and workers else "degraded",
        version=VERSION,
        broker=reachable,
        workers=workers,
        queued=instance.queue.count("queued"),
        running=instance.queue.count("running"),
    )
