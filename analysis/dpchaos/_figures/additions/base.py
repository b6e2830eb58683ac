from collections.abc import Callable

import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from ..._results import Array
from ..style import Entries, Look, Panels

Drawer = Callable[[SubFigure, Panels, str, Look], None]


class Additions:
    """A measure overrides what it needs. Each method that draws returns its part of the legend."""

    def own_figure(self, result: xr.Dataset, name: str) -> tuple[Drawer, list[str]] | None:
        """What draws the variable in place of the general figures, and the axes of its panels."""
        return None

    def on_map(self, axes: Axes, result: xr.Dataset, x: xr.DataArray, y: xr.DataArray) -> Entries:
        return []

    def on_line(
        self, axes: Axes, start: xr.Dataset, name: str, color: str
    ) -> tuple[Artist | None, str]:
        """For one start's history: what was drawn beside it, and words about it."""
        return None, ""

    def on_median(self, axes: Axes, result: xr.Dataset, name: str, median: Array) -> Entries:
        """For the median of many starts' histories."""
        return []

    def on_histories(self, axes: Axes, result: xr.Dataset, name: str, drawn: Array) -> Entries:
        """For a panel whose histories have been drawn."""
        return []
