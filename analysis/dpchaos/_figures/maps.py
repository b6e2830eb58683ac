"""A variable over two swept axes."""

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize, to_rgba_array
from matplotlib.figure import SubFigure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from .._engine import InputError, code_color, color_range
from .._numerics.members import percentiles
from .._results import Array
from .additions import additions_for
from .selection import MEMBERS, masked, swept_axes, trust_of
from .style import (
    UNTRUSTED,
    Look,
    Panels,
    add_legend,
    is_list,
    is_log,
    label,
    offset_of,
)

_MOST_CELLS = 1400  # Along one axis; more than a figure has pixels.


def _thinned(result: xr.Dataset, name: str) -> xr.Dataset:
    """With rising axes and no more cells than can be seen. Only these are read from the file."""
    axes = swept_axes(result[name])
    result = result.isel(
        {axis: slice(None, None, -(-result.sizes[axis] // _MOST_CELLS)) for axis in axes}
    )
    names = {name, "failed", *map(result[name].attrs.get, ("explained_by", "trusted_by"))}
    return result[[each for each in result if each in names]].load().sortby(axes)


def _values(result: xr.Dataset, name: str) -> Array:
    """Over an ensemble, the median or the commonest code. A missing time counts as the longest."""
    data = result[name]
    members = [axis for axis in MEMBERS if axis in data.dims]
    if not members:
        return data.values
    if "flag_values" in data.attrs:
        return np.asarray(
            np.argmax([(data == code).sum(members) for code in data.attrs["flag_values"]], 0)
        )
    return np.asarray(percentiles(data, [0.5], members)[0])


def _norm(data: xr.DataArray, values: Array, look: Look) -> Normalize:
    """By default the range that `dpchaos image` would choose."""
    low, high = look.color_range or color_range(
        values.tobytes(), is_log(data), data.attrs.get("units", "1")
    )
    if not (0 if is_log(data) else -np.inf) < low < high < np.inf:
        raise InputError("the colour range needs LOW < HIGH" + ", both above 0" * is_log(data))
    return LogNorm(low, high) if is_log(data) and high > 1.1 * low else Normalize(low, high)


def _reasons(result: xr.Dataset, name: str) -> tuple[Array, list[tuple[str, str]]]:
    """The code that colours a cell without a value, and each code's colour and words."""
    data = result[name]
    coded = name if "flag_meanings" in data.attrs else data.attrs.get("explained_by", "failed")
    meanings = result[coded].attrs["flag_meanings"].split()
    keys = [(code_color(each, code), each.replace("_", " ")) for code, each in enumerate(meanings)]
    if coded == "failed" != name:
        keys[0] = (code_color("none_in_time", 0), data.attrs.get("nan_means", "no value"))
    if coded != name or "failed" in meanings:
        return _values(result, coded), keys
    codes = np.where(_values(result, "failed") > 0, len(keys), _values(result, coded))
    return codes, [*keys, (code_color("failed", 0), "failed")]


def _edges(axis: xr.DataArray) -> Array:
    if is_list(axis):
        return np.arange(axis.size + 1) - 0.5
    centers = np.log(axis.values) if is_log(axis) else axis.values - offset_of(axis)[0]
    padded = np.concatenate(
        [[2 * centers[0] - centers[1]], centers, [2 * centers[-1] - centers[-2]]]
    )
    edges = (padded[1:] + padded[:-1]) / 2
    return np.asarray(np.exp(edges) if is_log(axis) else edges)


def _show(axes: Axes, x: xr.DataArray, y: xr.DataArray, colors: Array) -> None:
    across, up = _edges(x), _edges(y)
    if all(np.ptp(np.diff(edges)) <= 0.01 * np.diff(edges).mean() for edges in (across, up)):
        axes.imshow(colors, origin="lower", extent=(*across[[0, -1]], *up[[0, -1]]), aspect="auto")
    else:
        axes.pcolormesh(across, up, colors, rasterized=True)
    axes.set(
        xscale="log" if is_log(x) else "linear",
        yscale="log" if is_log(y) else "linear",
        xlim=across[[0, -1]],
        ylim=up[[0, -1]],
        xlabel=offset_of(x)[1],
        ylabel=offset_of(y)[1],
    )
    for axis, side in ((x, axes.xaxis), (y, axes.yaxis)):
        if is_list(axis):
            shifted = axis.values - offset_of(axis)[0]
            side.set_ticks(range(axis.size), [f"{value:.4g}" for value in shifted])


def draw_maps(figure: SubFigure, panels: Panels, name: str, look: Look) -> None:
    if look.colors not in mpl.colormaps:
        raise InputError(f"there is no colour map {look.colors!r}; try magma, viridis or cividis")
    results = [_thinned(result, name) for _, result in panels]
    data = results[0][name]
    coded = "flag_meanings" in data.attrs
    values = np.array([_values(result, name) for result in results], dtype=float)
    scale = ScalarMappable(_norm(data, values, look), look.colors)
    keys: dict[str, Artist] = {}
    for (axes, _), result, cells in zip(panels, results, values, strict=True):
        colors = scale.to_rgba(np.clip(cells, scale.norm.vmin, scale.norm.vmax), bytes=True)
        codes, meanings = _reasons(result, name)
        for code, (color, words) in enumerate(meanings):
            if (chosen := (codes == code) & (coded | np.isnan(cells))).any():
                colors[chosen] = 255 * to_rgba_array(color)
                keys[words] = Patch(facecolor=color, edgecolor="0.4", lw=0.5)
        if look.mark_untrusted and (trusted := trust_of(result, name, coded=True)) is not None:
            doubtful = (_values(result, str(trusted.name)) == 0) & (_values(result, "failed") == 0)
            colors[doubtful] = 255 * to_rgba_array(UNTRUSTED)
            keys["untrusted"] = Patch(facecolor=UNTRUSTED, edgecolor="0.4", lw=0.5)
        if (blanked := masked(result).values).any():
            colors[blanked] = 255 * to_rgba_array(code_color("masked", 0))
            keys["masked"] = Patch(facecolor=code_color("masked", 0), edgecolor="0.4", lw=0.5)
        y, x = (result[axis] for axis in swept_axes(data))
        _show(axes, x, y, colors)
        keys |= {words: artist for artist, words in additions_for(data).on_map(axes, result, x, y)}
    pooled = bool(set(MEMBERS) & set(data.dims))
    if not coded:
        words = label(data, ", median" * pooled, 60)
        figure.colorbar(
            scale, ax=[axes for axes, _ in panels], label=words, extend="both", aspect=30, pad=0.02
        )
    entries = [(artist, words) for words, artist in keys.items()]
    entries = entries or [(Line2D([], [], lw=0, ls=""), " ")]  # Maps side by side keep one size.
    title = label(data, ", commonest" * pooled) if coded else None
    add_legend(figure, entries, loc="outside lower center", ncols=min(len(entries), 3), title=title)
