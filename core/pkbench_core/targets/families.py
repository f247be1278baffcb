"""Every family, by its name, and the figures that each gives."""

from pydantic import Field

from pkbench_core.errors import BadRequestError, choose
from pkbench_core.records.figures import FIGURES, Figure
from pkbench_core.targets.devices import Device
from pkbench_core.targets.ecp5 import Ecp5
from pkbench_core.targets.family import Family
from pkbench_core.targets.ice40 import Ice40
from pkbench_core.targets.nextpnr import Nextpnr
from pkbench_core.targets.nexus import Nexus
from pkbench_core.targets.xc7 import Xc7

FAMILIES: dict[str, Family] = {family.name: family for family in (Ecp5(), Ice40(), Nexus(), Xc7())}


class ListedFigure(Figure):
    families: list[str] = Field(description="Of the FPGAs that give it.")


def listed_figures() -> list[ListedFigure]:
    return [
        ListedFigure(**dict(figure), families=[name for name, family in FAMILIES.items() if family.gives(figure)])
        for figure in FIGURES.values()
    ]


def family_of(device: Device) -> Family:
    return choose("device.family", device.family, FAMILIES)


def router_of(device: Device) -> Nextpnr:
    if (router := family_of(device).router) is None:
        raise BadRequestError("until", f"{device.name} has no router; a job on it must end at synthesize")
    return router
