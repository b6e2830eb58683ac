"""A variable over two axes."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch

from .._engine import InputError, fates_of
from .._numerics.members import mean_with_error, percentiles
from .._results import Array, config_of
from .._trust import untrusted, verdict_of
from .._words import joined, why_missing
from . import overlays, torus
from .additions import additions_for
from .chart import Chart
from .look import Look, grown, ink
from .page import Keys, Page, Place
from .scales import ColorScale, Panel, Scale, code_words, is_log, label, meanings_of
from .selection import MEMBERS, masked, off_section
from .theory import draw_edge_of_shell, draw_upright_bounds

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
    if scale.log and scale.data.values[0] <= 0:
        raise InputError(f"a log scale of a map's {scale.name} needs all its values above 0")
    centers = np.log(scale(scale.data.values)) if scale.log else scale(scale.data.values)
    padded = np.pad(centers, 1, "reflect", reflect_type="odd")
    edges = (padded[1:] + padded[:-1]) / 2
    return np.asarray(np.exp(edges) if scale.log else edges)


def _are_alike(x: Scale, y: Scale) -> bool:
    """Whether a length means the same along both."""
    kinds = {(each.data.attrs.get("units"), each.power) for each in (x, y)}
    return len(kinds) == 1 and not (x.log or y.log or x.names or y.names)


def _show(panel: Panel, colors: Array) -> None:
    across, up = _edges(panel.x), _edges(panel.y)
    is_even = all(np.ptp(np.diff(edges)) <= 0.01 * np.diff(edges).mean() for edges in (across, up))
    # imshow resamples to every output pixel in floats, which takes gigabytes for a poster.
    is_poster = panel.axes.bbox.width > 2000 and colors.size < 1e6
    if is_even and not (panel.x.log or panel.y.log or is_poster):
        extent = (*across[[0, -1]], *up[[0, -1]])
        panel.axes.imshow(colors, origin="lower", extent=extent, aspect="auto")
    else:
        panel.axes.pcolormesh(across, up, colors, rasterized=True)
    panel.axes.set(xlim=across[[0, -1]], ylim=up[[0, -1]])
    if panel.axes.get_box_aspect() and _are_alike(panel.x, panel.y):
        panel.axes.set_box_aspect(np.clip(np.ptp(up) / np.ptp(across), 0.5, 2))
    panel.axes.grid(False)
    panel.set_up()


class _Cells:
    """The cells of one panel, sorted along both sides. A large map is thinned before it is read."""

    def __init__(
        self, result: xr.Dataset, name: str, sides: list[str], also: Sequence[str]
    ) -> None:
        steps = {axis: -(-result.sizes[axis] // _MOST_CELLS) for axis in sides}
        result = result.isel({axis: slice(None, None, step) for axis, step in steps.items()})
        self.members = [axis for axis in MEMBERS if axis in result[name].dims and axis not in sides]
        populations = additions_for(result[name]).populations(result) if self.members else {}
        self.population = next(iter(populations), "")
        if populations:
            result = result.assign({name: result[name].where(populations[self.population])})
        linked = map(result[name].attrs.get, ("explained_by", "trusted_by"))
        names = {name, "failed", "on_section", *also, *linked}
        result = result[[each for each in result if each in names]].load()
        self.result = result.sortby([axis for axis in sides if axis != "case"])
        self.name, self.sides = name, sides

    def of(self, data: xr.DataArray) -> Array:
        """One value for each cell: over members, the commonest code, the mean or the median."""
        data = data.broadcast_like(self.result[self.sides]).transpose(*self.sides, ...)
        members = [axis for axis in MEMBERS if axis in data.dims and axis not in self.sides]
        if not members:
            return data.values
        if "flag_values" in data.attrs:
            counts = [(data == code).sum(members) for code in data.attrs["flag_values"]]
            return np.asarray(np.argmax(counts, 0))
        if self.population:
            return mean_with_error(data, None, members)[0]
        return np.asarray(percentiles(data, [0.5], members)[0])


def _paint_codes(look: Look, cells: _Cells, values: Array, colors: Array) -> Keys:
    """Paints the cells of a coded variable, and those that have a fate in place of a value."""
    result, data = cells.result, cells.result[cells.name]
    explained_by = data.attrs.get("explained_by", "")
    reasons = result[explained_by or "failed"]
    codes, reason_codes = (each.attrs.get("flag_meanings", "").split() for each in (data, reasons))
    why = np.where(cells.of(masked(result)), np.nan, cells.of(reasons))
    if cells.name != "on_section":
        why = np.where(cells.of(off_section(result, cells.members)), -1, why)
    is_marked = verdict_of(result, cells.name) is not None and look.options.mark_untrusted
    is_doubtful = is_marked and cells.of(untrusted(result, cells.name).astype(float)) > 0
    rows = np.stack(np.broadcast_arrays(values, why, is_doubtful), -1, dtype=float).tobytes()
    missing = data.attrs.get("nan_means", "")
    meanings, found = fates_of(cells.name, explained_by, missing, codes, reason_codes, rows)
    fates = np.frombuffer(found, "u1").reshape(values.shape)
    layers = [((values == i) & (fates >= len(meanings)), i, each) for i, each in enumerate(codes)]
    layers += [(fates == i, i, each) for i, each in enumerate(meanings)]
    keys: Keys = {}
    for chosen, index, meaning in layers:
        if chosen.any():
            color, words = look.code_color(meaning, index), code_words(meaning)
            if meaning == "none_in_time" and not (explained_by or codes):
                words = f"no {cells.population}" if cells.population else why_missing(data)
            colors[chosen] = 255 * to_rgba_array(color)
            keys[words] = Patch(facecolor=color, edgecolor=ink(0.6), lw=grown(0.5))
    return keys


def draw(page: Page, place: Place, chart: Chart, results: list[xr.Dataset]) -> None:
    look, name, sides = page.look, str(chart.color), [chart.y[0], str(chart.x)]
    whole = chart.result
    has_angles = look.has_colors("angles") and name == torus.ANGLES[0] and torus.ANGLES[1] in whole
    angles = torus.ANGLES if has_angles and not set(MEMBERS) & set(whole.dims) else ()
    all_cells = [_Cells(result, name, sides, angles) for result in results]
    first, data = all_cells[0], all_cells[0].result[name]
    kept, full = (f"{each.sizes[sides[1]]:,} × {each.sizes[sides[0]]:,}" for each in (data, whole))
    if kept != full:
        page.say(f"{kept} of {full} cells are shown")
    cuts = [str(axis) for axis in page.result[name].dims if axis in whole.coords]
    at = look.position(whole, [axis for axis in cuts if not whole[axis].dims])
    values = np.array([cells.of(cells.result[name]) for cells in all_cells], dtype=float)
    scale = None
    if meanings_of(data):
        place.key_title = joined(label(data), "commonest" if first.members else "")
    elif angles:
        page.say(f"both angles at {at}" if at else "")
    else:
        words = joined(data.attrs.get("long_name", name), at, by=" at ")
        if first.members:
            words += f", mean of the {first.population}" if first.population else ", median"
        scale = ColorScale(look, data, values, "magma", noise=chart.noise, name=words)
        page.say(scale.scale.remark)
    page.say(config_of(whole).section_text())
    up, across = (first.result[axis] for axis in sides)
    y = Scale(look, up, side="y", as_list=_is_list(up) and not look.wants_log("y"))
    x = Scale(look, across, side="x", as_list=_is_list(across) and not look.wants_log("x"))
    for axes, cells, shown in zip(place.axes, all_cells, values, strict=True):
        if angles:
            colors = torus.colors_of(*(cells.of(cells.result[each]) for each in angles))
        else:
            colors = scale.colors_of(shown, True) if scale else np.zeros((*shown.shape, 4), "u1")
        place.keys |= _paint_codes(look, cells, shown, colors)
        panel = Panel(axes, cells.result, x, y)
        _show(panel, colors)
        place.keys |= additions_for(data).on_map(panel) | draw_upright_bounds(panel)
        place.keys |= draw_edge_of_shell(panel) | overlays.draw(page, panel)
    if scale:
        place.add_color_bar(scale)
    if angles:
        torus.add_key(look, place, first.result)
    place.share("xy")
