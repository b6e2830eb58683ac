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

from .._engine import InputError
from .._results import case_of, config_of
from .style import (
    MEMBERS,
    UNTRUSTED,
    Array,
    Look,
    Panels,
    add_legend,
    is_log,
    label,
    masked,
    offset_of,
    swept_axes,
)

# The colours are those of `dpchaos image`.
_SPECIAL = {
    "impossible": "#263238",
    "none_in_time": "#ffffff",
    "failed": "#00e5ff",
    "untrusted": UNTRUSTED,
    "masked": "#d7e3d0",
}
_CODES = ("#bbbbbb", "#0072b2", "#e69f00", "#009e73", "#cc79a7")
_BOUNDARY = "#3ddc84"
_MOST_CELLS = 1400  # Along one axis; more than a figure has pixels.


def code_color(meaning: str, code: int) -> str:
    return _SPECIAL.get(meaning, _CODES[code % len(_CODES)])


def _thinned(result: xr.Dataset, name: str) -> xr.Dataset:
    """With rising axes and no more cells than can be seen. Only these are read from the file."""
    axes = swept_axes(result[name])
    result = result.isel(
        {axis: slice(None, None, -(-result.sizes[axis] // _MOST_CELLS)) for axis in axes}
    )
    names = {name, result[name].attrs.get("explained_by", "failed"), "failed", "flip_trusted"}
    return result[[each for each in result if each in names]].load().sortby(axes)


def _values(result: xr.Dataset, name: str) -> Array:
    """Over an ensemble, the median or the commonest code. A missing time counts as the longest."""
    data = result[name]
    members = tuple(i for i, axis in enumerate(data.dims) if axis in MEMBERS)
    if not members:
        return data.values
    if "flag_values" in data.attrs:
        return np.asarray(
            np.argmax([(data.values == code).sum(members) for code in data.attrs["flag_values"]], 0)
        )
    median = np.median(np.nan_to_num(data.values, nan=np.inf), members)
    return np.where(np.isfinite(median), median, np.nan)


def _norm(data: xr.DataArray, values: Array, look: Look) -> Normalize:
    """By default all but the extreme half per cent at each end."""
    values = values[np.isfinite(values) & ((values > 0) | (not is_log(data)))]
    low, high = look.color_range or (np.percentile(values, [0.5, 99.5]) if values.size else (1, 10))
    if look.color_range and not (0 if is_log(data) else -np.inf) < low < high < np.inf:
        raise InputError("the colour range needs LOW < HIGH" + ", both above 0" * is_log(data))
    if is_log(data) and data.attrs["units"] == "s" and values.size and not look.color_range:
        low = max(low, np.median(values) / 50)  # Starts next to the bound flip almost at once.
    if low == high:
        low, high = (low / 2, high * 2) if is_log(data) else (low - 1, high + 1)
    return LogNorm(low, high) if is_log(data) and high > 1.1 * low else Normalize(low, high)


def _reasons(result: xr.Dataset, name: str) -> tuple[Array, list[tuple[str, str]]]:
    """The code that colours a cell without a value, and each code's colour and words."""
    data = result[name]
    coded = name if "flag_meanings" in data.attrs else data.attrs.get("explained_by", "failed")
    meanings = result[coded].attrs["flag_meanings"].split()
    keys = [(code_color(each, code), each.replace("_", " ")) for code, each in enumerate(meanings)]
    if coded == "failed" != name:
        keys[0] = ("#ffffff", data.attrs.get("nan_means", "no value"))
    if coded != name or "failed" in meanings:
        return _values(result, coded), keys
    codes = np.where(_values(result, "failed") > 0, len(keys), _values(result, coded))
    return codes, [*keys, (_SPECIAL["failed"], "failed")]


def _is_list(axis: xr.DataArray) -> bool:
    """A few uneven values get cells of one size, each with its own tick."""
    gaps = np.diff(axis.values)
    return bool(axis.size <= 16 and not is_log(axis) and np.ptp(gaps) > 0.01 * gaps.mean())


def _edges(axis: xr.DataArray) -> Array:
    if _is_list(axis):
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
        xlabel=label(x) if is_log(x) else offset_of(x)[1],
        ylabel=label(y) if is_log(y) else offset_of(y)[1],
    )
    for axis, side in ((x, axes.xaxis), (y, axes.yaxis)):
        if _is_list(axis):
            shifted = axis.values - offset_of(axis)[0]
            side.set_ticks(range(axis.size), [f"{value:.4g}" for value in shifted])


def _draw_boundary(axes: Axes, result: xr.Dataset, x: xr.DataArray, y: xr.DataArray) -> bool:
    """Where the energy just allows a flip. Returns whether that is in view."""
    known = {str(name).removeprefix("start_") for name in result.coords}
    varied = {*config_of(result).axes(), *["case"] * bool(config_of(result).cases())}
    if set(MEMBERS) & known or varied - known or _is_list(x) or _is_list(y):
        return False
    lines = [
        (np.geomspace if is_log(axis) else np.linspace)(axis.values[0], axis.values[-1], 300)
        for axis in (x, y)
    ]
    grid = dict(zip((x.name, y.name), np.meshgrid(*lines), strict=True))
    starts = {
        str(name).removeprefix("start_"): np.broadcast_to(grid.get(name, axis.values), (300, 300))
        .ravel()
        .tolist()
        for name, axis in result.coords.items()
        if name != "case"
    }
    margin = np.reshape(config_of(result).flip_margins(case_of(result), starts), (300, 300))
    if not margin.min() < 0 < margin.max():
        return False
    shifts = [0 if is_log(axis) else offset_of(axis)[0] for axis in (x, y)]
    axes.contour(
        lines[0] - shifts[0], lines[1] - shifts[1], margin, [0], colors=_BOUNDARY, linewidths=1
    )
    return True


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
        if look.mark_untrusted and name.startswith("flip_") and "flip_trusted" in result:
            doubtful = (_values(result, "flip_trusted") == 0) & (_values(result, "failed") == 0)
            colors[doubtful] = 255 * to_rgba_array(UNTRUSTED)
            keys["untrusted"] = Patch(facecolor=UNTRUSTED, edgecolor="0.4", lw=0.5)
        if (blanked := masked(result).values).any():
            colors[blanked] = 255 * to_rgba_array(_SPECIAL["masked"])
            keys["masked"] = Patch(facecolor=_SPECIAL["masked"], edgecolor="0.4", lw=0.5)
        y, x = (result[axis] for axis in swept_axes(data))
        _show(axes, x, y, colors)
        if name.startswith("flip_") and _draw_boundary(axes, result, x, y):
            keys["energy boundary"] = Line2D([], [], color=_BOUNDARY)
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
