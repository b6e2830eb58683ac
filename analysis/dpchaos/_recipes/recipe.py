"""What every kind of figure provides."""

from collections.abc import Callable
from typing import NamedTuple

import xarray as xr

from .._figures.options import FigureOptions
from .._figures.page import Page


def always(result: xr.Dataset, options: FigureOptions) -> bool:
    return True


def unless_placed(result: xr.Dataset, options: FigureOptions) -> bool:
    """Unless the user has said what goes where."""
    placed = options.variable, options.x, options.y, options.color, options.lines
    return not any(placed) and options.ax is None


class Recipe(NamedTuple):
    kind: str  # Its name for --kind.
    needs: str  # Completes the refusal "the kind ... needs".
    # Returns words for the figure, which complete the refusal "... has no meaning for".
    draw: Callable[[Page], str]
    # Whether it can draw a result that comes from one of its sources.
    fits: Callable[[xr.Dataset], bool] = lambda result: True
    # Whether to draw it, if it fits and the user has chosen no kind.
    is_default: Callable[[xr.Dataset, FigureOptions], bool] = unless_placed
    sources: tuple[str, ...] = ("run",)  # As `source_of` names them.


def of_study(kind: str, needs: str, draw: Callable[[Page], str]) -> Recipe:
    """The one figure for the results whose source is `kind`."""
    return Recipe(kind, needs, draw, is_default=always, sources=(kind,))


def source_of(result: xr.Dataset) -> str:
    """What made the result: "run", or a study such as "fit" or "compare"."""
    if "power" in result:
        return "spectrum"
    return "uncertainty" if "uncertain_fraction" in result else str(result.attrs.get("kind", "run"))
