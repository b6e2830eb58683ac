"""The bifurcation diagram, with the largest exponent beneath it."""

import xarray as xr

from .._engine import Config, InputError
from .._results import compute, config_of
from . import curves, overview, points
from .additions.strobe import changing_axes
from .chart import Chart, full_name
from .look import MOST_NAMED, ink, line_width
from .page import Page, Place
from .selection import start_axes, swept_axes

NEEDS = "the measure strobe over one swept axis"
WORDS = "a bifurcation diagram"
TAKES = ("variable",)


def fits(result: xr.Dataset) -> bool:
    is_run = "kind" not in result.attrs and "strobe_theta1" in result
    return is_run and len(swept_axes(result)) == 1 == len(start_axes(result))


def is_best(result: xr.Dataset) -> bool:
    """A few values get a section each, and starts of one pendulum share a section."""
    return any(result.sizes[axis] > MOST_NAMED for axis in changing_axes(result))


def _with_exponents(page: Page, result: xr.Dataset) -> xr.Dataset:
    """If the run has none, they are computed over the time that it strobed."""
    config = config_of(result)
    if "lyapunov" in result:
        return result
    if len(config.start_axes()) > 1 or result.sizes["cycle"] < 20:
        page.say("for the exponent, add the measure lyapunov to the config")
        return result
    strobe = config.measures()["strobe"]
    options = f"transient: {strobe['transient']}, duration: {strobe['duration']!r}"
    changes = [f"measure={{lyapunov: {{{options}}}}}", "verify=false"]
    try:
        found = compute(Config.parse(config.yaml(), changes, None))
    except InputError as error:
        page.say(f"there is no exponent: {error}")
        return result
    page.say("the exponent was computed for this figure")
    axis = start_axes(result)[0]
    found = found.drop_duplicates(axis).sel({axis: result[axis]})
    return result.assign(found[["lyapunov", "lyapunov_stderr"]])


def draw(page: Page) -> None:
    result, look = page.result, page.look
    names = [full_name(result, name) for name in look.take("variable", ["strobe_theta1"])]
    if any("cycle" not in result[name].dims for name in names):
        overview.draw(page)
        return
    (axis,) = start_axes(result)
    result = overview.within_ranges(page, Chart(result, axis, (names[0],))).result
    result = _with_exponents(page, result)
    heights = [3.0] * len(names) + [1.2] * ("lyapunov" in result)
    figure = page.new_figure(4.4 if page.is_narrow() else 7.5, 0.3 + 1.1 * sum(heights))
    panels = list(figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0])
    whole = page.whole()
    for axes, name in zip(panels, names, strict=False):
        place = Place(figure, [axes], keys=whole.keys)
        points.draw(page, place, Chart(result, axis, (name,), mark="points"), [result])
    if "lyapunov" in result:
        with look.without("y_range"):
            place = Place(figure, panels[-1:], keys=whole.keys)
            curves.draw(page, place, Chart(result, axis, ("lyapunov",)), [result])
        panels[-1].axhline(0, color=ink(0.5), lw=line_width(0.5))
    for axes in panels:
        axes.margins(x=0)
    whole.share("x")
