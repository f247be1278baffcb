"""The one shape of every error that the API answers with."""

from collections.abc import Sequence
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from pkbench_core.errors import BadRequestError, Error, Problem, TooLargeError, problems_of

_MEANINGS = {404: "No such job, sweep or artifact", 413: "Past a size limit", 422: "A bad request"}


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Error, "description": _MEANINGS[status]} for status in statuses}


def not_found(what: str) -> HTTPException:
    return HTTPException(404, f"There is no such {what}.")


def error_response(status: int, detail: str, problems: Sequence[Problem] = ()) -> JSONResponse:
    return JSONResponse(Error(detail=detail, problems=list(problems)).model_dump(), status)


def install(app: FastAPI) -> None:
    @app.exception_handler(BadRequestError)
    def bad_request(_: Request, error: BadRequestError) -> JSONResponse:
        return error_response(413 if isinstance(error, TooLargeError) else 422, str(error), error.problems)

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        # The first part of a location is "body", "query" or "path".
        problems = problems_of({**entry, "loc": entry["loc"][1:]} for entry in error.errors())
        return bad_request(request, BadRequestError.of(problems))

    @app.exception_handler(HTTPException)
    def other(_: Request, error: HTTPException) -> JSONResponse:
        response = error_response(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
