"""What goes where: on x, on y, in the colour, in overlaid lines and in panels."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import xarray as xr

from .._engine import InputError, suggestion
from .._results import STATE, config_of
from .._words import key_of
from .additions import additions_for
from .look import MOST_NAMED
from .page import MOST_PANELS
from .scales import is_narrow
from .selection import MEMBERS, count_of, is_run, start_axes, swept_axes, time_axis

Names = tuple[str, ...]


@dataclass(frozen=True)
class Chart:
    """Each name is that of an axis or a variable.

    An axis that is named nowhere, such as `member`, is pooled into a median or a mean by curves
    and maps. A chart of points shows each of its starts.
    """

    result: xr.Dataset
    x: str | None = None
    y: Names = ()
    color: str | None = None
    lines: str | None = None
    panels: Names = ()
    mark: Literal["map", "curves", "points", "histogram"] = "curves"
    takes_y_range: bool = True  # False for curves beneath the panel that the user's range is for.

    def is_axis(self, name: str | None) -> bool:
        return name in self.result.dims

    def is_variable(self, name: str | None) -> bool:
        return name is not None and not self.is_axis(name)

    def axes_of(self, *names: str | None) -> list[str]:
        """The axes on which any of these lies, in the file's order."""
        found = [str(axis) for name in names if name for axis in self.result[name].dims]
        return [axis for axis in dict.fromkeys([*start_axes(self.result), *found]) if axis in found]

    @property
    def noise(self) -> float:
        """The relative variation to take for rounding. In a deep zoom, tiny ones are real."""
        is_zoom = any(is_narrow(self.result[axis].values, 1e-6) for axis in swept_axes(self.result))
        return 4e-15 if is_zoom else 1e-9


def full_name(result: xr.Dataset, name: str, only_axes: bool = False) -> str:
    """The stored name for what the user typed, who may call an axis by its key, or `time`."""
    known = [str(each) for each in (result.dims if only_axes else result.variables)]
    forms = [name, *(each for each, key in config_of(result).keys_by_name().items() if key == name)]
    forms += [each for each in known if name == "time" and each.startswith("time_")]
    found = next((each for each in forms if each in known), None)
    if found is not None and (result[found].dims or found in result.data_vars):
        return found
    if any(each in result.coords for each in forms):
        raise InputError(f"the axis {name} has only one value here")
    if name in config_of(result).on_request():
        raise InputError(f"this run did not store {name}; add it to the variables of its measure")
    what = "axis" if only_axes else "variable or axis"
    raise InputError(f"there is no {what} {name!r}; {suggestion(name, known)}")


def _short_list(chart: Chart, axes: list[str]) -> str | None:
    """The shortest of the axes that the config lists, if a legend can tell its values apart."""
    listed, sizes = config_of(chart.result).listed_axes(), chart.result.sizes
    short = [a for a in axes if key_of(chart.result[a]) in listed and sizes[a] <= MOST_NAMED]
    return min(short, key=sizes.__getitem__, default=None)


def _with_x(chart: Chart) -> Chart:
    """Chooses the x of a variable, which may turn its chart into a map."""
    data = chart.result[chart.y[0]]
    taken = (chart.lines, chart.color)
    swept = [axis for axis in swept_axes(data) if axis not in taken]
    is_plain = len(chart.y) == 1 and taken == (None, None)
    if time_axis(data) and not (len(swept) > 1 and is_plain):
        return replace(chart, x=time_axis(data))
    if len(swept) > 1 and is_plain:
        short = None if "flag_meanings" in data.attrs else _short_list(chart, swept[-2:])
        panels = [axis for axis in start_axes(data) if axis not in (short, *MEMBERS)]
        if short is None or (time_axis(data) and count_of(data, panels) > MOST_PANELS):
            return replace(chart, x=swept[-1], y=(swept[-2],), color=chart.y[0])
        swept.remove(short)
        return replace(chart, x=time_axis(data) or swept[-1], lines=short)
    few = ["case", "start"] if data.sizes.get("start", 0) <= MOST_NAMED else ["case"]
    few = [axis for axis in few if axis in data.dims and axis not in taken]
    return replace(chart, x=next(iter(swept[-1:] + few), None))


def _as_map(chart: Chart) -> Chart:
    if not chart.is_variable(chart.color) or chart.lines:
        raise InputError(
            "two axes make a map, which needs a variable as its colour and has no lines"
        )
    data = chart.result[chart.color]
    sides = (chart.x, chart.y[0])
    result = chart.result
    if own := [str(axis) for axis in data.dims if axis not in (*start_axes(data), *sides)]:
        result = result.isel({axis: -1 if time_axis(data) else 0 for axis in own})
    rest = [axis for axis in start_axes(data) if axis not in (*sides, *MEMBERS)]
    return replace(chart, result=result, panels=tuple(rest), mark="map")


