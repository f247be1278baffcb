"""Who may ask what. Until the first token is made, the server answers only this machine; from then on, tokens."""

import ipaddress
import math
import re
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from pkbench_api.errors import ForbiddenError, error_response, unavailable
from pkbench_core.errors import BadRequestError, Problem
from pkbench_core.instance import Instance
from pkbench_core.processes import sandbox
from pkbench_core.store.database import AWAY
from pkbench_core.store.tokens import Token

_COOKIE = "pkbench_token"
REQUESTS_PER_MINUTE = 6000
"""Where tokens are required, unless the setting gives another."""

MAX_QUERY_FIELDS = 256
"""FastAPI takes time in the square of their number."""

_GUARDED = ("/api/", "/metrics")
_OPEN = ("/api/v1/health", "/api/v1/session")
_OF_PROXIES = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")


@dataclass(frozen=True)
class Caller:
    tokens_required: bool
    token: Token | None
    may_read: bool
    may_submit: bool
    may_upload: bool = False


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def cookie_name(request: Request) -> str:
    """A browser keeps one set of cookies for all ports of a host, so each port's server needs its own name."""
    port = re.search(r":([0-9]{1,5})$", request.headers.get("host", ""))
    return f"{_COOKIE}_{port[1]}" if port else _COOKIE


def _other_host(headers: Headers) -> str | None:
    try:
        name = urlsplit(f"//{headers.get('host', '')}").hostname
    except ValueError:
        name = None
    if name and is_loopback(name):
        return None
    return "This server answers only to localhost and loopback addresses, until `pkbench token create` makes a token."


def _other_origin(headers: Headers) -> str | None:
    host, origin = headers.get("host", "").lower(), headers.get("origin")
    if origin is None or origin.lower() in (f"http://{host}", f"https://{host}"):
        return None
    return "This server does not answer pages of another origin."


def _is_direct(request: Request) -> bool:
    """From this machine, and not passed on by a proxy that says so."""
    address = request.scope.get("server") or ("",)
    return is_loopback(address[0]) and not any(name in request.headers for name in _OF_PROXIES)


class LocalOnly:
    """Keeps a web page in the user's browser from reaching the server, directly or by rebinding a name."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None
        if scope["type"] == "http":
            refusal = _other_host(Headers(scope=scope)) or _other_origin(Headers(scope=scope))
        await (error_response(403, refusal) if refusal else self._app)(scope, receive, send)


def require_upload_scope(caller: Caller) -> None:
    if not caller.may_upload:
        where = "" if caller.tokens_required else "from another machine or through a proxy "
        how = "`pkbench token create NAME --scope upload` makes one"
        raise ForbiddenError("token", f"uploads {where}need one with the scope `upload`; {how}")


def require_upload(caller: Caller) -> None:
    """For sending a design, and for whatever runs one that has been sent."""
    require_upload_scope(caller)
    if reason := sandbox.refusal():
        raise BadRequestError("upload", f"the server takes none. {reason}")


def refuse_token(status: int, message: str) -> Response:
    response = error_response(status, f"token: {message}", [Problem(field="token", message=message)])
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


class Guard:
    """It decides before a body is read, and leaves the ``Caller`` in the request's state."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._local_only = LocalOnly(app)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._required = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (await self._handler(Request(scope)) if scope["type"] == "http" else self._app)(scope, receive, send)

    async def _handler(self, request: Request) -> ASGIApp:
        instance: Instance = request.app.state.instance
        path: str = request.scope["path"]
        try:
            request.state.caller = caller = await run_in_threadpool(self._identify, request, instance)
        except AWAY:
            return unavailable("The database")
        if path.startswith(_GUARDED) and (refusal := self._throttle(request, caller, instance)):
            return refusal
        if path.startswith(_GUARDED) and request.scope["query_string"].count(b"&") >= MAX_QUERY_FIELDS:
            error = BadRequestError("query", f"it has more than {MAX_QUERY_FIELDS} fields")
            return error_response(422, str(error), error.problems)
        if not caller.tokens_required:
            return self._local_only
        if foreign := _other_origin(request.headers):
            return error_response(403, foreign)
        allowed = caller.may_read if request.method in ("GET", "HEAD") else caller.may_submit
        if allowed or path in _OPEN or not path.startswith(_GUARDED):
            return self._app
        if caller.token:
            needed = "upload" if path.startswith("/api/v1/designs") else "submit"
            return refuse_token(403, f"it may only read; this needs one with the scope `{needed}`")
        if "authorization" in request.headers:
            return refuse_token(401, "it is unknown here, or has been revoked")
        return refuse_token(401, "sign in, set PKBENCH_TOKEN, or send the header Authorization: Bearer TOKEN")

    def _identify(self, request: Request, instance: Instance) -> Caller:
        self._required = self._required or instance.tokens.are_required()
        if not self._required:
            return Caller(False, None, may_read=True, may_submit=True, may_upload=_is_direct(request))
        kind, _, secret = request.headers.get("authorization", "").partition(" ")
        if kind.lower() != "bearer":
            secret = request.cookies.get(cookie_name(request), "")
        token = instance.tokens.find(secret) if secret else None
        scope, may_read = token.scope if token else None, token is not None or instance.settings.public_read
        return Caller(True, token, may_read, may_submit=scope in ("submit", "upload"), may_upload=scope == "upload")

    def _throttle(self, request: Request, caller: Caller, instance: Instance) -> Response | None:
        rate = instance.settings.requests_per_minute or (REQUESTS_PER_MINUTE if caller.tokens_required else None)
        who = caller.token.id if caller.token else request.client.host if request.client else ""
        if rate is None or self._limiter.hit(RateLimitItemPerMinute(rate), who):
            return None
        reset = self._limiter.get_window_stats(RateLimitItemPerMinute(rate), who).reset_time
        response = error_response(429, f"At most {rate:,} requests a minute are allowed.")
        response.headers["Retry-After"] = str(max(1, math.ceil(reset - time.time())))
        return response
