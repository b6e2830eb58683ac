"""The figure for any result: a chart of what the user asks for, or of each main variable."""

from dataclasses import replace

import numpy as np
import xarray as xr

from .._engine import InputError
from .._figures import curves, histograms, maps, points, torus
from .._figures.additions import additions_for
from .._figures.chart import Chart, completed, full_name
from .._figures.page import MOST_PANELS, Page, set_title
from .._figures.scales import Side, range_of
from .._figures.selection import (
    MEMBERS,
    along_its_line,
    count_of,
    parts,
    start_axes,
    swept_axes,
    varied_keys,
)
from .._options import as_list
from .._results import config_of, has_trait
from .recipe import Recipe, always

_MARKS = {
    "map": (maps.draw, "a map"),
    "curves": (curves.draw, "curves"),
    "points": (points.draw, "one variable against another"),
    "histogram": (histograms.draw, "a histogram"),
}


def main_variables(result: xr.Dataset) -> list[str]:
    """Those to draw if the user names none."""
    swept = len(swept_axes(result))
    several = bool(start_axes(result))
    stand_ins = {each.attrs.get("stands_for"): each for each in result.data_vars.values()}

    def shown_for(name: str) -> list[str]:
        """A statistic replaces its members. A history needs a side, so a map has no room for it."""
        other = stand_ins.get(name)
        if other is None:
            return [name]
        if has_trait(other.attrs, "pooled"):
            return [str(other.name) if other.dims and set(MEMBERS) & set(result.dims) else name]
        history = str(other.name)
        return [history] if swept == 0 else [name, history] if swept == 1 else [name]

    declared = dict.fromkeys([*config_of(result).declarations(), *map(str, result)])
    main = [name for name in declared if name in result and has_trait(result[name].attrs, "main")]
    names = [each for name in main for each in shown_for(name)] or [str(next(iter(result)))]
    # One start's single numbers are better read in the summary.
    return [name for name in names if several or result[name].dims] or names


def _subjects(asked: Chart) -> list[tuple[str, ...]]:
    """The main variables that suit what was asked, grouped by the panel that they share."""
    result = asked.result
    axes = {name for name in (asked.x, *asked.y, asked.color, asked.lines) if asked.is_axis(name)}
    names = main_variables(result)
    names = [name for name in names if axes <= set(result[name].dims)] or names
    if asked.is_variable(asked.x):
        alike = [name for name in names if result[name].dims == result[asked.x].dims]
        names = [name for name in alike if name != asked.x] or names
    if asked.is_variable(asked.color):
        sections = [name for name in names if additions_for(result[name]).sides(result, name)]
        names = sections or [name for name in names if name != asked.color] or names
    groups: dict[object, list[str]] = {}
    for name in names:
        data = result[name]
        is_alone = start_axes(result) or "flag_meanings" in data.attrs or "scale" in data.attrs
        kind = data.attrs.get("origin"), data.attrs.get("units"), data.dims
        groups.setdefault(name if is_alone else kind, []).append(name)
    return [tuple(group) for group in groups.values()]


