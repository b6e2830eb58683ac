"""Cases side by side, from their motion to their verdict."""

from collections.abc import Callable
from functools import partial

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._numerics.spectrum import is_evenly_sampled, power_spectrum
from .additions.lyapunov import exponent_text
from .histories import draw_history
from .selection import parts, start_axes
from .statistics import draw_spectrum
from .style import (
    add_legend,
    new_figure,
    set_title,
)
from .trajectory import draw_arms, draw_paths, has_motion

NEEDS = "the trajectories of one to six cases, with no further axis"


def fits(result: xr.Dataset) -> bool:
    few = start_axes(result) in ([], ["case"]) and result.sizes.get("case", 1) <= 6
    return few and has_motion(result)


def _motion(axes: Axes, case: xr.Dataset) -> None:
    """Beside the linear theory, only the first periods: more would be a blur."""
    end = float(case.time[-1])
    if "linear_theta1" in case and case.mode_frequency[0] > 0:
        end = min(end, 5 * 2 * np.pi / float(case.mode_frequency[0]))
    draw_arms(axes, case.sel(time=slice(0, end)), "theta")
    for name in ("linear_theta1", "linear_theta2") if "linear_theta1" in case else ():
        theory = case[name].sel({case[name].dims[-1]: slice(0, end)})
        axes.plot(
            theory[theory.dims[-1]], theory, "--", color="0.15", lw=0.7, label="linear theory"
        )
    axes.set(xlabel="time (s)", ylabel="angle (rad)")


def _spectrum(axes: Axes, case: xr.Dataset) -> None:
    modes = case.mode_frequency.values if "mode_frequency" in case else np.zeros(0)
    draw_spectrum(axes, power_spectrum(case), 3 * modes.max(initial=0))
    for frequency in modes:
        axes.axvline(frequency, color="#009e73", ls=":", label="normal modes")


def _separation(axes: Axes, case: xr.Dataset) -> None:
    add_legend(axes, draw_history(axes, case, "separation"), fontsize=8)


def _heading(case: xr.Dataset) -> str:
    lines = [str(case["case"].item())] if "case" in case.coords else []
    if "verdict" in case:
        lines.append("verdict: " + case.verdict.attrs["flag_meanings"].split()[int(case.verdict)])
    elif case.failed:
        lines.append("failed")
    if "lyapunov" in case:
        lines.append(exponent_text(case))
    return "\n".join(lines)


def draw(result: xr.Dataset) -> Figure:
    rows: list[Callable[[Axes, xr.Dataset], None]] = [_motion, partial(draw_paths, width=0.35)]
    if result.sizes["time"] > 64 and is_evenly_sampled(result.time.values):
        rows.append(_spectrum)
    if "separation" in result:
        rows.append(_separation)
    cases = list(parts(result, start_axes(result), 6))
    figure = new_figure(result, max(3.5 * len(cases), 6), 2.3 * len(rows) + 1.1)
    grid = figure.subplots(len(rows), len(cases), squeeze=False)
    for column, case in zip(grid.T, cases, strict=True):
        set_title(column[0], _heading(case))
        for axes, row in zip(column, rows, strict=True):
            row(axes, case)
    if "separation" in result:
        limits = [axes.get_ylim() for axes in grid[-1] if axes.get_yscale() == "log"]
        for axes in grid[-1] if limits else ():
            axes.set_ylim(np.min(limits), np.max(limits))
    named = {
        str(each.get_label()): each
        for axes in grid[:3].flat
        for each in (*axes.lines, *axes.patches)
    }
    entries = [(line, name) for name, line in named.items() if not name.startswith("_")]
    add_legend(figure, entries, loc="outside lower center", ncols=7 if len(cases) > 2 else 3)
    return figure
