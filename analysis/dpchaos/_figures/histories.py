"""Variables over time, with a line for each start."""

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from .._numerics.members import median_of
from .._words import position
from .additions import additions_for
from .selection import MEMBERS, parts, start_axes, time_axis
from .style import (
    PALETTE,
    Entries,
    Look,
    Panels,
    add_panel_legend,
    is_log,
    label,
    log_scale,
    shade_untrusted,
)


def _few_lines(axes: Axes, result: xr.Dataset, name: str, family: list[str]) -> Entries:
    entries: Entries = []
    for color, start in zip(PALETTE, parts(result, family, len(PALETTE)), strict=False):
        time, values = start[time_axis(start[name])].values, start[name].values
        (line,) = axes.plot(time, values, color=color, lw=0.9)
        added, about = additions_for(start[name]).on_line(
            axes, start, name, color if family else PALETTE[4]
        )
        if words := ": ".join(filter(None, (position(start, family), about))):
            entries.append((line if family else added or line, words))
    return entries


def _many_lines(axes: Axes, result: xr.Dataset, name: str, family: str) -> Entries:
    """Up to 200 of them, coloured by their place on a swept axis or else under their median."""
    count = result.sizes[family]
    result = result.isel({family: slice(None, None, -(-count // 200))})
    time, values = (
        result[time_axis(result[name])].values,
        result[name].transpose(family, ...).values,
    )
    lines = axes.plot(time, values.T, color=PALETTE[0], lw=0.5, alpha=0.25, rasterized=True)
    if family not in (*MEMBERS, "case"):
        for line, color in zip(
            lines, mpl.colormaps["viridis"](np.linspace(0, 0.95, len(lines))), strict=True
        ):
            line.set(color=color, alpha=0.9)
        keys = np.unique(np.linspace(0, len(lines) - 1, 4).astype(int))
        return [(lines[i], position(result.isel({family: i}), [family])) for i in keys]
    median = median_of(values)
    entries: Entries = [
        (lines[0], f"{len(lines)} of {count:,} {family}s"),
        (axes.plot(time, median, color="k")[0], "their median"),
    ]
    return entries + additions_for(result[name]).on_median(axes, result, name, median)


def draw_history(axes: Axes, result: xr.Dataset, name: str) -> Entries:
    data = result[name]
    family = start_axes(data)
    if family and result.sizes[family[0]] > len(PALETTE):
        entries = _many_lines(axes, result, name, family[0])
    else:
        entries = _few_lines(axes, result, name, family)
    drawn = np.concatenate([np.asarray(line.get_ydata()) for line in axes.get_lines()])
    if is_log(data):
        log_scale(axes, drawn)
    entries += additions_for(data).on_histories(axes, result, name, drawn)
    axes.margins(x=0)
    entries += [(shade, "untrusted") for shade in shade_untrusted(axes, result, name)]
    axes.set(xlabel="time (s)", ylabel=label(data))
    return entries


def draw_histories(figure: SubFigure, panels: Panels, name: str, look: Look) -> None:
    for axes, result in panels:
        entries = draw_history(axes, result, name)
        add_panel_legend(figure, axes, entries, len(panels) == 1, 2 if len(entries) > 3 else 1)
