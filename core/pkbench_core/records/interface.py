"""The schema of a manifest's ``interface``: how a host drives a core through its own ports. See docs/ports.md."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, StrictBool, StrictInt, StringConstraints, model_validator

from pkbench_core.records.base import StrictRecord
from pkbench_core.records.buses import PROTOCOLS, BusKind, Protocol

PortName = Annotated[str, StringConstraints(pattern=r"^!?[A-Za-z_][A-Za-z0-9_$.]*$")]
"""``!`` before it means active low."""
Number = Annotated[StrictInt, Field(ge=0)] | str
"""As a manifest's expression."""
Keys = tuple[str | int, ...]
"""A place within the ``interface`` table."""
Verb = Literal["write", "read", "skip", "pulse", "wait", "idle", "together"]

_MOVING = {"at", "stride", "order", "swap_bytes", "offset", "bits", "item_bits", "length", "last"}
_KEYS: dict[Verb, set[str]] = {
    "write": {"to", *_MOVING},
    "read": {"from", "mask", *_MOVING},
    "skip": {"from", "at"},
    "pulse": set(),
    "wait": {"at", "mask", "is", "refused"},
    "idle": set(),
    "together": set(),
}
"""What may stand beside each verb."""
_OPTIONS: dict[str, BusKind] = {"latency": "memory", "pipelined": "wishbone"}


class InterfaceError(Exception):
    def __init__(self, keys: Keys, message: str) -> None:
        super().__init__(message)
        self.keys = keys


def path_of(keys: Keys) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


class Bus(StrictRecord):
    """Any other key is one of its kind's signals, and names that signal's port."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, PortName] = Field(init=False)

    kind: BusKind
    prefix: str | None = Field(default=None, description="What its ports have before the standard's names.")
    latency: Number = Field(default=1, description="Of a memory: the cycles from an address to its data.")
    pipelined: bool = Field(default=False, description="Of Wishbone. A `stall` port implies it.")
    word_addressed: bool = Field(default=False, description="Its address port counts words, though `at` counts bytes.")
    gaps: bool = Field(default=True, description="False if the words of a step must follow each other without a pause.")

    @property
    def protocol(self) -> Protocol:
        return PROTOCOLS[self.kind]

    @property
    def named(self) -> dict[str, str]:
        """The ports that it names, by their signals."""
        return {signal.lower(): port for signal, port in self.__pydantic_extra__.items()}

    @model_validator(mode="after")
    def _has_only_its_own_keys(self) -> Self:
        for signal in self.named.keys() - self.protocol.signals.keys():
            raise ValueError(f"{self.kind} has no signal {signal}; it has {', '.join(self.protocol.signals)}")
        for option, kind in _OPTIONS.items():
            if getattr(self, option) != Bus.model_fields[option].default and self.kind != kind:
                raise ValueError(f"{option} is only for {kind}")
        return self


def _as_lane(given: Any) -> Any:
    return [given] if isinstance(given, dict) else given


class Step(StrictRecord):
    """It has one verb."""

    model_config = ConfigDict(serialize_by_alias=True)

    write: Number | None = None
    read: str | None = None
    skip: Number | None = None
    pulse: PortName | None = None
    wait: str | None = None
    idle: Number | None = None
    together: list[Annotated[list["Step"], BeforeValidator(_as_lane)]] | None = None

    to: str | None = None
    from_: str | None = Field(default=None, alias="from")
    at: Number | None = None
    stride: Number | None = None
    order: Literal["low-first", "high-first"] | None = None
    swap_bytes: bool | None = None
    offset: Number | None = None
    bits: Number | None = None
    item_bits: Number | None = None
    length: Literal["bytes", "bits"] | None = None
    last: bool | None = None
    mask: Number | None = None
    is_: Number | None = Field(default=None, alias="is")
    refused: StrictBool | StrictInt | PortName | None = None

    @property
    def given(self) -> dict[str, Any]:
        return {name.removesuffix("_"): value for name, value in self if value is not None}

    @property
    def verb(self) -> Verb:
        return next(verb for verb in _KEYS if getattr(self, verb) is not None)

    @property
    def target(self) -> str:
        """Its port or its bus, if it has one."""
        return self.to or self.from_ or self.pulse or self.wait or ""

    @model_validator(mode="after")
    def _has_one_verb(self) -> Self:
        if len(self.given.keys() & _KEYS.keys()) != 1:
            raise ValueError(f"a step has exactly one of {', '.join(_KEYS)}")
        allowed = _KEYS[self.verb]
        for key in self.given.keys() - allowed - {self.verb}:
            raise ValueError(f"{self.verb} takes no `{key}`")
        for key in allowed & {"to", "from"} - self.given.keys():
            raise ValueError(f"{self.verb} needs `{key}`, with a port or a bus")
        return self


class Interface(StrictRecord):
    clock: PortName | None = Field(default=None, description="Without one, the core is combinational.")
    reset: PortName | None = None
    tie: dict[PortName, Number] = Field(default={}, description="Constant inputs. Those that nothing names are 0.")
    buses: dict[str, Bus] = {}
    steps: list[Step] = Field(description="What the host does for one operation.")
    key_steps: list[Step] = Field(default=[], description="Likewise, once for each key.")
    refusal_steps: list[Step] = Field(default=[], description="After a refusal, in place of the steps that are left.")

    def walk(self, *lists: str) -> Iterator[tuple[Keys, Step]]:
        """The steps of these lists, or of all three, each with its place; and those that are within them."""
        for name in lists or ("steps", "key_steps", "refusal_steps"):
            yield from walk((name,), getattr(self, name))


def walk(keys: Keys, steps: Sequence[Step]) -> Iterator[tuple[Keys, Step]]:
    for index, step in enumerate(steps):
        yield (*keys, index), step
        for place, lane in enumerate(step.together or ()):
            yield from walk((*keys, index, "together", place), lane)
