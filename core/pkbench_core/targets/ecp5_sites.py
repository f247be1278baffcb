"""Pins the ECP5's block RAMs and multipliers to sites, so that nextpnr places the logic around them.

    python sites.py ecp5-85f SEED netlist.json pinned.json

nextpnr's static placer gives these blocks their sites last, and one by one. A hundred of them then end up along a few
rows, far from their logic, and the router stalls. Here, random walks through the netlist find how closely each two
blocks are wired, and annealing arranges them on the right of the device. Only `BEL` attributes are added.

It needs only the standard library, so that a job's bundle and its package can run it without pkbench.
"""

import json
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

Cells = Mapping[str, dict[str, Any]]
Ties = Mapping[str, Mapping[str, int]]
"""For each block, how closely it is wired to each of the others and to ``_LOGIC``."""

_RAM, _MULTIPLIER = "EBR", "MULT18_"
_KINDS = {"DP16KD": _RAM, "PDPW16KD": _RAM, "MULT18X18D": _MULTIPLIER}
_IN_A_GROUP = {_RAM: {0: 0, 1: 2, 2: 4, 3: 6}, _MULTIPLIER: {0: 0, 1: 1, 4: 4, 5: 5}}
"""Sites come in groups of four. This is each one's number, and its column within the group."""
_SHARED_PINS = 4  # a group's multipliers have so many clocks between them, and as many enables and resets

_FILL = 7 / 8  # of the sites that are offered; the rest is room to move
_LOGIC = ""  # stands for the logic that is far from any block
_LOGIC_COLUMNS = 15  # which is taken to lie so far left of the first site

_DATA_CELLS = 10  # a net with more is a clock or a control, and says little about what belongs together
_WALK_STEPS = 60
_WALKS_WITH_THE_DATA, _WALKS_ANYWHERE = 10, 4  # from each pin
_LOST_WALK = 10  # the weight of one that meets no block
_WEAKEST_TIE = 10  # less is a fraction of one wire
_MOVES = 3000  # for each block
_COOLING = 0.003  # the last temperature, as a share of the first


class Site(NamedTuple):
    x: int
    y: int
    name: str

    @property
    def bel(self) -> str:
        return f"X{self.x}/Y{self.y}/{self.name}"


class Grid(NamedTuple):
    columns: Sequence[int]
    """Where the groups begin."""
    rows: Mapping[str, Sequence[int]]

    def sites(self, kind: str) -> list[Site]:
        return [
            Site(x + offset, y, f"{kind}{number}")
            for y in self.rows[kind]
            for x in self.columns
            for number, offset in _IN_A_GROUP[kind].items()
        ]

    def right_part(self, needs: Mapping[str, int]) -> "Grid":
        """Half of it, or as much more as so many blocks of each kind need."""
        groups = (count / _FILL / len(_IN_A_GROUP[kind]) / len(self.rows[kind]) for kind, count in needs.items())
        return self._replace(columns=self.columns[-math.ceil(max([len(self.columns) / 2, *groups])) :])


GRIDS = {
    "ecp5-25f": Grid((4, 13, 22, 33, 42, 51, 60), {_RAM: (25, 37), _MULTIPLIER: (13,)}),
    "ecp5-45f": Grid((4, 13, 22, 31, 42, 51, 60, 69, 78), {_RAM: (10, 34, 58), _MULTIPLIER: (22, 46)}),
    "ecp5-85f": Grid(
        (4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105, 114), {_RAM: (22, 46, 70, 82), _MULTIPLIER: (10, 34, 58)}
    ),
}


class Wiring:
    """The ways that a walk may take: it leaves a cell by a pin of one direction, and enters the next by another."""

    def __init__(self, cells: Cells, leaving: Collection[str], entering: Collection[str]) -> None:
        pins = dict.fromkeys(
            (name, cell["port_directions"][port], net)
            for name, cell in cells.items()
            for port, nets in cell["connections"].items()
            for net in nets
            if isinstance(net, int)
        )
        sizes = Counter(net for _, _, net in pins)
        self.exits: dict[str, list[int]] = defaultdict(list)
        self._entries: dict[int, list[str]] = defaultdict(list)
        for name, direction, net in pins:
            if 1 < sizes[net] <= _DATA_CELLS and direction in leaving:
                self.exits[name].append(net)
            if direction in entering:
                self._entries[net].append(name)

    def walk(self, cell: str, net: int, blocks: Collection[str], random: Random) -> str | None:
        """The first block that it meets, or ``_LOGIC`` if that takes too long, or None at a dead end."""
        for _ in range(_WALK_STEPS):
            if not (others := [each for each in self._entries[net] if each != cell]):
                return None
            cell = random.choice(others)
            if cell in blocks:
                return cell
            if not (onward := [each for each in self.exits[cell] if each != net]):
                return None
            net = random.choice(onward)
        return _LOGIC


