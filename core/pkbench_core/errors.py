"""Bad requests: what is wrong, and in which field."""

from collections.abc import Iterable, Mapping
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)


class Problem(BaseModel):
    field: str
    message: str


class Error(BaseModel):
    """The body of every error that the API answers with."""

    detail: str
    problems: list[Problem]


class BadRequestError(Exception):
    """A request that no tool should be started for."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.problems = [Problem(field=field, message=message)]

    @classmethod
    def of(cls, problems: list[Problem]) -> Self:
        error = cls(problems[0].field, problems[0].message)
        error.problems = problems
        return error

    def __str__(self) -> str:
        return "\n".join(f"{problem.field}: {problem.message}" for problem in self.problems)


class TooLargeError(BadRequestError):
    """A request past a size limit."""


class QueueFullError(BadRequestError):
    """A request that may be made again once some jobs have finished."""


def quote(value: object) -> str:
    """A user's value as it may stand in a message: escaped, and cut short."""
    text = ascii(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def choose(field: str, name: str, options: Mapping[str, T]) -> T:
    if name not in options:
        raise BadRequestError(field, f"unknown name {quote(name)}; allowed: {', '.join(options) or 'none'}")
    return options[name]


def problems_of(errors: Iterable[Mapping[str, Any]]) -> list[Problem]:
    """Pydantic's validation errors as problems, without echoing the input."""
    return [Problem(field=_path(error["loc"]), message=error["msg"].removeprefix("Value error, ")) for error in errors]


def validated(kind: type[M], content: object) -> M:
    try:
        return kind.model_validate(content)
    except ValidationError as error:
        raise BadRequestError.of(problems_of(error.errors()[:20])) from error


def _path(location: Iterable[str | int]) -> str:
    parts = (f"[{part}]" if isinstance(part, int) else f".{ascii(part[:60])[1:-1]}" for part in location)
    return "".join(parts).removeprefix(".") or "body"
