"""The line on a map where the energy just allows a flip."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..._results import case_of, config_of
from ..selection import (
    MEMBERS,
)
from ..style import Entries, is_list, is_log, offset_of
from .base import Additions

_BOUNDARY = "#3ddc84"


def _draw_boundary(axes: Axes, result: xr.Dataset, x: xr.DataArray, y: xr.DataArray) -> bool:
    """Returns whether it is in view."""
    known = {str(name).removeprefix("start_") for name in result.coords}
    varied = {*config_of(result).axes(), *["case"] * bool(config_of(result).cases())}
    if set(MEMBERS) & known or varied - known or is_list(x) or is_list(y):
        return False
    lines = [
        (np.geomspace if is_log(axis) else np.linspace)(axis.values[0], axis.values[-1], 300)
        for axis in (x, y)
    ]
    grid = dict(zip((x.name, y.name), np.meshgrid(*lines), strict=True))
    starts = {
        str(name).removeprefix("start_"): np.broadcast_to(grid.get(name, axis.values), (300, 300))
        .ravel()
        .tolist()
        for name, axis in result.coords.items()
        if name != "case"
    }
    margin = np.reshape(config_of(result).flip_margins(case_of(result), starts), (300, 300))
    if not margin.min() < 0 < margin.max():
        return False
    shifts = [offset_of(axis)[0] for axis in (x, y)]
    axes.contour(
        lines[0] - shifts[0], lines[1] - shifts[1], margin, [0], colors=_BOUNDARY, linewidths=1
    )
    return True


class Flip(Additions):
    def on_map(self, axes: Axes, result: xr.Dataset, x: xr.DataArray, y: xr.DataArray) -> Entries:
        drawn = _draw_boundary(axes, result, x, y)
        return [(Line2D([], [], color=_BOUNDARY), "energy boundary")] if drawn else []
