"""The bifurcation diagram, with the largest exponent beneath it."""

from dataclasses import replace

import xarray as xr

from .._engine import InputError
from .._figures import curves, points
from .._figures.additions.strobe import changing_axes
from .._figures.chart import Chart, full_name
from .._figures.look import MOST_NAMED, ink, line_width
from .._figures.options import FigureOptions
from .._figures.page import Page, Place
from .._figures.selection import start_axes, swept_axes
from .._options import as_list
from .._results import compute, config_of
from .overview import OVERVIEW, within_ranges
from .recipe import Recipe, unless_placed


def _fits(result: xr.Dataset) -> bool:
    return "strobe_theta1" in result and len(swept_axes(result)) == 1 == len(start_axes(result))


def _is_default(result: xr.Dataset, options: FigureOptions) -> bool:
    """Only for a long sweep of the pendulum or its drive. Other sweeps are shown as sections."""
    is_long = any(result.sizes[axis] > MOST_NAMED for axis in changing_axes(result))
    return is_long and unless_placed(result, replace(options, variable=None))


def _with_exponents(page: Page, result: xr.Dataset) -> xr.Dataset:
    """Computes the exponents if the run has none, with the strobe's transient and duration."""
    config = config_of(result)
    if "lyapunov" in result:
        return result
    if len(config.start_axes()) > 1 or result.sizes["cycle"] < 20:
        page.say("for the exponent, add the measure lyapunov to the config")
        return result
    strobe = config.measures()["strobe"]
    try:
        found = compute(config.with_exponent(float(strobe["transient"]), strobe["duration"]))
    except InputError as error:
        page.say(f"there is no exponent: {error}")
        return result
    page.say("the exponent was computed for this figure")
    axis = start_axes(result)[0]
    found = found.drop_duplicates(axis).sel({axis: result[axis]})
    return result.assign(found[["lyapunov", "lyapunov_low", "lyapunov_high"]])


def _draw(page: Page) -> str:
    result, look = page.result, page.look
    names = [full_name(result, name) for name in as_list(look.options.variable or "strobe_theta1")]
    if any("cycle" not in result[name].dims for name in names):
        return OVERVIEW.draw(page)
    (axis,) = start_axes(result)
    result = within_ranges(page, Chart(result, axis, (names[0],))).result
    result = _with_exponents(page, result)
    heights = [3.0] * len(names) + ([1.2] if "lyapunov" in result else [])
    figure = page.new_figure(4.4 if page.is_narrow() else 7.5, 0.3 + 1.1 * sum(heights))
    panels = list(figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0])
    whole = page.whole()
    for axes, name in zip(panels, names, strict=False):
        place = Place(figure, [axes], keys=whole.keys)
        points.draw(page, place, Chart(result, axis, (name,), mark="points"), [result])
    if "lyapunov" in result:
        place = Place(figure, panels[-1:], keys=whole.keys)
        curves.draw(page, place, Chart(result, axis, ("lyapunov",), takes_y_range=False), [result])
        panels[-1].axhline(0, color=ink(0.5), lw=line_width(0.5))
    for axes in panels:
        axes.margins(x=0)
    whole.share("x")
    return "a bifurcation diagram"


_NEEDS = "the measure strobe over one swept axis"
BIFURCATION = Recipe("bifurcation", _NEEDS, _draw, _fits, _is_default)
