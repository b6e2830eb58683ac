"""The line on a map where the energy just allows a flip."""

import numpy as np
from matplotlib.lines import Line2D

from ..._results import case_of, config_of
from ..look import line_width
from ..page import Keys
from ..scales import Panel
from ..selection import MEMBERS
from .base import Additions

_BOUNDARY = "#3ddc84"


def _draw_boundary(panel: Panel) -> bool:
    """Returns whether it is in view."""
    result, config = panel.result, config_of(panel.result)
    known = {str(name).removeprefix("start_") for name in result.coords}
    varied = {*config.axes(), *["case"] * bool(config.cases())}
    if set(MEMBERS) & set(config.start_axes()) or varied - known or panel.x.names or panel.y.names:
        return False
    x, y = (
        (np.geomspace if side.log else np.linspace)(side.data.values[0], side.data.values[-1], 300)
        for side in (panel.x, panel.y)
    )
    grid = dict(zip((panel.x.data.name, panel.y.data.name), np.meshgrid(x, y), strict=True))
    starts = {
        str(name).removeprefix("start_"): np.broadcast_to(grid.get(name, axis.values), (300, 300))
        .ravel()
        .tolist()
        for name, axis in result.coords.items()
        if name != "case"
    }
    margin = np.reshape(config.flip_margins(case_of(result), starts), (300, 300))
    if not margin.min() < 0 < margin.max():
        return False
    panel.axes.contour(
        panel.x(x), panel.y(y), margin, [0], colors=_BOUNDARY, linewidths=line_width(0.8)
    )
    return True


class Flip(Additions):
    def on_map(self, panel: Panel) -> Keys:
        return {"energy boundary": Line2D([], [], color=_BOUNDARY)} if _draw_boundary(panel) else {}
