"""Sobol' indices: ranked bars, or curves over time or over a sweep."""

import textwrap

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from .._engine import InputError
from .._figures.look import MOST_NAMED, Look, ink, line_width, nth_color
from .._figures.page import MOST_PANELS, Keys, Page, Style, set_title
from .._figures.scales import Panel, Scale
from .._figures.selection import count_of, parts
from .._numerics.sobol import CONSTANT, EVERY_INPUT_MATTERS, MEANINGFUL
from .._options import as_list
from .._results import has_trait
from .._studies.rankings import NO_RANKING, long_axis, ranked, with_interval
from .._words import joined
from .recipe import of_study

_NO_RANKING = "every input matters completely"


def _draw_bars(axes: Axes, point: xr.Dataset, name: str) -> Keys:
    ranking = int(point[f"{name}_ranking"])
    if ranking >= CONSTANT:
        words = textwrap.fill(NO_RANKING[ranking].capitalize(), 24)
        axes.text(0.5, 0.5, words, ha="center", va="center", transform=axes.transAxes)
        axes.set(xticks=[], yticks=[])
        return {}
    is_void = ranking != MEANINGFUL
    point = point if is_void else ranked(point, name)
    rows = np.arange(point.sizes["input"])
    keys: Keys = {}
    for order, shift, strength in (("total", -0.2, 0.65), ("first", 0.2, 0.25)):
        index, low, high = with_interval(point, f"{name}_{order}_order")
        keys[f"{order} order"] = axes.barh(rows + shift, index, 0.38, color=ink(strength))[0]
        interval = axes.hlines(rows + shift, low, high, color=nth_color(4), lw=line_width(1.3))
    axes.set_yticks(rows, point.input.values)
    low_end, high_end = axes.get_xlim()
    axes.set(ylim=(rows.size - 0.5, -0.5), xlim=(min(low_end, 0), max(high_end, 1)))
    axes.set_xlabel("share of the variance" + (f"; no ranking: {_NO_RANKING}" if is_void else ""))
    return keys | {"95% interval": interval}


def _draw_curves(look: Look, axes: Axes, line: xr.Dataset, name: str, axis: str) -> Keys:
    line = line.sortby(axis)
    share = xr.DataArray(1.0, name="total-order index, with its 95% interval")
    panel = Panel(axes, line, Scale(look, line[axis], side="x"), Scale(look, share, side="y"))
    x = panel.x(line[axis])
    axes.set(xlim=x[[0, -1]], ylim=(0, 1.25))
    panel.set_up()
    keys: Keys = {}
    for i, color in enumerate(look.line_colors(line.sizes["input"])):
        each = line.isel(input=i)
        index, low, high = map(panel.y, with_interval(each, f"{name}_total_order"))
        form = ("-" if i < MOST_NAMED else "--") + ("." if x.size < 30 else "")
        (keys[each.input.item()],) = axes.plot(x, index, form, color=color, lw=line_width(0.85))
        axes.fill_between(x, low, high, color=color, alpha=0.2, lw=0)
    if (saturated := line[f"{name}_ranking"].values == EVERY_INPUT_MATTERS).any():
        edges = np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]]).repeat(2)[1:-1]
        band: Style = {"color": ink(0.1), "lw": 0, "transform": axes.get_xaxis_transform()}
        keys[_NO_RANKING] = axes.fill_between(edges, 0, 1, saturated.repeat(2), zorder=0, **band)
    return keys


def _chosen(study: xr.Dataset, names: list[str]) -> list[str]:
    indices = {each.attrs["of"]: each for each in study.values() if "of" in each.attrs}
    for name in names:
        if name not in indices:
            raise InputError(f"there are no indices of {name!r}; choose from {', '.join(indices)}")
    main = [
        name for name, each in indices.items() if has_trait(each.attrs, "main") and each.count()
    ]
    return names or (main if main and len(indices) > 3 else list(indices))


def _draw(page: Page) -> str:
    study, look = page.result, page.look
    if "input" not in study.dims:
        indices = [name for name in study if "_order" in str(name)]
        study = study.assign({name: study[name].expand_dims("input") for name in indices})
    names = _chosen(study, as_list(look.options.variable))
    rankings = [study[f"{name}_ranking"] for name in names]
    others = [[str(axis) for axis in each.dims if axis != long_axis(each)] for each in rankings]
    cuts = [parts(study, axes, MOST_PANELS) for axes in others]
    places = page.lay_out(list(map(len, cuts)), square=False)
    for place, name, panel_axes, results in zip(places, names, others, cuts, strict=True):
        words = study[f"{name}_total_order"].long_name.removeprefix("total-order index of ")
        for axes, part in zip(place.axes, results, strict=True):
            if along := long_axis(study[f"{name}_ranking"]):
                place.keys |= _draw_curves(look, axes, part, name, along)
            else:
                place.keys |= _draw_bars(axes, part, name)
            set_title(axes, joined(words, look.position(part, panel_axes), by="\n"))
        page.say_shown(len(results), count_of(study, panel_axes), f"panels of {name}", warn=True)
    return "Sobol' indices"


SENSITIVITY = of_study("sensitivity", "what sensitivity returns", _draw)
