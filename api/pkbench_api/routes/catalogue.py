"""What can be measured, and on what."""

from fastapi import APIRouter

from pkbench_api.dependencies import TheInstance
from pkbench_core.designs.manifest import Manifest
from pkbench_core.errors import Problem
from pkbench_core.targets.devices import DEVICES, Device
from pkbench_core.targets.strategies import STRATEGIES, Strategy

router = APIRouter(tags=["catalogue"])


@router.get("/schemes")
def list_schemes(instance: TheInstance) -> list[Manifest]:
    """Every scheme's manifest: operations, sets, architectures, parameters, security and published figures."""
    return [scheme.manifest for scheme in instance.catalogue.all()]


@router.get("/schemes/problems")
def list_scheme_problems(instance: TheInstance) -> list[Problem]:
    """The design folders that are left out of the list, each with its fault."""
    return instance.catalogue.problems()


@router.get("/devices")
def list_devices() -> list[Device]:
    """The first is the default."""
    return list(DEVICES.values())


@router.get("/strategies")
def list_strategies() -> list[Strategy]:
    """The named choices of the tools' options. The first is the default."""
    return list(STRATEGIES.values())
