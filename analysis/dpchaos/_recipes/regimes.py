"""Cases side by side, from their motion to their verdict."""

import textwrap

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from .._figures import curves
from .._figures.additions.lyapunov import exponent_text
from .._figures.chart import Chart
from .._figures.look import ink, line_width, nth_color
from .._figures.page import Keys, Page, Place, Style, set_title
from .._figures.selection import parts, start_axes, time_axis
from .._numerics.spectrum import is_evenly_sampled, power_spectrum
from .._trust import withheld
from .._words import joined
from .recipe import Recipe
from .statistics import draw_spectrum
from .trajectory import draw_arms, draw_paths, has_motion


def _fits(result: xr.Dataset) -> bool:
    few = start_axes(result) in ([], ["case"]) and result.sizes.get("case", 1) <= 6
    return few and has_motion(result)


def _motion(page: Page, axes: Axes, case: xr.Dataset) -> Keys:
    """The angles. With the linear theory over them, only the first five swings or two beats."""
    end = whole = float(case.time[-1])
    if "linear_theta1" in case and not page.look.given.x_range:
        slow, fast = case.mode_frequency.values
        end = min(end, 2 * np.pi * max(5 / slow, 2 / (fast - slow))) if fast > slow > 0 else end
        end = whole if end > whole / 2 else max(end, float(case.time[1]))
    if end < whole:
        page.say(f"the angles show the first {end:.3g} of {whole:g} s")
    panel, keys = draw_arms(page.look, axes, case.sel(time=slice(0, end)), "theta")
    for name in ("linear_theta1", "linear_theta2") if "linear_theta1" in case else ():
        theory = case[name].sel({case[name].dims[-1]: slice(0, end)})
        style: Style = {"color": ink(0.85), "lw": line_width(0.6)}
        keys["linear theory"] = panel.plot(theory[theory.dims[-1]], theory, "--", **style)
    return keys


def _paths(page: Page, axes: Axes, case: xr.Dataset) -> Keys:
    return draw_paths(page.look, axes, case, 0.3)


def _spectrum(page: Page, axes: Axes, case: xr.Dataset) -> Keys:
    modes = case.mode_frequency.values if "mode_frequency" in case else np.zeros(0)
    if (gone := withheld(case, "theta1")).any():
        case = case.isel(time=~gone.values)
        page.say("a spectrum is of the motion until it is withheld")
    keys = draw_spectrum(page, axes, power_spectrum(case), 3 * modes.max(initial=0))
    for frequency in modes:
        keys["normal modes"] = axes.axvline(frequency, color=nth_color(2), ls=":")
    return keys


def _heading(case: xr.Dataset) -> list[str]:
    lines = [str(case["case"].item())] if "case" in case.coords else []
    if "verdict" in case:
        lines.append("verdict: " + case.verdict.attrs["flag_meanings"].split()[int(case.verdict)])
    elif case.failed:
        lines.append("failed")
    if "lyapunov" in case:
        lines.append(exponent_text(case))
    return lines


def _draw(page: Page) -> str:
    result = page.result
    rows = [_motion, _paths]
    if result.sizes["time"] > 64 and is_evenly_sampled(result.time.values):
        rows.append(_spectrum)
    cases = parts(result, start_axes(result), 6)
    down = len(rows) + ("separation" in result)
    natural = max(3.5 * len(cases), 6)
    least_height = (1.35 * down + 0.5) * natural / (page.look.width or natural)
    figure = page.new_figure(natural, max(2.3 * down + 0.6, least_height))
    is_slide = page.aspect() > 1.3 and len(cases) < down  # Then each case gets a row.
    if is_slide:
        widths = [0.6 if each is _paths else 1 for each in [*rows, None][:down]]
        grid = figure.subplots(len(cases), down, squeeze=False, width_ratios=widths).T
    else:
        grid = figure.subplots(down, len(cases), squeeze=False)
    whole, across = page.whole(), 1 if is_slide else len(cases)
    for row, draw_one in zip(grid, rows, strict=False):
        for axes, case in zip(row, cases, strict=True):
            whole.keys |= draw_one(page, axes, case)
        Place(figure, list(row), across).share("")
    if "separation" in result:
        last = Place(figure, list(grid[-1]), across)
        curves.draw(page, last, Chart(result, time_axis(result.separation), ("separation",)), cases)
        whole.keys |= last.keys
    for axes, case in zip(grid[0], cases, strict=True):
        if is_slide:
            beside: Style = {"xycoords": "axes fraction", "textcoords": "offset fontsize"}
            words = "\n".join(textwrap.fill(each, 16) for each in _heading(case))
            axes.annotate(
                words, (0, 0.5), (-3.5, 0), **beside, ha="right", va="center", parse_math=False
            )
        else:
            set_title(axes, "\n".join(_heading(case)))
    for column in grid if is_slide else ():  # Each quantity is named once, at the top.
        set_title(column[0], joined(column[0].get_ylabel(), column[0].get_title(), by="\n"))
        for axes in column:
            axes.set_ylabel("")
    return "the figure of regimes"


_NEEDS = "the trajectories of one to six cases, with no further axis"
REGIMES = Recipe("regimes", _NEEDS, _draw, _fits)
