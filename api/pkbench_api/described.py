"""The OpenAPI document, with the bodies that routes get from a dependency."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, FastAPI
from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute, iter_route_contexts

from pkbench_api.errors import documented
from pkbench_api.json_body import BodyReader


def _taking(kind: Any) -> Callable[..., None]:
    def endpoint(body: kind) -> None: ...

    return endpoint


class DescribedApi(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """FastAPI must see all models at once, to name apart those that differ as a request and as an answer.

        So it describes each body as a webhook's, from which that is then moved to its route.
        """
        if self.openapi_schema:
            return self.openapi_schema
        bodies = APIRouter(responses=documented(422))
        for route in iter_route_contexts(self.routes):
            for each in route.dependant.dependencies if isinstance(route.original_route, APIRoute) else ():
                if isinstance(each.call, BodyReader):
                    bodies.add_api_route(str(route.path), _taking(each.call.kind), methods=route.methods)
        document = get_openapi(
            title=self.title, summary=self.summary, version=self.version, routes=self.routes, webhooks=bodies.routes
        )
        for path, operations in document.pop("webhooks").items():
            for method, described in operations.items():
                document["paths"][path][method]["requestBody"] = described["requestBody"]
        self.openapi_schema = document
        return document
