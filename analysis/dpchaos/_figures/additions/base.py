"""The hooks through which a measure adds to a chart."""

import xarray as xr
from matplotlib.artist import Artist

from ..._results import Array
from ..look import Look
from ..page import Keys, Page
from ..scales import Panel


class Additions:
    """A measure overrides what it needs. Each method that draws returns its part of the legend."""

    noise = 0.0  # Points that differ by a smaller share than this are shown as one point.

    def with_derived(self, result: xr.Dataset) -> xr.Dataset:
        """Adds variables that depend on all starts together, such as basins."""
        return result

    def is_scattered(self, name: str) -> bool:
        """Whether to draw the variable as dots, because its values jump from start to start."""
        return False

    def do_orbits_merge(self, result: xr.Dataset) -> bool:
        """Whether all orbits settle on one attractor, and so are best drawn in one colour."""
        return False

    def sides(self, result: xr.Dataset, name: str) -> tuple[str, str] | None:
        """The x and the y, if the variable is best drawn against another."""
        return None

    def keeps_apart(self, result: xr.Dataset, axis: str) -> bool:
        """Whether orbits that differ only in their states still need a panel each."""
        return False

    def color_for(self, name: str) -> str | None:
        """The variable that colours its points, if they are best not joined along a sweep."""
        return None

    def least_span(self, result: xr.Dataset, name: str) -> float:
        """The smallest range to show of the variable, in a chart of points."""
        return 0

    def short_name(self, data: xr.DataArray) -> str:
        """A label in place of the variable's long name, in a chart of points."""
        return ""

    def about_points(self, result: xr.Dataset, look: Look) -> str:
        """A note for the caption of a chart of points."""
        return ""

    def populations(self, result: xr.Dataset) -> dict[str, xr.DataArray]:
        """The kinds of members that must not be averaged together, with the main one first."""
        return {}

    def on_map(self, panel: Panel) -> Keys:
        return {}

    def on_line(self, start: Panel, name: str, color: str) -> tuple[Artist | None, str]:
        """Draws beside one start's history. Returns any artist, and words for the legend."""
        return None, ""

    def on_median(self, panel: Panel, name: str, median: Array) -> tuple[Artist | None, str]:
        """The same for the median of many starts' histories."""
        return None, ""

    def on_histories(self, panel: Panel) -> Keys:
        """Draws on a panel of histories, after all its lines."""
        return {}

    def over_points(self, panel: Panel, page: Page) -> Keys:
        """Draws on any panel of points, even one that shows another measure of the run."""
        return {}
