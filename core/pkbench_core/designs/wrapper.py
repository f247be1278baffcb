"""Wraps a core in the module that the test bench and the shell expect."""

from collections.abc import Mapping, Sequence

# The streams and clocking that every core has, as (direction, width, name).
_PORTS = (
    ("input", 1, "clk_i"),
    ("input", 1, "rst_i"),
    ("input", 1, "in_valid_i"),
    ("output", 1, "in_ready_o"),
    ("input", 32, "in_data_i"),
    ("input", 1, "in_last_i"),
    ("output", 1, "out_valid_o"),
    ("input", 1, "out_ready_i"),
    ("output", 32, "out_data_o"),
    ("output", 1, "out_last_o"),
)
_ACTIVITY_PORTS = ("activity_o", "activity_start_o")


def wrapper(top: str, generics: Mapping[str, str], flags: int) -> str:
    """The module ``dut``: the core with its parameters bound and its activity flags padded to 32."""
    ports = [*_PORTS, *(("output", 32, name) for name in _ACTIVITY_PORTS)]
    declarations = [f"{way} logic {'[31:0] ' if width > 1 else ''}{name}" for way, width, name in ports]
    overrides = f"#{_list([f'.{name}({value})' for name, value in generics.items()])} " if generics else ""
    connections = [f".{name}" for _, _, name in _PORTS]
    connections += [f".{name}({name}[{flags - 1}:0])" for name in _ACTIVITY_PORTS if flags]
    padding = "".join(f"assign {name}[31:{flags}] = '0;\n" for name in _ACTIVITY_PORTS if flags < 32)
    return f"module dut {_list(declarations)};\n{padding}{top} {overrides}u_core {_list(connections)};\nendmodule\n"


def _list(items: Sequence[str]) -> str:
    return "(\n    " + ",\n    ".join(items) + "\n)"
