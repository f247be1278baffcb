"""The FastAPI application: ``uvicorn --factory pkbench_api.app:create_app``."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse

from pkbench_api import access, errors
from pkbench_api.routes import catalogue, health, jobs, sweeps
from pkbench_core.broker import Broker, create_celery
from pkbench_core.instance import VERSION, Instance
from pkbench_core.settings import Settings

STATIC = Path(__file__).parent / "static"
RECOVER_S = 1

logger = logging.getLogger(__name__)


async def _keep_recovering(broker: Broker) -> None:
    while True:
        try:
            await asyncio.to_thread(broker.recover)
        except Exception:  # The database may be away for a moment; the next round will do.
            logger.exception("Lost stages could not be recovered")
        await asyncio.sleep(RECOVER_S)


@contextlib.asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    settings = Settings()
    app.state.instance = instance = Instance(settings)
    app.state.broker = broker = Broker(create_celery(settings), instance.queue)
    recovery = asyncio.create_task(_keep_recovering(broker))
    yield
    recovery.cancel()


def create_app() -> FastAPI:
    app = FastAPI(
        title="pkbench",
        summary="Simulates, synthesizes and routes public-key cores for FPGAs.",
        version=VERSION,
        lifespan=_lifespan,
        docs_url=None,  # FastAPI's own pages load their scripts from another host.
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(access.LocalOnly)
    errors.install(app)
    for module in (catalogue, health, jobs, sweeps):
        app.include_router(module.router, prefix="/api/v1")

    @app.get("/docs", include_in_schema=False)
    def docs() -> FileResponse:
        return FileResponse(STATIC / "docs.html")

    @app.get("/api/{path:path}", include_in_schema=False)
    def unknown_route() -> None:
        raise errors.not_found("route")

    app.frontend("/", directory=STATIC, fallback="index.html", check_dir=False)
    return app
