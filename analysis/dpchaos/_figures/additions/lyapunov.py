"""The final exponent, on the history of its estimate."""

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ..._results import Array
from ..style import (
    Entries,
    log_scale,
)
from .base import Additions


class Lyapunov(Additions):
    def on_line(
        self, axes: Axes, start: xr.Dataset, name: str, color: str
    ) -> tuple[Artist | None, str]:
        return None, exponent_text(start)

    def on_histories(self, axes: Axes, result: xr.Dataset, name: str, drawn: Array) -> Entries:
        if np.isfinite(drawn).any():
            axes.set_xscale("log")
            # Only a log axis shows how the estimate for a regular orbit keeps falling.
            if 0 < result.lyapunov.min() < 0.03 * np.nanmax(drawn):
                log_scale(axes, drawn)
        return []


def exponent_text(start: xr.Dataset) -> str:
    return f"λ = {start.lyapunov.item():.3g} ± {start.lyapunov_stderr.item():.2g} 1/s"
