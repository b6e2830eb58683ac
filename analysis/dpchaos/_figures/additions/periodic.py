"""The periodic orbits that were found, on a section of the same run."""

import numpy as np
import xarray as xr

from ..._results import STATE, config_of
from ..look import grown, ink
from ..page import Keys, Page
from ..reruns import one_round
from ..scales import Panel
from ..selection import point_at, start_axes
from .base import Additions

_MOST_ORBITS = 12  # In a panel.


def mark_orbit(panel: Panel, crossings: xr.Dataset, stability: float) -> Keys:
    """Marks where it crosses the section. `stability` is NaN for an orbit at a bifurcation."""
    is_stable = not abs(stability) > 1 + 1e-8
    kind = "periodic" if np.isnan(stability) else "stable" if is_stable else "unstable"
    x, y = (crossings[side.data.name].values for side in (panel.x, panel.y))
    style = {
        "ms": grown(5 if is_stable else 6),
        "mfc": ink(),
        "mec": ink(0),
        "mew": grown(0.7),
        "zorder": 3,
    }
    return {f"{kind} orbit": panel.plot(x, y, "o" if is_stable else "X", **style)}


class Periodic(Additions):
    def over_points(self, panel: Panel, page: Page) -> Keys:
        result = panel.result
        if "crossing" not in panel.x.data.dims or "crossing" not in panel.y.data.dims:
            return {}
        axes = start_axes(result)
        periods = result.period.transpose(*axes).values
        section = config_of(result).measures()["poincare"]
        options = {name: section[name] for name in ("arm", "direction")}
        options["at"] = float(section["at"])
        keys: Keys = {}
        drawn: list[float] = []
        for flat in np.argsort(periods, None)[: np.isfinite(periods).sum()]:
            start = point_at(result, axes, flat)
            period = start.period.item()
            twins = sum(abs(other / period - 1) < 1e-7 for other in drawn)
            if not twins and len({f"{other:.6g}" for other in drawn}) == _MOST_ORBITS:
                page.say(f"the periodic orbits of the {_MOST_ORBITS} shortest periods are marked")
                break
            if twins == 16:  # These all but surely include the mirrored and the reversed orbit.
                continue
            state = [start[f"periodic_{name}"].item() for name in STATE]
            crossings = one_round(start, state, period, {"poincare": options})
            drawn.append(period)
            keys |= mark_orbit(panel, crossings, start.stability.item())
        return keys
