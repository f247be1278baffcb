"""Reads JSON bodies as strictly as vector files, since they may hold one."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

from pkbench_core.errors import BadRequestError, TooLargeError
from pkbench_core.gate.suite import parse_toml
from pkbench_core.vectors.json_file import MAX_FILE_BYTES, parse_json

MAX_BODY_BYTES = MAX_FILE_BYTES + 2**16

_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
FILE_BODY = {"requestBody": {"required": True, "content": _BYTES}}
"""Describes a route whose body is a file as it is."""


async def read_body(request: Request, limit: int = MAX_BODY_BYTES, field: str = "body") -> bytes:
    size = f"{limit // 2**20} MiB" if limit >= 2**20 else f"{limit:,} bytes"
    too_large = TooLargeError(field, f"larger than the limit of {size}")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > limit:
            raise too_large
    return bytes(data)


class _Loaded(Request):
    def __init__(self, request: Request, data: bytes, content: Any) -> None:
        MutableHeaders(scope=request.scope)["content-type"] = "application/json"
        super().__init__(request.scope, request.receive)
        self._data, self._content = data, content

    async def body(self) -> bytes:
        return self._data

    async def json(self) -> Any:
        return self._content


class JsonRoute(APIRoute):
    """Reads the body ahead of FastAPI, which would turn any error in it into a bare 400."""

    limit = MAX_BODY_BYTES
    parsers: dict[str, Callable[[bytes, str], Any]] = {"json": parse_json}

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            data = await read_body(request, self.limit)
            for kind, parse in self.parsers.items():
                if kind in request.headers.get("content-type", "").lower():
                    return await handler(_Loaded(request, data, parse(data, "body")))
            ways = (f"{kind.upper()}, with the header Content-Type: application/{kind}" for kind in self.parsers)
            raise BadRequestError("body", f"send {'; or '.join(ways)}")

        return handle if self.body_field else handler


class SuiteRoute(JsonRoute):
    parsers = {"json": parse_json, "toml": parse_toml}


class SmallRoute(JsonRoute):
    """For what is open to callers without a token."""

    limit = 4096
