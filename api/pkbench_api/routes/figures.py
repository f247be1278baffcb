"""The table of figures."""

from fastapi import APIRouter

from pkbench_core.targets.families import ListedFigure, listed_figures

router = APIRouter(tags=["catalogue"])


@router.get("/figures")
def list_figures() -> list[ListedFigure]:
    """Every figure that a job's `figures` and a row of results can have, in the order in which tables show them."""
    return listed_figures()