def ties_of(cells: Cells, blocks: Collection[str], random: Random) -> Ties:
    """Walks with or against the data find a block's readers and sources. The others find blocks that share one."""
    ties = {block: Counter[str]() for block in blocks}
    inputs, outputs = {"input"}, {"output"}
    for wiring, walks, lost in (
        (Wiring(cells, outputs, inputs), _WALKS_WITH_THE_DATA, 0),
        (Wiring(cells, inputs, outputs), _WALKS_WITH_THE_DATA, 0),
        (Wiring(cells, inputs | outputs, inputs | outputs), _WALKS_ANYWHERE, _LOST_WALK),
    ):
        for block in blocks:
            for net in wiring.exits[block] * walks:
                end = wiring.walk(block, net, blocks, random)
                if end == _LOGIC:
                    ties[block][_LOGIC] += lost
                elif end and end != block:
                    ties[block][end] += 1
                    ties[end][block] += 1
    return {block: {end: tie for end, tie in ties[block].items() if tie >= _WEAKEST_TIE} for block in blocks}


def anneal(ties: Ties, choices: Mapping[str, Sequence[Site]], places: dict[str, Site], random: Random) -> None:
    """Moves and swaps blocks among their choices, to lower the sum of ties times squared distances."""

    def cost(block: str) -> int:
        x, y, _ = places[block]
        return sum(tie * (abs(places[end].x - x) + abs(places[end].y - y)) ** 2 for end, tie in ties[block].items())

    blocks, moves = list(choices), _MOVES * len(choices)
    holders: dict[Site, str | None] = {places[block]: block for block in blocks}
    hottest = sum(map(cost, blocks)) / len(blocks) / 6
    for move in range(moves):
        block = random.choice(blocks)
        old, new = places[block], random.choice(choices[block])
        moving = {block: new} | ({other: old} if (other := holders.get(new)) else {})
        before, undo = sum(map(cost, moving)), {each: places[each] for each in moving}
        places |= moving
        if sum(map(cost, moving)) - before < hottest * _COOLING ** (move / moves) * random.expovariate(1):
            holders |= {old: other, new: block}
        else:
            places |= undo


def _multipliers_go_anywhere(cells: Cells) -> bool:
    """Not if an ALU needs its two beside it, or if four of them may have more controls than a group has pins."""
    controls: dict[str, set[int | str]] = {"CLK": set(), "CE": set(), "RST": set()}
    for cell in cells.values():
        if cell["type"] == "ALU54B":
            return False
        for kind, nets in controls.items() if cell["type"] == "MULT18X18D" else ():
            nets.update(net for pin in range(_SHARED_PINS) for net in cell["connections"].get(f"{kind}{pin}", ()))
    return all(len(nets) <= _SHARED_PINS for nets in controls.values())


def choose_sites(cells: Cells, grid: Grid, seed: int) -> dict[str, Site]:
    """A kind of block is left to nextpnr if the design pins one of them itself, or has more than there are sites."""
    named = {kind: [name for name in cells if _KINDS.get(cells[name]["type"]) == kind] for kind in _IN_A_GROUP}
    if not _multipliers_go_anywhere(cells):
        del named[_MULTIPLIER]
    named = {
        kind: names
        for kind, names in named.items()
        if 0 < len(names) <= len(grid.sites(kind)) and not any("BEL" in cells[name]["attributes"] for name in names)
    }
    if not named:
        return {}
    grid, random = grid.right_part({kind: len(names) for kind, names in named.items()}), Random(seed)
    rows = [y for each in grid.rows.values() for y in each]
    places = {_LOGIC: Site(grid.columns[0] - _LOGIC_COLUMNS, (min(rows) + max(rows)) // 2, _LOGIC)}
    choices: dict[str, Sequence[Site]] = {}
    for kind, names in named.items():
        choices |= dict.fromkeys(names, grid.sites(kind))
        places |= zip(names, random.sample(grid.sites(kind), len(names)), strict=True)
    anneal(ties_of(cells, choices, random), choices, places, random)
    return {block: places[block] for block in choices}


def main(device: str, seed: str, source: str, target: str) -> None:
    netlist = json.loads(Path(source).read_bytes())
    cells = next(module for module in netlist["modules"].values() if "top" in module["attributes"])["cells"]
    sites = choose_sites(cells, GRIDS[device], int(seed))
    for block, site in sites.items():
        cells[block]["attributes"]["BEL"] = site.bel
    print(f"Block RAMs and multipliers pinned to sites: {len(sites)}")
    Path(target).write_text(json.dumps(netlist), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
