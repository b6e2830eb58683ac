"""The bifurcation diagram, with the largest exponent beneath it."""

from dataclasses import replace

import xarray as xr

from .._engine import InputError
from .._figures import curves, points
from .._figures.additions import additions_for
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


def _shown(result: xr.Dataset) -> str | None:
    names = ("strobe_theta1", "section_theta2", "section_theta1")
    return next((name for name in names if name in result), None)


def _fits(result: xr.Dataset) -> bool:
    return _shown(result) is not None and len(swept_axes(result)) == 1 == len(start_axes(result))


def _is_default(result: xr.Dataset, options: FigureOptions) -> bool:
    """Only for a long sweep of the pendulum, its drive or its energy. Others are sections."""
    (axis,) = start_axes(result)
    if result.sizes[axis] <= MOST_NAMED or not unless_placed(
        result, replace(options, variable=None)
    ):
        return False
    additions = additions_for(result[_shown(result)])
    return axis in changing_axes(result) or additions.keeps_apart(result, axis)


def _with_exponents(page: Page, result: xr.Dataset) -> xr.Dataset:
    """Computes the exponents if the run has none, with the points' own transient and duration."""
    config, shown = config_of(result), result[_shown(result)]
    if "lyapunov" in result:
        return result
    if len(config.start_axes()) > 1 or result.sizes[shown.own_axis] < 20:
        page.say("for the exponent, add the measure lyapunov to the config")
        return result
    measure = config.measures()[shown.origin]
    try:
        found = compute(
            config.with_exponent(float(measure.get("transient", 0)), measure["duration"])
        )
    except InputError as error:
        page.say(f"there is no exponent: {error}")
        return result
    page.say("the exponent was computed for this figure")
    axis = start_axes(result)[0]
    found = found.drop_duplicates(axis).sel({axis: result[axis]})
    return result.assign(found[["lyapunov", "lyapunov_low", "lyapunov_high"]])


def _draw(page: Page) -> str:
    result, look = page.result, page.look
    names = [full_name(result, name) for name in as_list(look.options.variable or _shown(result))]
    if any({"cycle", "crossing"}.isdisjoint(result[name].dims) for name in names):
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


_NEEDS = "the measure strobe or poincare over one swept axis"
BIFURCATION = Recipe("bifurcation", _NEEDS, _draw, _fits, _is_default)
