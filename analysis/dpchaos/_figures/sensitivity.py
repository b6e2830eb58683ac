"""Sobol' indices: ranked bars, or curves over time or over a sweep."""

import textwrap
import warnings
from collections.abc import Iterator

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._engine import InputError
from .._numerics.sobol import CONSTANT, EVERY_INPUT_MATTERS, MEANINGFUL
from .._results import has_trait
from .._studies.rankings import NO_RANKING, long_axis, ranked
from .._words import position
from .selection import parts
from .style import PALETTE, add_legend, is_log, label, new_figure, set_title

_MOST_PANELS = 12
_NO_RANKING = "every input matters completely"
Keys = dict[str, Artist]


def _bounded(part: xr.Dataset, index: str) -> list[xr.DataArray]:
    return [part[index + end] for end in ("", "_low", "_high")]


def _draw_bars(axes: Axes, point: xr.Dataset, name: str) -> Keys:
    ranking = int(point[f"{name}_ranking"])
    if ranking >= CONSTANT:
        words = textwrap.fill(NO_RANKING[ranking].capitalize(), 30)
        axes.text(0.5, 0.5, words, ha="center", va="center", transform=axes.transAxes)
        axes.set(xticks=[], yticks=[])
        return {}
    point = ranked(point, name) if ranking == MEANINGFUL else point
    rows = np.arange(point.sizes["input"])
    keys: Keys = {}
    for order, shift, color in (("total", -0.2, "0.35"), ("first", 0.2, "0.75")):
        index, low, high = _bounded(point, f"{name}_{order}_order")
        keys[f"{order} order"] = axes.barh(rows + shift, index, 0.38, color=color)[0]
        keys["95% interval"] = axes.hlines(rows + shift, low, high, color=PALETTE[4], lw=1.5)
    keys["95% interval"] = keys.pop("95% interval")
    axes.set_yticks(rows, point.input.values)
    axes.set(ylim=(rows.size - 0.5, -0.5), xlim=(-0.05, 1.1))
    axes.set_xlabel(
        "share of the variance" + f"\n{_NO_RANKING}: no ranking" * (ranking != MEANINGFUL)
    )
    return keys


def _draw_curves(axes: Axes, line: xr.Dataset, name: str, axis: str) -> Keys:
    line = line.sortby(axis)
    x = line[axis].values
    keys: Keys = {}
    for i, each in enumerate(parts(line, ["input"], line.sizes["input"])):
        index, low, high = _bounded(each, f"{name}_total_order")
        color = PALETTE[i % len(PALETTE)]
        look = ("-" if i < len(PALETTE) else "--") + "." * (x.size < 30)
        keys[each.input.item()] = axes.plot(x, index, look, color=color)[0]
        axes.fill_between(x, low, high, color=color, alpha=0.2, lw=0)
    if (saturated := line[f"{name}_ranking"].values == EVERY_INPUT_MATTERS).any():
        keys[_NO_RANKING] = axes.fill_between(
            x, 0, 1, saturated, color="0.9", lw=0, zorder=0, transform=axes.get_xaxis_transform()
        )
    axes.set(
        xlabel=label(line[axis]),
        xscale="log" if is_log(line[axis]) else "linear",
        xlim=x[[0, -1]],
        ylabel="total-order index, with its 95% interval",
        ylim=(0, 1.25),
    )
    return keys


def _chosen(study: xr.Dataset, names: list[str] | None) -> list[str]:
    indices = {each.attrs["of"]: each for each in study.values() if "of" in each.attrs}
    for name in names or ():
        if name not in indices:
            raise InputError(f"there are no indices of {name!r}; choose from {', '.join(indices)}")
    main = [name for name, each in indices.items() if has_trait(each.attrs, "main")]
    return names or (main if main and len(indices) > 3 else list(indices))


def _panels(
    study: xr.Dataset, name: str
) -> Iterator[tuple[xr.Dataset, str, str | None, list[str]]]:
    ranking = study[f"{name}_ranking"]
    along = long_axis(ranking)
    others = [str(axis) for axis in ranking.dims if axis != along]
    count = np.prod([study.sizes[axis] for axis in others])
    if count > _MOST_PANELS:
        warnings.warn(
            f"{_MOST_PANELS} of {count} panels of {name} are shown; slice the result to choose",
            stacklevel=4,
        )
    return ((part, name, along, others) for part in parts(study, others, _MOST_PANELS))


def draw(study: xr.Dataset, names: list[str] | None) -> Figure:
    if "input" not in study.dims:
        study = study.assign(
            {
                name: each.expand_dims("input")
                for name, each in study.items()
                if "_order" in str(name)
            }
        )
    panels = [panel for name in _chosen(study, names) for panel in _panels(study, name)]
    columns = 2 if len(panels) in (2, 4) else min(len(panels), 3)
    rows = -(-len(panels) // columns)
    figure = new_figure(study, max(4.4 * columns, 6), 3.2 * rows + 0.9)
    keys: Keys = {}
    for i, (part, name, along, others) in enumerate(panels):
        axes = figure.add_subplot(rows, columns, i + 1)
        keys |= _draw_curves(axes, part, name, along) if along else _draw_bars(axes, part, name)
        words = part[f"{name}_total_order"].long_name.removeprefix("total-order index of ")
        set_title(axes, "\n".join(filter(None, (words, position(part, others)))), 48)
    entries = [(artist, words) for words, artist in keys.items()]
    add_legend(figure, entries, loc="outside lower center", ncols=min(len(keys), 2 + 2 * columns))
    return figure
