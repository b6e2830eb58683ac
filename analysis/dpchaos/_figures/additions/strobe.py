"""Stroboscopic sections, and the same points over a sweep."""

import xarray as xr

from ..._results import config_of, has_friction
from ..._words import key_of
from ..look import MOST_NAMED, Look
from ..selection import swept_axes
from .base import Additions


def changing_axes(result: xr.Dataset) -> list[str]:
    """The swept axes that change the pendulum or its drive, and not only its state."""
    states = config_of(result).axes_of_states()
    return [axis for axis in swept_axes(result) if key_of(result[axis]) not in states]


class Strobe(Additions):
    noise = 1e-4

    def is_scattered(self, name: str) -> bool:
        return True

    def do_orbits_merge(self, result: xr.Dataset) -> bool:
        return has_friction(config_of(result).numbers(0, {}))

    def sides(self, result: xr.Dataset, name: str) -> tuple[str, str] | None:
        if "cycle" not in result[name].dims:
            return None
        longest = max(changing_axes(result), key=result.sizes.__getitem__, default=None)
        if longest and result.sizes[longest] > MOST_NAMED:
            return longest, name
        return f"strobe_theta{name[-1]}", f"strobe_omega{name[-1]}"

    def about_points(self, result: xr.Dataset, look: Look) -> str:
        transient = float(config_of(result).measures()["strobe"]["transient"])
        since = f"from {transient:g} s on" if transient else "with the transient left in"
        return f"once in each period of the drive, {since}"
