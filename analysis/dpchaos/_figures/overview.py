"""The figure for any result: a chart of what the user asks for, or of each main variable."""

from dataclasses import replace

import numpy as np
import xarray as xr

from .._engine import InputError
from .._results import config_of, has_trait
from . import curves, histograms, maps, points, torus
from .additions import additions_for
from .chart import Chart, completed, full_name
from .page import MOST_PANELS, Page, set_title
from .scales import range_of
from .selection import MEMBERS, along_its_line, parts, start_axes, swept_axes, varied_keys

_MARKS = {"map": maps, "curves": curves, "points": points, "histogram": histograms}


def main_variables(result: xr.Dataset) -> list[str]:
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
        if name in result.data_vars and has_trait(result[name].attrs, "main")
        for each in shown_for(name)
    ]
    names = names or [str(next(iter(result)))]
    # One start's single numbers are better read in the summary.
    return [name for name in names if several or result[name].dims] or names


def _subjects(asked: Chart) -> list[tuple[str, ...]]:
    """The main variables that suit what was asked. One start's kindred histories go together."""
    result = asked.result
    axes = {name for name in (asked.x, *asked.y, asked.color, asked.lines) if asked.is_axis(name)}
    names = main_variables(result)
    names = [name for name in names if axes <= set(result[name].dims)] or names
    if asked.x and not asked.is_axis(asked.x):
        names = [
            name for name in names if name != asked.x and result[name].dims == result[asked.x].dims
        ] or names
    if asked.color and not asked.is_axis(asked.color):
        sections = [name for name in names if additions_for(result[name]).sides(result, name)]
        names = sections or [name for name in names if name != asked.color] or names
    groups: dict[object, list[str]] = {}
    for name in names:
        data = result[name]
        is_alone = start_axes(result) or "flag_meanings" in data.attrs or "scale" in data.attrs
        groups.setdefault(
            name if is_alone else (data.attrs.get("origin"), data.attrs.get("units"), data.dims), []
        ).append(name)
    return [tuple(group) for group in groups.values()]


def _charts(asked: Chart, names: list[str]) -> list[Chart]:
    result = asked.result
    if asked.y and asked.is_axis(asked.y[0]) and asked.x is None:
        others = [axis for axis in swept_axes(result) if axis != asked.y[0]]
        if not others:
            raise InputError("an axis on y needs an x")
        asked = replace(asked, x=others[-1])
    wants_color = (
        asked.is_axis(asked.x)
        and bool(asked.y)
        and asked.is_axis(asked.y[0])
        and asked.color is None
    )
    if wants_color:
        return [
            replace(asked, color=name) for name in names or [each[0] for each in _subjects(asked)]
        ]
    if asked.y:
        if names:
            raise InputError("variable has no place left in this figure; leave it out, or y")
        return [asked]
    subjects = [(name,) for name in names] or _subjects(asked)
    if asked.color and not asked.is_axis(asked.color) and not names and not asked.lines:
        swept = [axis for axis in swept_axes(result[asked.color]) if axis != asked.x]
        has_sections = additions_for(result[subjects[0][0]]).sides(result, subjects[0][0])
        if (
            not has_sections
            and len(swept) > (asked.x is None)
            and (asked.x is None or asked.is_axis(asked.x))
        ):
            return [replace(asked, x=asked.x or swept.pop(), y=(swept[-1],))]
    keys = varied_keys(result)
    if (
        len(keys) == 2
        and (asked.x, asked.color, asked.lines) == (None, None, None)
        and result.sizes["start"] > 8
        and start_axes(result) == ["start"]
    ):
        # A table of two columns is a map with scattered cells.
        return [
            replace(asked, x=keys[0], y=(keys[1],), color=each[0])
            if result[each[0]].dims == ("start",)
            else replace(asked, y=each)
            for each in subjects
        ]
    return [replace(asked, y=each) for each in subjects]


def within_ranges(page: Page, chart: Chart) -> Chart:
    """Cuts the axes to what is in view, so that the other scales and the detail follow."""
    for name, option in ((chart.x, "x_range"), (chart.y[0], "y_range")):
        if (
            not (page.look.has(option) and chart.is_axis(name))
            or chart.result[name].dtype.kind in "OU"
        ):
            continue
        axis = chart.result[name]
        factor = page.look.factor_of(axis)
        low, high = range_of(page.look, option, axis)
        if high < axis.min() or low > axis.max():
            raise InputError(
                f"{option.replace('_', '-')} is outside {name}, "
                f"which runs from {factor * axis.min():.6g} to {factor * axis.max():.6g}"
            )
        first = axis.values[axis.values < low].max(initial=-np.inf)
        last = axis.values[axis.values > high].min(initial=np.inf)
        inside = np.flatnonzero((axis.values >= first) & (axis.values <= last))
        chart = replace(chart, result=chart.result.isel({name: slice(inside[0], inside[-1] + 1)}))
    return chart


def draw(page: Page) -> str:
    """Returns words for what it has drawn."""
    look = page.look
    x, color, lines = map(look.take, ("x", "color", "lines"))
    y = look.take("y", ())
    result = page.result if "start" in (x, color, lines, *y) else along_its_line(page.result)
    asked = Chart(
        result,
        x and full_name(result, x),
        tuple(full_name(result, name) for name in y),
        color and full_name(result, color),
        lines and full_name(result, lines, only_axes=True),
    )
    names = [full_name(result, name) for name in look.take("variable", ())]
    if look.has_colors("angles") and not (names or color) and set(torus.ANGLES) <= set(result):
        names = [torus.ANGLES[0]]
        if not (x or y or lines) and len(swept := swept_axes(result)) > 1:
            asked = replace(asked, x=swept[-1], y=(swept[-2],))
    for name in set(names) & set(result.dims):
        raise InputError(f"{name} is an axis; give it as x, y, color or lines")
    charts = [within_ranges(page, completed(each)) for each in _charts(asked, names)]
    cuts = [list(parts(chart.result, chart.panels, MOST_PANELS)) for chart in charts]
    marks = {chart.mark for chart in charts}
    square = "map" in marks or ("points" in marks and (page.is_narrow() or max(map(len, cuts)) > 1))
    for place, chart, results in zip(
        page.lay_out(list(map(len, cuts)), square), charts, cuts, strict=True
    ):
        for axes, each in zip(place.axes, results, strict=True):
            set_title(axes, look.position(each, chart.panels))
        _MARKS[chart.mark].draw(page, place, chart, results)
        if (count := np.prod([chart.result.sizes[axis] for axis in chart.panels])) > len(results):
            page.say(f"{len(results)} of {count} panels are shown", warn=True)
    return " or ".join(dict.fromkeys(_MARKS[chart.mark].WORDS for chart in charts))
