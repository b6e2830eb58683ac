"""The fitted rate and the threshold, on the history of the separation."""

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ..._engine import divergence_fit_range
from ..._numerics.members import median_of
from ..._results import Array, config_of
from ..selection import time_axis
from ..style import PALETTE, Entries
from .base import Additions


def _fitted_line(
    axes: Axes, time: Array, separation: Array, rate: float, color: str
) -> Artist | None:
    """The stored rate, through the middle of the samples that it was fitted to."""
    floor, ceiling = divergence_fit_range
    used = (np.maximum.accumulate(separation) < ceiling) & (separation > floor)
    if used.sum() < 2 or not np.isfinite(rate):
        return None
    ends = time[used][[0, -1]]
    height = np.mean(np.log(separation[used]) - rate * time[used])
    return axes.plot(ends, np.exp(height + rate * ends), "--", color=color, lw=1.3)[0]


class Divergence(Additions):
    def on_line(
        self, axes: Axes, start: xr.Dataset, name: str, color: str
    ) -> tuple[Artist | None, str]:
        rate = start.divergence_rate.item()
        fit = _fitted_line(
            axes, start[name][time_axis(start[name])].values, start[name].values, rate, color
        )
        return fit, f"fitted rate {rate:.3g} 1/s" if fit else ""

    def on_median(self, axes: Axes, result: xr.Dataset, name: str, median: Array) -> Entries:
        rate = float(median_of(result.divergence_rate.values))
        fit = _fitted_line(axes, result[time_axis(result[name])].values, median, rate, PALETTE[4])
        return [(fit, f"median fitted rate {rate:.3g} 1/s")] if fit else []

    def on_histories(self, axes: Axes, result: xr.Dataset, name: str, drawn: Array) -> Entries:
        threshold = float(config_of(result).measures()["divergence"]["threshold"])
        return [(axes.axhline(threshold, color="0.4", ls=":"), "threshold")]
