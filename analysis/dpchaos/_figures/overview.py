"""The figure for any result: each main variable, with panels for its further axes."""

import warnings
from typing import NamedTuple

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from .._engine import InputError
from .._results import config_of, has_trait
from .._words import position
from .additions import additions_for
from .additions.base import Drawer
from .curves import draw_curves
from .histories import draw_histories
from .maps import draw_maps
from .selection import MEMBERS, parts, start_axes, swept_axes, time_axis
from .style import (
    Look,
    new_figure,
    set_title,
)

_MOST_PANELS = 12


class Drawing(NamedTuple):
    name: str
    draw: Drawer
    result: xr.Dataset
    panel_axes: list[str]


def _main_variables(result: xr.Dataset) -> list[str]:
    swept = len(swept_axes(result))
    several = bool(start_axes(result))
    stand_ins = {each.attrs.get("stands_for"): each for each in result.data_vars.values()}

    def shown_for(name: str) -> list[str]:
        """A history replaces its last value, and a statistic its members, if there is room."""
        other = stand_ins.get(name)
        if other is None:
            return [name]
        if has_trait(other.attrs, "pooled"):
            return [str(other.name) if other.dims and set(MEMBERS) & set(result.dims) else name]
        return [name] * (swept > 0) + [str(other.name)] * (swept < 2)

    names = [
        each
        for name in dict.fromkeys([*config_of(result).declarations(), *map(str, result)])
        if name in result and has_trait(result[name].attrs, "main")
        for each in shown_for(name)
    ]
    names = names or [str(next(iter(result)))]
    # One start's single numbers are better read in the summary.
    return [name for name in names if several or result[name].dims] or names


def _drawing(result: xr.Dataset, name: str) -> Drawing:
    if name not in result.data_vars:
        raise InputError(
            f"there is no variable {name!r}; choose from {', '.join(map(str, result))}"
        )
    data = result[name]
    axes, swept = start_axes(data), swept_axes(data)
    fixed = [axis for axis in axes if axis not in MEMBERS]
    if own_figure := additions_for(data).own_figure(result, name):
        return Drawing(name, own_figure[0], result, own_figure[1])
    if len(swept) > 1:
        own = {str(axis): -1 if time_axis(data) else 0 for axis in data.dims if axis not in axes}
        if own:
            where = position(result.isel(own), list(own))
            result = result.isel(own, drop=True)
            result[name] = result[name].assign_attrs(
                long_name=f"{data.attrs['long_name']} at {where}"
            )
        return Drawing(name, draw_maps, result, [axis for axis in fixed if axis not in swept[-2:]])
    if time_axis(data):
        return Drawing(name, draw_histories, result, axes[:-1])
    return Drawing(name, draw_curves, result, fixed[:-1])


def draw(result: xr.Dataset, names: list[str] | None, look: Look) -> Figure:
    drawings = [_drawing(result, name) for name in names or _main_variables(result)]
    cuts = [list(parts(each.result, each.panel_axes, _MOST_PANELS)) for each in drawings]
    most = max(map(len, cuts))
    columns = 2 if most in (2, 4) else min(most, 3)
    rows = [-(-len(each) // columns) for each in cuts]
    if most == 1:
        across = min(len(drawings), 2)
        down = -(-len(drawings) // across)
        height = (
            5.9 if any(each.draw not in (draw_curves, draw_histories) for each in drawings) else 4.4
        )
        shrink = 1 if len(drawings) == 1 else 0.85
        figure = new_figure(result, 6.5 * across * shrink, height * down * shrink)
        places = figure.subfigures(down, across, squeeze=False)
    else:
        figure = new_figure(result, 3.6 * columns + 0.8, 3.3 * sum(rows) + 0.7 * len(rows))
        places = figure.subfigures(len(rows), height_ratios=rows, squeeze=False)

    for place, drawing, results, down in zip(places.flat, drawings, cuts, rows, strict=False):
        across = min(columns, len(results))
        panels = [(place.add_subplot(down, across, i + 1), each) for i, each in enumerate(results)]
        for axes, each in panels:
            set_title(axes, position(each, drawing.panel_axes))
        drawing.draw(place, panels, drawing.name, look)
        if (count := np.prod([result.sizes[axis] for axis in drawing.panel_axes])) > len(panels):
            warnings.warn(
                f"{len(panels)} of {count} panels are shown; slice the result to choose",
                stacklevel=3,
            )
    return figure
