"""A variable over one axis, over the cases, or over the members of an ensemble."""

import textwrap
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from .._numerics.members import percentiles
from .._results import Array
from .selection import MEMBERS, masked, start_axes, trust_of
from .style import (
    PALETTE,
    UNTRUSTED,
    Entries,
    Look,
    Panels,
    add_panel_legend,
    is_log,
    label,
    log_scale,
    offset_of,
)

Series = tuple[Array, tuple[Array, Array] | None, str]


def _series(result: xr.Dataset, name: str) -> list[Series]:
    """The values along the one axis, each with its interval, if it has one, and its words."""
    data = result[name]
    if (own := data.attrs.get("own_axis")) in data.dims:
        each = (_series(result.isel({own: i}), name)[0] for i in range(data.sizes[own]))
        return [(y, interval, f"{own} {i}") for i, (y, interval, _) in enumerate(each)]
    if (
        "start" in data.dims
        and data.sizes["start"] <= len(PALETTE)
        and "flag_meanings" not in data.attrs
    ):
        starts = (_series(result.isel(start=i), name)[0] for i in range(data.sizes["start"]))
        return [
            (y, interval, f"start {i}")
            for i, (y, interval, _) in zip(data.start.values, starts, strict=True)
        ]
    if members := [axis for axis in MEMBERS if axis in data.dims]:
        if "flag_meanings" in data.attrs:
            meanings = enumerate(
                data.attrs["flag_meanings"].replace("_", "\N{NO-BREAK SPACE}").split(" ")
            )
            return [
                ((data == code).mean(members).values, None, words)
                for code, words in meanings
                if (data == code).any()
            ]
        low, median, high = percentiles(data, [0.05, 0.5, 0.95], members)
        words = "median, and 5% to 95% of the members" + " where that many have a value" * bool(
            np.isnan(high).any()
        )
        return [(median, (low, high), words)]
    low, high, error, other = (
        result.get(data.attrs.get(link))
        for link in ("lower_bound", "upper_bound", "standard_error", "shown_with")
    )
    own_series: Series = (data.values, None, "")
    if low is not None and high is not None:
        own_series = (
            data.values,
            (low.values, high.values),
            f"{data.long_name}, with its 95% interval",
        )
    elif error is not None:
        own_series = (
            data.values,
            (data.values - error.values, data.values + error.values),
            "with its standard error",
        )
    return [own_series] if other is None else [own_series, (other.values, None, other.long_name)]


def _draw_curve(axes: Axes, result: xr.Dataset, name: str, mark_untrusted: bool) -> Entries:
    data = result[name]
    along = [axis for axis in start_axes(data) if axis not in MEMBERS]
    swept = bool(along) and along != ["case"]
    if swept:
        result = result.sortby(along)
        shift, words = offset_of(result[along[0]])
        x = result[along[0]].values - shift
        axes.set(xlabel=words, xscale="log" if is_log(result[along[0]]) else "linear")
        axes.update_datalim([(x[0], 1), (x[-1], 1)], updatey=False)
    else:
        names = [textwrap.fill(str(each), 22) for each in result["case"].values] if along else [""]
        x = np.arange(len(names))
        every = slice(None, None, -(-len(names) // 24))
        slanted: dict[str, Any] = (
            {"rotation": 40, "ha": "right"} if min(max(map(len, names)), 22) * x.size > 72 else {}
        )
        axes.set_xticks(x[every], names[every], parse_math=False, **slanted)
        axes.set_xlim(-0.5, x.size - 0.5)

    entries: Entries = []
    pooled = bool(set(MEMBERS) & set(data.dims))
    coded = "flag_meanings" in data.attrs
    for color, (y, interval, words) in zip(PALETTE, _series(result, name), strict=False):
        joined = swept and (pooled or not coded)
        size = 4 if x.size < 60 else 1.5
        (line,) = axes.plot(
            x, np.ravel(y), "o-" if joined else "o", color=color, ms=size, lw=size / 4
        )
        if interval and swept:
            axes.fill_between(x, *interval, color=color, alpha=0.25, lw=0)
        elif interval:
            axes.vlines(x, *interval, color=color)
        entries += [(line, words)] if words else []
    if (
        mark_untrusted
        and not pooled
        and (trusted := trust_of(result, name, coded=True)) is not None
    ):
        doubtful = result[name].where(trusted == 0).values.ravel()
        entries.append((axes.plot(x, doubtful, "X", color=UNTRUSTED)[0], "untrusted"))

    axes.set_ylabel(
        "share of the members" if (coded and pooled) or "shown_with" in data.attrs else label(data)
    )
    if coded and not pooled:
        axes.set_yticks(data.attrs["flag_values"], data.attrs["flag_meanings"].split())
    if is_log(data):
        log_scale(axes, np.concatenate([np.asarray(line.get_ydata()) for line in axes.get_lines()]))
    if gaps := int((data.isnull() & ~masked(result)).sum()):
        words = f"{data.attrs.get('nan_means', 'no value')}: {gaps:,} of {data.size:,}"
        entries.append((axes.plot([], [], " ")[0], words))
    return entries


def _draw_histogram(axes: Axes, result: xr.Dataset, name: str) -> Entries:
    data = result[name]
    values = data.values.ravel()
    if meanings := data.attrs.get("flag_meanings", "").split():
        counts = np.bincount(values.astype(int), minlength=len(meanings))
        axes.bar_label(axes.bar(meanings, counts, color=PALETTE[0]))
        axes.set(xlabel=label(data), ylabel="starts")
        return []
    values = values[np.isfinite(values) & ((values > 0) | (not is_log(data)))]
    wide = is_log(data) and values.size > 0 and values.max() > 20 * values.min()
    low, high = (values.min(), values.max()) if values.size else (0, 1)
    pad = 0 if high - low > 1e-12 * abs(high) else abs(high) / 2 or 1
    axes.hist(
        values,
        (np.geomspace if wide else np.linspace)(low - pad, high + pad, 41).tolist(),
        color=PALETTE[0],
    )
    axes.set(xlabel=label(data), ylabel="starts", xscale="log" if wide else "linear")
    words = f"not shown: {data.size - values.size:,} of {data.size:,}"
    return [(axes.plot([], [], " ")[0], words)] if values.size < data.size else []


def draw_curves(figure: SubFigure, panels: Panels, name: str, look: Look) -> None:
    for axes, result in panels:
        data = result[name]
        spread = data.dims and set(data.dims) <= set(MEMBERS)
        entries = (
            _draw_histogram(axes, result, name)
            if spread
            else _draw_curve(axes, result, name, look.mark_untrusted)
        )
        add_panel_legend(figure, axes, entries, len(panels) == 1, 2)
