"""A cell of Yosys's netlist, as a model reads it. Whatever the model leaves unread is refused."""

from collections.abc import Callable, Mapping
from typing import Any

from pkbench_core.netlist.errors import NotModelledError
from pkbench_core.netlist.logic import Logic
from pkbench_core.netlist.primitives import ONE, ZERO, Nets


def net_of(bit: int | str) -> int:
    """An undefined bit is zero, as it is in the RTL's run."""
    if isinstance(bit, int):
        return bit
    return ONE if bit == "1" else ZERO


class Cell:
    def __init__(self, name: str, description: Mapping[str, Any], logic: Logic) -> None:
        self.name = name
        self.type: str = description["type"]
        self._parameters = dict(description.get("parameters", ()))
        self._ports = dict(description["connections"])
        self._logic = logic

    def refuse(self, mode: str) -> NotModelledError:
        return NotModelledError(f"Cell {self.name} is a {self.type} with {mode}, which is not modelled.")

    def choice(self, parameter: str, default: str, *others: str) -> str:
        """A parameter that is text."""
        text = str(self._parameters.pop(parameter, default))
        if len(text) % 8 == 0 and not text.strip("01"):  # Text may come as its bits.
            text = int(text or "0", 2).to_bytes(len(text) // 8).lstrip(b"\0").decode("latin-1")
        text = text.rstrip(" ")  # Yosys adds a space to text that looks like a number.
        if text != default and text not in others:
            raise self.refuse(f"{parameter} = {text}")
        return text

    def number(self, parameter: str, bits: int, default: int = 0) -> int:
        text = str(self._parameters.pop(parameter, f"{default:b}"))
        try:
            hexadecimal = text.startswith("0x") and len(text) == 2 + bits // 4 != bits
            value = int(text, 16) if hexadecimal else int(text.replace("x", "0"), 2)
        except ValueError:
            raise self.refuse(f"{parameter} = {text}") from None
        if value >> bits:
            raise self.refuse(f"{parameter} = {value}")
        return value

    def ignore(self, parameter: str) -> None:
        self._parameters.pop(parameter, None)

    def input(self, port: str, default: int | None = None) -> int:
        """Without a default, the port must be connected."""
        return self.inputs(port, 1, default)[0]

    def inputs(self, port: str, width: int, default: int | None = None) -> Nets:
        if bits := self._take(port, width):
            return tuple(map(net_of, bits))
        if default is None:
            raise self.refuse(f"{port} unconnected")
        return (default,) * width

    def output(self, port: str) -> int:
        return self.outputs(port, 1)[0]

    def outputs(self, port: str, width: int) -> Nets:
        bits = self._take(port, width) or ["x"] * width
        return tuple([bit if isinstance(bit, int) else self._logic.net() for bit in bits])

    def input_pins(self, prefix: str, count: int) -> Nets:
        """A bus that has a port for each bit."""
        return tuple(self.input(f"{prefix}{bit}", ZERO) for bit in range(count))

    def output_pins(self, prefix: str, count: int) -> Nets:
        return tuple(self.output(f"{prefix}{bit}") for bit in range(count))

    def require_low(self, *ports: str) -> None:
        for port in ports:
            if self.input(port, ZERO) != ZERO:
                raise self.refuse(f"{port} in use")

    def finish(self) -> None:
        for parameter, value in self._parameters.items():
            if parameter != f"{value}MUX":  # That passes a pin as it is.
                raise self.refuse(f"{parameter} = {value}")
        for port, bits in self._ports.items():
            if bits:
                raise self.refuse(f"{port} in use")

    def _take(self, port: str, width: int) -> list[int | str]:
        bits: list[int | str] = self._ports.pop(port, [])
        if bits and len(bits) != width:
            raise self.refuse(f"{len(bits)} bits on {port}")
        return bits


CellModel = Callable[[Cell, Logic], None]
