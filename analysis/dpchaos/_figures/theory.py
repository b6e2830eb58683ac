"""Where a theory says that the motion changes, as lines over a sweep."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from .._results import Array, case_of, config_of
from .._words import key_of
from .look import line_width
from .page import Keys, line_key
from .scales import Panel, Scale
from .selection import MEMBERS

# Takes a case and a column of values for each key. Each row's result changes sign at the boundary.
Margins = Callable[[int, Mapping[str, Sequence[float]]], list[float]]


def _along(side: Scale, count: int) -> Array:
    first, last = side.data.values[[0, -1]]
    return np.asarray((np.geomspace if side.log else np.linspace)(first, last, count))


def _margins_at(panel: Panel, margins: Margins, grid: dict[object, Array]) -> Array:
    shape = next(iter(grid.values())).shape
    starts = {
        key_of(axis): np.broadcast_to(grid.get(name, axis.values), shape).ravel().tolist()
        for name, axis in panel.result.coords.items()
        if name != "case" and (name in grid or not axis.dims)
    }
    return np.ma.masked_invalid(np.reshape(margins(case_of(panel.result), starts), shape))


def draw_boundary(panel: Panel, margins: Margins, words: str, color: str = "#3ddc84") -> Keys:
    """A contour on a map, or upright lines on a curve, if each point stands for one known start."""
    result, config = panel.result, config_of(panel.result)
    sides = [side for side in (panel.x, panel.y) if side.data.name in result.dims]
    known = {
        key_of(axis)
        for name, axis in result.coords.items()
        if not axis.dims or any(name == side.data.name for side in sides)
    }
    varied = {*config.axes(), *(["case"] if config.cases() else [])}
    if set(MEMBERS) & set(config.start_axes()) or varied - known:
        return {}
    if not sides or any(side.names for side in sides):
        return {}
    points = [_along(side, 300 if len(sides) > 1 else 5000) for side in sides]
    grid = dict(zip((side.data.name for side in sides), np.meshgrid(*points), strict=True))
    margin = _margins_at(panel, margins, grid)
    if not ((margin < 0).any() and (margin > 0).any()):
        return {}
    if len(sides) > 1:
        x, y = panel.x(points[0]), panel.y(points[1])
        panel.axes.contour(x, y, margin, [0], colors=color, linewidths=line_width(0.8))
    else:
        for x in panel.x(points[0][1:][np.ma.filled(np.diff(margin > 0), False)]):
            panel.axes.axvline(x, color=color, lw=line_width(0.8))
    return {words: line_key(color)}


def draw_edge_of_shell(panel: Panel) -> Keys:
    """Where the starts of a section end."""
    config = config_of(panel.result)
    if not config.section():
        return {}
    return draw_boundary(panel, config.section_margins, "edge of the shell", "#5b6570")


def draw_upright_bounds(panel: Panel) -> Keys:
    """Where shaking begins and ceases to hold the pendulum upright, for starts near there."""
    if not config_of(panel.result).is_shaken():
        return {}
    return draw_boundary(panel, config_of(panel.result).upright_margins, "Mathieu's bounds")
