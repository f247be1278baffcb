"""Signing a browser in. Its cookie holds the token, so revoking the token signs it out."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import Field, StringConstraints

from pkbench_api.access import cookie_name, refuse_token
from pkbench_api.dependencies import TheCaller, TheInstance
from pkbench_api.errors import documented
from pkbench_api.json_body import small
from pkbench_core.records.base import Record, StrictRecord

_MAX_AGE_S = 30 * 24 * 3600

router = APIRouter(prefix="/session", tags=["service"])


class Session(Record):
    tokens_required: bool
    name: str | None = Field(description="Of the caller's token.")
    may_read: bool
    may_submit: bool
    may_upload: bool = False


class SignIn(StrictRecord):
    token: Annotated[str, StringConstraints(max_length=200)]


@router.get("")
def get_session(caller: TheCaller) -> Session:
    name = caller.token.name if caller.token else None
    rights = {"may_read": caller.may_read, "may_submit": caller.may_submit, "may_upload": caller.may_upload}
    return Session(tokens_required=caller.tokens_required, name=name, **rights)


@router.post("", status_code=204, responses=documented(413, 422))
def sign_in(body: Annotated[SignIn, small(SignIn)], request: Request, instance: TheInstance) -> Response:
    if instance.tokens.find(body.token) is None:
        return refuse_token(401, "it is unknown here, or has been revoked")
    response = Response(status_code=204)
    secure = request.headers.get("origin", str(request.url)).startswith("https:")
    response.set_cookie(
        cookie_name(request), body.token.strip(), _MAX_AGE_S, secure=secure, httponly=True, samesite="strict"
    )
    return response


@router.delete("", status_code=204)
def sign_out(request: Request, response: Response) -> None:
    response.delete_cookie(cookie_name(request))
