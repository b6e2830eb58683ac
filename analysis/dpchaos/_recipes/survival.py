"""The share of the starts that has not yet met an event, over time."""

import warnings

import numpy as np
import xarray as xr

from .._engine import InputError
from .._figures.chart import full_name
from .._figures.look import MOST_NAMED
from .._figures.page import Page
from .._figures.scales import limits_of
from .._figures.selection import MEMBERS, count_of, parts, start_axes
from .._options import as_list
from .._results import Array, config_of
from .recipe import Recipe


def _events(result: xr.Dataset) -> list[str]:
    """The times that have an outcome, which says why a start has none."""
    return [
        str(name)
        for name, each in result.items()
        if each.attrs.get("units") == "s"
        and "none_in_time"
        in result.get(each.attrs.get("explained_by"), each).attrs.get("flag_meanings", "")
    ]


def survival(part: xr.Dataset, name: str) -> tuple[Array, Array, Array, Array]:
    """Times, with Kaplan and Meier's estimate from each on, and the ends of its 95% band.

    A start that has no event counts as waiting to the end. One that failed or is unresolved might
    have had its event at any time, so the band allows for both the earliest and the latest.
    """
    from scipy.stats import CensoredData, ecdf

    duration = config_of(part).measures()[part[name].origin]["duration"]
    outcome = part[part[name].explained_by]
    exists = outcome.notnull().values.ravel()  # Cells that are masked, or off a section, do not.
    meanings = np.array(outcome.flag_meanings.split())[outcome.values.ravel()[exists].astype(int)]
    is_unknown = np.isin(meanings, ["failed", "unresolved"])
    if is_unknown.all():
        raise InputError(f"no start of a curve has a known {name}")
    events = np.abs(part[name].values.ravel()[exists][~is_unknown])
    is_waiting = np.isnan(events)
    estimate = ecdf(
        CensoredData.right_censored(np.where(is_waiting, duration, events), is_waiting)
    ).sf
    times = np.unique([0, *events[~is_waiting], duration])
    share = estimate.evaluate(times)
    # Greenwood's band has no width at a share of 0 or 1. There, it is the exact binomial one.
    with np.errstate(invalid="ignore", divide="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        band = estimate.confidence_interval(method="log-log")
    edge = 0.025 ** (1 / events.size)
    low = np.select([share == 1, share == 0], [edge, 0], band.low.evaluate(times))
    high = np.select([share == 1, share == 0], [1, 1 - edge], band.high.evaluate(times))
    unknown = is_unknown.mean()
    return times, share, low * (1 - unknown), high * (1 - unknown) + unknown


def _draw(page: Page) -> str:
    result, look = page.result, page.look
    events = _events(result)
    names = [full_name(result, each) for each in as_list(look.options.variable)] or events[:1]
    if len(names) > 1 or names[0] not in events:
        raise InputError(f"a survival curve needs one of {', '.join(events)}")
    (name,) = names
    axes = start_axes(result)
    # Without members, the cells of a grid are the starts.
    apart = [
        each
        for each in axes
        if each == "case" or (set(MEMBERS) & set(axes) and each not in MEMBERS)
    ]
    if look.options.lines:
        apart = [full_name(result, look.options.lines, only_axes=True)]
    curves = parts(result, apart, MOST_NAMED)
    page.say_shown(len(curves), count_of(result, apart), "curves", warn=True)
    (place,) = page.lay_out([1], square=False)
    (panel,) = place.axes
    for part, color in zip(curves, look.line_colors(len(curves)), strict=True):
        times, share, low, high = survival(part, name)
        (line,) = panel.step(times, share, where="post", color=color)
        panel.fill_between(times, low, high, step="post", color=color, alpha=0.2, lw=0)
        place.keys |= {look.position(part, apart): line} if apart else {}
    way = config_of(result).measures()[result[name].origin].get("time", "forward")
    words = {"forward": "time", "backward": "time into the past", "both": "time either way"}[way]
    panel.set(xlabel=f"{words} (s)", xlim=(0, times[-1]))
    panel.set(ylabel="share of the starts still waiting", ylim=(0, 1.02))
    if look.wants_log("x"):
        drawn = [np.asarray(each.get_xdata()) for each in panel.lines]
        panel.set_xlim(min(each[each > 0].min() for each in drawn) / 1.2, times[-1])
        panel.set_xscale("log")
    if look.wants_log("y"):
        panel.set_ylim(0.5 * len(curves) / result.failed.size, 1.2)
        panel.set_yscale("log")
    if x := look.options.x_range:
        panel.set_xlim(limits_of(x, result[name], 1, "x-range"))
    if y := look.options.y_range:
        panel.set_ylim(limits_of(y, xr.DataArray(0, attrs={"units": "1"}), 1, "y-range"))
    page.say(f"from the {result[name].long_name}, with 95% bands")
    return "a survival curve"


_NEEDS = "many starts, and the measure flip, divergence or observe with first"
SURVIVAL = Recipe(
    "survival",
    _NEEDS,
    _draw,
    lambda result: bool(_events(result) and start_axes(result)),
    lambda result, options: False,
)
