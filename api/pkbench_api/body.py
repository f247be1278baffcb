"""Reads JSON bodies as strictly as vector files, since they may hold one."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute

from pkbench_core.errors import BadRequestError, TooLargeError
from pkbench_core.vectors import MAX_FILE_BYTES, parse_json

MAX_BODY_BYTES = MAX_FILE_BYTES + 2**16


class _JsonRequest(Request):
    """Reads the body once, ahead of FastAPI, which would turn any error in it into a bare 400."""

    async def load(self) -> None:
        too_large = TooLargeError("body", f"larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
        if int(self.headers.get("content-length", 0)) > MAX_BODY_BYTES:
            raise too_large
        if "json" not in self.headers.get("content-type", ""):
            raise BadRequestError("body", "send JSON, with the header Content-Type: application/json")
        data = bytearray()
        async for chunk in self.stream():
            data += chunk
            if len(data) > MAX_BODY_BYTES:
                raise too_large
        self._data = bytes(data)
        self._content = parse_json(self._data, "body")

    async def body(self) -> bytes:
        return self._data

    async def json(self) -> Any:
        return self._content


class JsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            loaded = _JsonRequest(request.scope, request.receive)
            await loaded.load()
            return await handler(loaded)

        return handle if self.body_field else handler
