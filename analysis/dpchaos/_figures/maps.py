"""A variable over two axes."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch

from .._numerics.members import mean_with_error, percentiles
from .._results import Array
from . import torus
from .additions import additions_for
from .chart import Chart
from .look import Look, ink
from .page import Page, Place
from .scales import ColorScale, Panel, Scale, is_log, label, meanings_of
from .selection import MEMBERS, masked, trust_of
from .theory import draw_upright_bounds

WORDS = "a map"
_MOST_CELLS = 1400  # Along one axis; more than a figure has pixels.


def _is_list(axis: xr.DataArray) -> bool:
    """A few uneven values get cells of one size, each with its own tick."""
    if axis.dtype.kind in "OU" or axis.size < 2:
        return True
    gaps = np.diff(axis.values)
    return bool(axis.size <= 16 and not is_log(axis) and np.ptp(gaps) > 0.01 * gaps.mean())


def _edges(scale: Scale) -> Array:
    if scale.names:
        return np.arange(len(scale.names) + 1) - 0.5
    centers = np.log(scale(scale.data.values)) if scale.log else scale(scale.data.values)
    padded = np.concatenate(
        [[2 * centers[0] - centers[1]], centers, [2 * centers[-1] - centers[-2]]]
    )
    edges = (padded[1:] + padded[:-1]) / 2
    return np.asarray(np.exp(edges) if scale.log else edges)


def _show(panel: Panel, colors: Array) -> None:
    across, up = _edges(panel.x), _edges(panel.y)
    is_even = all(np.ptp(np.diff(edges)) <= 0.01 * np.diff(edges).mean() for edges in (across, up))
    # An image is resampled in floats at the full size, which a poster of few cells can spare.
    is_poster = panel.axes.bbox.width > 2000 and colors.size < 1e6
    if is_even and not (panel.x.log or panel.y.log or is_poster):
        panel.axes.imshow(
            colors, origin="lower", extent=(*across[[0, -1]], *up[[0, -1]]), aspect="auto"
        )
    else:
        panel.axes.pcolormesh(across, up, colors, rasterized=True)
    panel.axes.set(xlim=across[[0, -1]], ylim=up[[0, -1]])
    panel.axes.grid(False)
    panel.set_up()


class _Cells:
    """One panel's, with rising axes and no more than can be seen. Only those are read."""

    def __init__(
        self, result: xr.Dataset, name: str, sides: list[str], also: Sequence[str]
    ) -> None:
        result = result.isel(
            {axis: slice(None, None, -(-result.sizes[axis] // _MOST_CELLS)) for axis in sides}
        )
        self.members = [axis for axis in MEMBERS if axis in result[name].dims and axis not in sides]
        populations = additions_for(result[name]).populations(result) if self.members else {}
        self.population = next(iter(populations), "")
        if populations:
            result = result.assign({name: result[name].where(populations[self.population])})
        names = {
            name,
            *also,
            "failed",
            *map(result[name].attrs.get, ("explained_by", "trusted_by")),
        }
        result = result[[each for each in result if each in names]].load()
        self.result = result.sortby([axis for axis in sides if axis != "case"])
        self.name, self.sides = name, sides

    def of(self, data: xr.DataArray) -> Array:
        """Over members, the median or the commonest code. A missing time counts as the longest."""
        data = data.broadcast_like(self.result[self.sides]).transpose(*self.sides, ...)
        members = [axis for axis in MEMBERS if axis in data.dims and axis not in self.sides]
        if not members:
            return data.values
        if "flag_values" in data.attrs:
            return np.asarray(
                np.argmax([(data == code).sum(members) for code in data.attrs["flag_values"]], 0)
            )
        return (
            mean_with_error(data, None, members)[0]
            if self.population
            else np.asarray(percentiles(data, [0.5], members)[0])
        )

    def reasons(self, look: Look) -> tuple[Array, list[tuple[str, str]]]:
        """The code that colours a cell without a value, and each code's colour and words."""
        result, data = self.result, self.result[self.name]
        coded = self.name if meanings_of(data) else data.attrs.get("explained_by", "failed")
        meanings = result[coded].attrs["flag_meanings"].split()
        keys = [
            (look.code_color(meanings[code], code), words)
            for code, words in enumerate(meanings_of(result[coded]))
        ]
        if coded == "failed" != self.name:
            keys[0] = (
                look.code_color("none_in_time"),
                f"no {self.population}"
                if self.population
                else data.attrs.get("nan_means", "no value"),
            )
        if coded != self.name or "failed" in meanings:
            return self.of(result[coded]), keys
        codes = np.where(self.of(result.failed) > 0, len(keys), self.of(result[coded]))
        return codes, [*keys, (look.code_color("failed"), "failed")]


def draw(page: Page, place: Place, chart: Chart, results: list[xr.Dataset]) -> None:
    look, name, sides = page.look, str(chart.color), [chart.y[0], str(chart.x)]
    angles = (
        torus.ANGLES
        if look.has_colors("angles")
        and name == torus.ANGLES[0]
        and torus.ANGLES[1] in chart.result
        and not set(MEMBERS) & set(chart.result.dims)
        else ()
    )
    all_cells = [_Cells(result, name, sides, angles) for result in results]
    first = all_cells[0]
    data = first.result[name]
    if any(data.sizes[axis] < results[0].sizes[axis] for axis in sides):
        page.say(
            "{1:,} × {0:,} of {3:,} × {2:,} cells are shown".format(
                *(each.sizes[axis] for each in (data, results[0]) for axis in sides)
            )
        )
    cut = [
        str(axis)
        for axis in page.result[name].dims
        if axis not in chart.result.dims
        and axis in chart.result.coords
        and not chart.result[axis].dims
    ]
    words = data.attrs.get("long_name", name) + f" at {look.position(chart.result, cut)}" * bool(
        cut
    )
    values = np.array([cells.of(cells.result[name]) for cells in all_cells], dtype=float)
    scale = None
    if meanings_of(data):
        place.key_title = label(data) + ", commonest" * bool(first.members)
    elif angles:
        page.say(f"both angles at {look.position(chart.result, cut)}" * bool(cut))
    else:
        words += (
            f", mean of the {first.population}"
            if first.population
            else ", median" * bool(first.members)
        )
        scale = ColorScale(look, data, values, "magma", noise=chart.noise, name=words)
        page.say(scale.scale.remark)
    y, x = (
        Scale(look, first.result[axis], option=option, as_list=_is_list(first.result[axis]))
        for axis, option in zip(sides, ("y_range", "x_range"), strict=True)
    )
    for axes, cells, shown in zip(place.axes, all_cells, values, strict=True):
        result = cells.result
        colors = (
            scale.to_rgba(scale.shown(shown), bytes=True)
            if scale
            else torus.colors_of(*(cells.of(cells.result[each]) for each in angles))
            if angles
            else np.zeros((*shown.shape, 4), np.uint8)
        )
        codes, meanings = cells.reasons(look)
        layers = [
            ((codes == code) & (bool(meanings_of(data)) or np.isnan(shown)), *each)
            for code, each in enumerate(meanings)
        ]
        if (trusted := trust_of(result, name, coded=True)) is not None and look.take(
            "mark_untrusted"
        ):
            layers.append(
                (
                    (cells.of(trusted) == 0) & (cells.of(result.failed) == 0),
                    look.code_color("untrusted"),
                    "untrusted",
                )
            )
        if masked(result).any():
            layers.append((cells.of(masked(result)), look.code_color("masked"), "masked"))
        for chosen, color, meaning in layers:
            if chosen.any():
                colors[chosen] = 255 * to_rgba_array(color)
                place.keys[meaning] = Patch(facecolor=color, edgecolor=ink(0.6), lw=0.5)
        panel = Panel(axes, result, x, y)
        _show(panel, colors)
        place.keys |= additions_for(data).on_map(panel) | draw_upright_bounds(panel)
    if scale:
        place.add_color_bar(scale)
    if angles:
        torus.add_key(look, place, first.result)
    place.share("xy")
