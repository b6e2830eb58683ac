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
_ZERO_SO_FAR = 1  # A code of lyapunov_outcome.


class Lyapunov(Additions):
    def populations(self, result: xr.Dataset) -> dict[str, xr.DataArray]:
        if "verdict" in result:
            codes = result.verdict.flag_meanings.split()
            chaotic, regular, undecided = (
                result.verdict == codes.index(each) for each in ("chaotic", "regular", "undecided")
            )
            # Chaos that showed only after the exponent's run had ended says nothing of its size.
            is_late = chaotic & (result.get("lyapunov_outcome", 0) == _ZERO_SO_FAR)
            return {
                "chaotic members": chaotic & ~is_late,
                "regular members": regular,
                "undecided members": undecided | is_late,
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
    """The interval of its limit, rounded outward. Results of release 2 have none."""
    if "lyapunov_low" not in start:
        return f"λ so far: {start.lyapunov.item():.2g} 1/s"
    low, high = start.lyapunov_low.item(), start.lyapunov_high.item()
    if np.isnan(low):
        return "λ is not known yet"
    if high - low < 1e-5 * max(abs(high), 1):
        return f"λ tends to {round((low + high) / 2, 6) + 0:.4g} 1/s"
    decimals = max(-int(np.floor(np.log10((high - low) / 6))), 0)
    unit = 10.0**-decimals
    ends = np.floor(low / unit) * unit, np.ceil(high / unit) * unit
    return "λ from {} to {} 1/s".format(*(f"{each:.{decimals}f}" if each else "0" for each in ends))
