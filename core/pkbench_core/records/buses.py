"""The kinds of bus that the test bench can drive, each with its signals. hdl/lib/bench has a master for each."""

import re
from dataclasses import dataclass
from typing import Literal

BusKind = Literal["axi4-lite", "apb", "ahb-lite", "wishbone", "memory", "stream"]
Way = Literal["input", "output"]


@dataclass(frozen=True)
class Signal:
    way: Way
    """As the core sees it; for a stream, one that runs into the core."""
    required: bool = False
    names: tuple[str, ...] = ()
    """What else its port is often called."""

    def pattern(self, name: str, prefix: str) -> re.Pattern[str]:
        """Where both ways have one name, as Wishbone's data have, only a port's direction tells which it is."""
        names = "|".join((name.removesuffix("_i").removesuffix("_o"), *self.names))
        return re.compile(rf"(?:[io]_)?{re.escape(prefix)}(?:{names})(?:_[io])?", re.IGNORECASE)


@dataclass(frozen=True)
class Protocol:
    title: str
    signals: dict[str, Signal]
    address: tuple[str, str] | None
    data: tuple[str, str]
    """The signals of each, for writing and for reading."""
    is_standard: bool = True
    """Its ports are found by their names, and `at` counts bytes."""


def _each(way: Way, required: str, optional: str = "") -> dict[str, Signal]:
    return {name: Signal(way, True) for name in required.split()} | dict.fromkeys(optional.split(), Signal(way))


PROTOCOLS: dict[BusKind, Protocol] = {
    "axi4-lite": Protocol(
        "AXI4-Lite",
        _each("input", "awaddr awvalid wdata wvalid bready araddr arvalid rready", "awprot arprot wstrb")
        | _each("output", "awready wready bvalid arready rdata rvalid", "bresp rresp"),
        address=("awaddr", "araddr"),
        data=("wdata", "rdata"),
    ),
    "apb": Protocol(
        "APB",
        _each("input", "psel penable pwrite paddr pwdata", "pstrb pprot") | _each("output", "prdata", "pready pslverr"),
        address=("paddr", "paddr"),
        data=("pwdata", "prdata"),
    ),
    "ahb-lite": Protocol(
        "AHB-Lite",
        _each("input", "haddr htrans hwrite hwdata", "hsel hsize hburst hprot hmastlock hwstrb")
        | _each("output", "hrdata", "hresp")
        | {
            "hready": Signal("input", names=("hreadyin", "hready_in")),
            "hreadyout": Signal("output", names=("hready", "hready_out")),
        },
        address=("haddr", "haddr"),
        data=("hwdata", "hrdata"),
    ),
    "wishbone": Protocol(
        "Wishbone",
        _each("input", "stb we", "cyc sel cti bte")
        | _each("output", "ack", "err rty stall")
        | {
            "adr": Signal("input", True, ("addr",)),
            "dat_i": Signal("input", True, ("data", "dat_w", "dat_mosi", "wdata")),
            "dat_o": Signal("output", True, ("data", "dat_r", "dat_miso", "rdata")),
        },
        address=("adr", "adr"),
        data=("dat_i", "dat_o"),
    ),
    "memory": Protocol(
        "memory",
        _each("input", "", "enable write read strobe address write_data") | _each("output", "", "read_data ready"),
        address=("address", "address"),
        data=("write_data", "read_data"),
        is_standard=False,
    ),
    "stream": Protocol(
        "stream",
        {
            "valid": Signal("input", True, ("tvalid",)),
            "data": Signal("input", True, ("tdata",)),
            "last": Signal("input", names=("tlast",)),
            "keep": Signal("input", names=("tkeep",)),
            "ready": Signal("output", names=("tready",)),
        },
        address=None,
        data=("data", "data"),
        is_standard=False,
    ),
}
