"""Chaotic and regular members apart, and the final exponent on the history of its estimate."""

import numpy as np
import xarray as xr
from matplotlib.artist import Artist

from ..._results import config_of
from ..page import Keys
from ..scales import Panel
from .base import Additions

# The least λ × duration of a chaotic orbit. For a regular one it grows only as log(duration).
_CHAOTIC_GROWTH = 18


class Lyapunov(Additions):
    def populations(self, result: xr.Dataset) -> dict[str, xr.DataArray]:
        if "verdict" in result:
            codes = result.verdict.flag_meanings.split()
            return {
                f"{each} members": result.verdict == codes.index(each)
                for each in ("chaotic", "regular", "undecided")
            }
        options = config_of(result).measures()["lyapunov"]
        least = _CHAOTIC_GROWTH / (options["duration"] - float(options["transient"]))
        return {
            f"chaotic members (λ > {least:.2g}/s)": result.lyapunov > least,
            "regular or undecided members": result.lyapunov <= least,
        }

    def on_line(self, start: Panel, name: str, color: str) -> tuple[Artist | None, str]:
        return None, exponent_text(start.result)

    def on_histories(self, panel: Panel) -> Keys:
        drawn = panel.result[panel.y.data.name].values
        if not np.isfinite(drawn).any():
            return {}
        if not panel.x.limits:
            panel.axes.set_xscale("log", nonpositive="mask")
        # Only a log axis shows how the estimate for a regular orbit keeps falling.
        if 0 < panel.result.lyapunov.min() < 0.03 * np.nanmax(drawn) and not panel.y.limits:
            panel.axes.set_yscale("log", nonpositive="mask")
        return {}


def exponent_text(start: xr.Dataset) -> str:
    return f"λ = {start.lyapunov.item():.3g} ± {start.lyapunov_stderr.item():.2g} 1/s"