def _as_curves(chart: Chart) -> Chart:
    sizes = chart.result.sizes
    lines = chart.lines or chart.color
    free = set(start_axes(chart.result)) - {chart.x, lines}
    rest = [axis for axis in chart.axes_of(*chart.y) if axis in free]
    if lines is None and chart.x is not None:
        if chart.x.startswith("time"):
            lines = rest[-1] if rest else None
        elif "flag_meanings" not in chart.result[chart.y[0]].attrs:
            few = [axis for axis in rest if axis != "member" and sizes[axis] <= MOST_NAMED]
            lines = few[-1] if few else None
    panels = tuple(axis for axis in rest if axis not in (lines, *MEMBERS))
    is_spread = chart.x is None and len(chart.y) == 1 and bool(set(rest) & set(MEMBERS))
    return replace(chart, lines=lines, panels=panels, mark="histogram" if is_spread else "curves")


def _as_points(chart: Chart) -> Chart:
    """Orbits share a panel if only their states differ, and single dots if x tells them apart."""
    result = chart.result
    axes = chart.axes_of(chart.x, *chart.y, chart.color)
    has_orbits = bool(set(axes) - set(start_axes(result)))
    shared = (*MEMBERS, chart.x, *chart.y, chart.color, chart.lines)
    states = [
        *config_of(result).axes_of_states(),
        *(STATE if config_of(result).table_keys() else ()),
    ]

    def is_panel(axis: str) -> bool:
        if has_orbits:
            additions = additions_for(result[chart.y[0]])
            return key_of(result[axis]) not in states or additions.keeps_apart(result, axis)
        x = result[chart.x]
        low, high = (x.min(axis), x.max(axis)) if axis in x.dims else (x, x)
        keeps_x = np.allclose(high, low, atol=0, equal_nan=True)
        is_few = result.sizes[axis] <= MOST_PANELS
        return len(axes) > 1 and (axis == "case" or (is_few and keeps_x))

    free = set(start_axes(result)) - set(shared)
    panels = [axis for axis in axes if axis in free and is_panel(axis)]
    return replace(chart, panels=tuple(panels), mark="points")


def completed(chart: Chart) -> Chart:
    """Fills in what the user has left open. `y` must be given. Raises InputError."""
    first = chart.result[chart.y[0]]
    additions = additions_for(first)
    if chart.x is None and (sides := additions.sides(chart.result, chart.y[0])):
        chart = replace(chart, x=sides[0], y=(sides[1], *chart.y[1:]))
    if chart.x is None:
        chart = _with_x(chart)
    elif chart.is_axis(chart.x) and str(chart.x).startswith("time"):
        chart = replace(chart, x=time_axis(first) or chart.x)
    _check(chart)
    if chart.is_axis(chart.x) and chart.is_axis(chart.y[0]):
        return _as_map(chart)
    is_plain_sweep = chart.x in start_axes(chart.result) and chart.color is None
    has_own_axis = len(first.dims) > len(start_axes(first))
    color = additions.color_for(chart.y[0])
    if color and is_plain_sweep and has_own_axis and is_run(chart.result):
        chart = replace(chart, color=color, lines=None)
    if chart.x is None and chart.is_variable(chart.color):
        raise InputError("a variable as the colour needs an x")
    is_scattered = chart.x and is_run(chart.result) and additions.is_scattered(chart.y[0])
    if is_scattered or chart.is_variable(chart.color) or chart.is_variable(chart.x):
        return _as_points(chart)
    return _as_curves(chart)


def _check(chart: Chart) -> None:
    result = chart.result
    color_axis = chart.color if chart.is_axis(chart.color) and chart.color != chart.lines else None
    places = [name for name in (chart.x, *chart.y, chart.lines, color_axis) if name]
    for name in places:
        if places.count(name) > 1:
            raise InputError(f"{name} is in two places of the figure; choose another x, y or lines")
    if chart.lines and color_axis:
        raise InputError(
            "lines are told apart by their colours, so the colour cannot be another axis"
        )
    on_y = [result[name] for name in chart.y]
    kinds = {(each.attrs.get("units"), each.dims, each.attrs.get("flag_meanings")) for each in on_y}
    if len(on_y) > 1 and (len(kinds) > 1 or chart.is_axis(chart.y[0])):
        raise InputError(
            "variables on one y must have the same units and axes; "
            "variable draws each in its own panel"
        )
    variables = [str(name) for name in (chart.x, *chart.y, chart.color) if chart.is_variable(name)]
    axes = chart.axes_of(*variables)
    for name in places:
        if chart.is_axis(name) and variables and name not in axes:
            raise InputError(f"{' and '.join(variables)} does not lie on the axis {name}")
    own = [axis for axis in axes if axis not in start_axes(result)]
    if own and not any(set(own) <= set(result[name].dims) for name in variables):
        raise InputError(f"{' and '.join(variables)} lie on different axes: {' and '.join(own)}")
