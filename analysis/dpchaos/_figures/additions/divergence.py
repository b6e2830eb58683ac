"""The fitted rate and the threshold, on the history of the separation."""

import numpy as np
from matplotlib.artist import Artist

from ..._engine import divergence_fit_range
from ..._numerics.members import median_of
from ..._results import Array, config_of
from ..look import ink, nth_color
from ..page import Keys
from ..scales import Panel
from .base import Additions


def _fitted_line(panel: Panel, separation: Array, rate: float, color: str) -> Artist | None:
    """A line of the stored slope, through the mean of the samples that it was fitted to."""
    time = panel.x.data.values
    floor, ceiling = divergence_fit_range
    used = (np.maximum.accumulate(separation) < ceiling) & (separation > floor)
    if used.sum() < 2 or not np.isfinite(rate) or not panel.y.log:
        return None
    ends = time[used][[0, -1]]
    height = np.mean(np.log(separation[used]) - rate * time[used])
    return panel.plot(ends, np.exp(height + rate * ends), "--", color=color)


class Divergence(Additions):
    def on_line(self, start: Panel, name: str, color: str) -> tuple[Artist | None, str]:
        rate = start.result.divergence_rate.item()
        fit = _fitted_line(start, start.result[name].values, rate, color)
        return fit, f"fitted rate {rate:.3g} 1/s" if fit else ""

    def on_median(self, panel: Panel, name: str, median: Array) -> tuple[Artist | None, str]:
        rate = float(median_of(panel.result.divergence_rate.values))
        return _fitted_line(panel, median, rate, nth_color(4)), f"median fitted rate {rate:.3g} 1/s"

    def on_histories(self, panel: Panel) -> Keys:
        threshold = float(config_of(panel.result).measures()["divergence"]["threshold"])
        return {"threshold": panel.axes.axhline(float(panel.y(threshold)), color=ink(0.6), ls=":")}
