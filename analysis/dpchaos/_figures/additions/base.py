import xarray as xr
from matplotlib.artist import Artist

from ..._results import Array
from ..look import Look
from ..page import Keys, Page
from ..scales import Panel


class Additions:
    """A measure overrides what it needs. Each method that draws returns its part of the legend."""

    noise = 0.0  # The relative scatter within which its points count as one.

    def with_derived(self, result: xr.Dataset) -> xr.Dataset:
        """With variables that only a whole map can have."""
        return result

    def is_scattered(self, name: str) -> bool:
        """Whether a line between its values would show what does not exist."""
        return False

    def do_orbits_merge(self, result: xr.Dataset) -> bool:
        """Whether the points of all orbits draw one thin shape, so that colours would blur it."""
        return False

    def sides(self, result: xr.Dataset, name: str) -> tuple[str, str] | None:
        """The x and the y, if the variable is best drawn against another."""
        return None

    def color_for(self, name: str) -> str | None:
        """The variable that colours its points, if they are best not joined along a sweep."""
        return None

    def least_span(self, result: xr.Dataset, name: str) -> float:
        """The narrowest view of a side of such a figure."""
        return 0

    def short_name(self, data: xr.DataArray) -> str:
        """For a side of such a figure."""
        return ""

    def about_points(self, result: xr.Dataset, look: Look) -> str:
        """For the caption of such a figure."""
        return ""

    def populations(self, result: xr.Dataset) -> dict[str, xr.DataArray]:
        """The kinds of members that must not be averaged together, with the main one first."""
        return {}

    def on_map(self, panel: Panel) -> Keys:
        return {}

    def on_line(self, start: Panel, name: str, color: str) -> tuple[Artist | None, str]:
        """For one start's history: what was drawn beside it, and words about it."""
        return None, ""

    def on_median(self, panel: Panel, name: str, median: Array) -> tuple[Artist | None, str]:
        """The same for the median of many starts' histories."""
        return None, ""

    def on_histories(self, panel: Panel, look: Look) -> Keys:
        """For a panel whose histories have been drawn."""
        return {}

    def over_points(self, panel: Panel, page: Page) -> Keys:
        """For a panel of any measure of the run, whose points have been drawn."""
        return {}