def _charts(asked: Chart, names: list[str]) -> list[Chart]:
    """One for each subject, with its y chosen. `names` are the variables that the user named."""
    result, has_axis_on_y = asked.result, bool(asked.y) and asked.is_axis(asked.y[0])
    if has_axis_on_y and asked.x is None:
        others = [axis for axis in swept_axes(result) if axis != asked.y[0]]
        if not others:
            raise InputError("an axis on y needs an x")
        asked = replace(asked, x=others[-1])
    if has_axis_on_y and asked.is_axis(asked.x) and asked.color is None:
        names = names or [each[0] for each in _subjects(asked)]
        return [replace(asked, color=name) for name in names]
    if asked.y:
        if names:
            raise InputError("variable has no place left in this figure; leave it out, or y")
        return [asked]
    subjects = [(name,) for name in names] or _subjects(asked)
    if asked.is_variable(asked.color) and not names and not asked.lines:
        swept = [axis for axis in swept_axes(result[asked.color]) if axis != asked.x]
        has_sections = additions_for(result[subjects[0][0]]).sides(result, subjects[0][0])
        open_sides = 1 if asked.x else 2
        if len(swept) >= open_sides and not (has_sections or asked.is_variable(asked.x)):
            return [replace(asked, x=asked.x or swept.pop(), y=(swept[-1],))]
    keys = varied_keys(result)
    is_table = start_axes(result) == ["start"] and result.sizes["start"] > 8
    if is_table and len(keys) == 2 and not (asked.x or asked.color or asked.lines):
        # A table that varies two keys is drawn like a map, with a dot for each row.
        return [
            replace(asked, x=keys[0], y=(keys[1],), color=each[0])
            if result[each[0]].dims == ("start",)
            else replace(asked, y=each)
            for each in subjects
        ]
    return [replace(asked, y=each) for each in subjects]


def within_ranges(page: Page, chart: Chart) -> Chart:
    """Cuts the swept axes to the user's ranges, so that colours and thinning suit that part."""
    sides: dict[Side, str | None] = {"x": chart.x, "y": chart.y[0]}
    for side, name in sides.items():
        if not chart.is_axis(name) or (axis := chart.result[name]).dtype.kind in "OU":
            continue
        if not (limits := range_of(page.look, side, axis)):
            continue
        (low, high), factor = limits, page.look.factor_of(axis)
        if high < axis.min() or low > axis.max():
            raise InputError(
                f"{side}-range is outside {name}, "
                f"which runs from {factor * axis.min():.6g} to {factor * axis.max():.6g}"
            )
        first = axis.values[axis.values < low].max(initial=-np.inf)
        last = axis.values[axis.values > high].min(initial=np.inf)
        inside = np.flatnonzero((axis.values >= first) & (axis.values <= last))
        chart = replace(chart, result=chart.result.isel({name: slice(inside[0], inside[-1] + 1)}))
    return chart


def _draw(page: Page) -> str:
    look, options = page.look, page.look.options
    x, y, color, lines = options.x, as_list(options.y), options.color, options.lines
    result = page.result if "start" in (x, color, lines, *y) else along_its_line(page.result)
    asked = Chart(
        result,
        x and full_name(result, x),
        tuple(full_name(result, name) for name in y),
        color and full_name(result, color),
        lines and full_name(result, lines, only_axes=True),
    )
    names = [full_name(result, name) for name in as_list(options.variable)]
    if look.has_colors("angles") and not (names or color) and set(torus.ANGLES) <= set(result):
        names = [torus.ANGLES[0]]
        if not (x or y or lines) and len(swept := swept_axes(result)) > 1:
            asked = replace(asked, x=swept[-1], y=(swept[-2],))
    for name in set(names) & set(result.dims):
        raise InputError(f"{name} is an axis; give it as x, y, color or lines")
    charts = [within_ranges(page, completed(each)) for each in _charts(asked, names)]
    cuts = [parts(chart.result, chart.panels, MOST_PANELS) for chart in charts]
    marks = {chart.mark for chart in charts}
    square = "map" in marks or ("points" in marks and (page.is_narrow() or max(map(len, cuts)) > 1))
    places = page.lay_out(list(map(len, cuts)), square)
    for place, chart, results in zip(places, charts, cuts, strict=True):
        for axes, each in zip(place.axes, results, strict=True):
            set_title(axes, look.position(each, chart.panels))
        _MARKS[chart.mark][0](page, place, chart, results)
        page.say_shown(len(results), count_of(chart.result, chart.panels), "panels", warn=True)
    return " or ".join(dict.fromkeys(_MARKS[chart.mark][1] for chart in charts))


_NEEDS = "a run, or the differences between two"
OVERVIEW = Recipe("overview", _NEEDS, _draw, is_default=always, sources=("run", "compare"))
