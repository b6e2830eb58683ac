"""A variable over the members of an ensemble."""

import numpy as np
import xarray as xr
from matplotlib.ticker import MaxNLocator

from .._numerics.angles import gathered
from .._words import why_missing
from .chart import Chart
from .page import Page, Place, Style, line_key
from .scales import Scale, is_log
from .selection import count_of, parts


def draw(page: Page, place: Place, chart: Chart, results: list[xr.Dataset]) -> None:
    name, look = chart.y[0], page.look
    results = [each.assign({name: gathered(each[name], each[name].dims)}) for each in results]
    values = np.ravel([result[name].values for result in results]).astype(float)
    shown = values[np.isfinite(values) & ((values > 0) | (not is_log(results[0][name])))]
    x = Scale(look, results[0][name], shown, side="x", noise=chart.noise)
    y = Scale(look, xr.DataArray(1.0, name="starts"), side="y")
    low, high = x(x.limits or ((shown.min(), shown.max()) if shown.size else (0, 1)))
    pad = 0 if high > low else abs(high) / 2 or 1
    spaced = np.geomspace if x.log else np.linspace
    bins = np.arange(len(x.names) + 1) - 0.5 if x.names else spaced(low - pad, high + pad, 41)
    lines = [chart.lines] if chart.lines else []
    style: Style = {"histtype": "step" if lines else "bar", "rwidth": 0.8 if x.names else None}
    for axes, result in zip(place.axes, results, strict=True):
        groups = parts(result, lines, 24)
        for color, group in zip(look.line_colors(len(groups)), groups, strict=True):
            each = x(group[name].values.ravel())
            axes.hist(each[np.isfinite(each)], bins.tolist(), color=color, **style)
            if lines:
                place.keys[look.position(group, lines)] = line_key(color)
        x.apply(axes, "x")
        y.apply(axes, "y")
        axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5]))
    page.say(x.remark)
    page.say_shown(24, count_of(chart.result, lines), "histograms", warn=True)
    if shown.size < values.size:
        cause = why_missing(results[0][name])
        page.say(f"{values.size - shown.size:,} of {values.size:,} are not shown: {cause}")
    place.share("x")
