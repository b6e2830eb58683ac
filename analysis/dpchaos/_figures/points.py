"""One variable against another: paths in time, sections, and scatter plots of the starts."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D

from .._engine import code_color
from .._results import Array, has_trait
from .._trust import untrusted, verdict_of
from .._words import listed, why_missing
from .additions import additions_for, all_additions
from .chart import Chart
from .curves import shared_name
from .look import MOST_NAMED, UNTRUSTED, for_lines, grown, ink, line_width
from .page import Page, Place, Style, line_key, write_in_middle
from .scales import ColorScale, Panel, Scale, Side, meanings_of
from .selection import MEMBERS, count_of, parts, start_axes, thinned
from .theory import draw_upright_bounds

_MOST_POINTS = 4_000_000  # In a panel.
_MOST_PATHS = 200
_DENSE = 5000  # More points than this are rasterised in a PDF or an SVG.


def _dot_area(panel: Panel, x: Array, y: Array, ink_per_area: float) -> float:
    """In square points. The fewer distinct places the dots fall on, the larger they are."""
    shown = np.isfinite(x + y)
    if not shown.any():
        return 1
    distinct = np.count_nonzero(np.histogram2d(x[shown], y[shown], 200)[0])
    side = panel.axes.bbox.width / panel.axes.figure.dpi
    return float(
        np.clip(ink_per_area * side**2 / distinct, 0.12 * grown(1) ** 2, 20 * grown(1) ** 2)
    )


class _Points:
    """Each panel overlays starts, and a start may have many points along an axis of its own."""

    def __init__(self, page: Page, place: Place, chart: Chart, results: list[xr.Dataset]) -> None:
        self.page, self.place, self.chart, self.look = page, place, chart, page.look
        axes = chart.axes_of(chart.x, *chart.y, chart.color, chart.lines)
        self.own = [axis for axis in axes if axis not in start_axes(chart.result)]
        self.overlaid = [axis for axis in axes if axis not in (*self.own, *chart.panels)]
        self.is_path = any(axis.startswith("time") for axis in self.own)
        self.is_sweep = chart.x in self.overlaid
        self.is_colored = bool(chart.color or chart.lines)
        most = _MOST_POINTS // count_of(results[0], self.own)
        most = min(most, _MOST_PATHS) if self.is_path else most
        self.results = [thinned(result, self.overlaid, most) for result in results]
        self.count = count_of(self.results[0], self.overlaid)
        page.say_shown(self.count, count_of(results[0], self.overlaid), "starts")
        self.sizes = {axis: self.results[0].sizes[axis] for axis in (*self.overlaid, *self.own)}
        self.additions = additions_for(chart.result[chart.y[0]])
        self.is_black = self.is_sweep or self.additions.do_orbits_merge(results[0])
        self.missing = 0

    def _table(self, data: xr.DataArray) -> Array:
        """With a row for each start, and a column for each point of its own axis."""
        values: Array = data.variable.set_dims(self.sizes).values  # type: ignore[no-untyped-call]
        return values.reshape(self.count, -1)

    def _scale(self, names: tuple[str, ...], side: Side) -> Scale:
        variables = [self.results[0][name] for name in names]
        values = np.concatenate([np.ravel(each[name]) for each in self.results for name in names])
        span = self.additions.least_span(self.chart.result, names[0])
        noise = max(self.chart.noise, self.additions.noise)
        name = self.additions.short_name(variables[0]) or shared_name(variables)
        scale = Scale(
            self.look, variables[0], values, side=side, least_span=span, noise=noise, name=name
        )
        self.page.say(scale.remark)
        return scale

    def _form(self, variant: int) -> Style:
        """Dashes or markers tell the variables on y apart, if the colours show something else."""
        variant = variant if self.is_colored else 0
        if self.is_path:
            return {"linestyle": ("-", "--", ":")[variant % 3]}
        return {"marker": "os^D"[variant % 4]}

    def _key(self, color: Any, variant: int = 0) -> Line2D:
        return line_key(color, markersize=grown(3), **{"linestyle": ""} | self._form(variant))

    def _colors_of_values(self, name: str) -> list[Array]:
        data = self.chart.result[name]
        tables = [self._table(result[name]) for result in self.results]
        if meanings := meanings_of(data):
            words = data.flag_meanings.split()
            palette = to_rgba_array([code_color(each, code) for code, each in enumerate(words)])
            palette[palette[:, :3].min(axis=1) > 0.9] = to_rgba_array(ink(0.2))  # Not white.
            codes = np.nan_to_num(tables).astype(int)
            for code in np.unique(codes[np.isfinite(tables)]):
                self.place.keys[meanings[code]] = self._key(palette[code])
            return list(palette[codes])
        sources = [data] if self.chart.is_axis(name) else [each[name] for each in self.results]
        scale = ColorScale(self.look, data, np.array(sources), for_lines(), noise=self.chart.noise)
        self.place.add_color_bar(scale)
        colors = scale.colors_of(np.ravel(tables)).reshape(*np.shape(tables), 4)
        if (missing := np.isnan(np.asarray(tables, float))).any():
            colors[missing] = to_rgba_array(ink(0.25))
            self.place.keys[why_missing(data)] = self._key(ink(0.25))
        return list(colors)

    def _colors_of_groups(self, axes: list[str]) -> Array:
        """One for each point of these axes, with an entry in the legend."""
        groups = parts(self.results[0], axes, self.count)
        palette = to_rgba_array(self.look.line_colors(len(groups)))
        for group, color in zip(groups, palette, strict=True):
            self.place.keys[self.look.position(group, axes)] = self._key(color)
        index = np.arange(len(groups)).reshape([self.sizes[axis] for axis in axes])
        return np.asarray(palette[self._table(xr.DataArray(index, dims=axes))[:, :1]])

    def _colors(self, variant: int) -> list[Array]:
        """For each panel, RGBA by start and point. Either of those two lengths may be 1."""
        chart = self.chart
        has_orbits = len(chart.y) == 1 and bool(self.own)
        if by := chart.lines or chart.color:
            if by != "case" and (chart.color or self.sizes[by] > MOST_NAMED):
                return self._colors_of_values(chart.color or by)
            colors = self._colors_of_groups([by])
        elif has_orbits and self.is_path and 1 < self.count <= MOST_NAMED:
            colors = self._colors_of_groups(self.overlaid)
        elif has_orbits and self.is_black:
            colors = to_rgba_array(ink())[None]
        elif has_orbits and self.count > 1:
            self.page.say("a colour for each orbit")
            # Steps of the golden ratio give neighbouring orbits distant colours.
            colors = self.look.colormap("turbo")(np.arange(self.count)[:, None] * 0.618 % 1)
        else:
            colors = to_rgba_array(self.look.line_colors(len(chart.y))[variant])[None]
        return [colors] * len(self.results)

    def _draw_paths(self, panel: Panel, x: Array, y: Array, colors: Array, style: Style) -> None:
        style |= {"lw": line_width(0.7 if x.size < 3000 else 0.4)}
        style |= {"rasterized": x.size > 10 * _DENSE}
        for row, along in zip(np.stack([x, y], axis=-1), colors, strict=True):
            if (along == along[0]).all():
                panel.axes.plot(*row.T, color=along[0], **style)
            else:
                segments = list(np.stack([row[:-1], row[1:]], 1))
                path = LineCollection(segments, colors=along, capstyle="round", **style)
                panel.axes.add_collection(path)
        panel.axes.autoscale_view()

    def _draw_one(self, panel: Panel, name: str, colors: Array, variant: int) -> None:
        result = panel.result
        x, y = panel.x(self._table(result[self.chart.x])), panel.y(self._table(result[name]))
        colors = np.broadcast_to(colors, (*x.shape, 4))
        judged = name if self.is_path else self.chart.color or name
        if verdict_of(result, judged) is not None and (
            self.is_path or self.look.options.mark_untrusted
        ):
            doubtful = self._table(untrusted(result, judged)) & np.isfinite(x + y)
            colors = np.where(doubtful[..., None], to_rgba_array(UNTRUSTED), colors)
            self.place.keys |= {"untrusted": self._key(UNTRUSTED)} if doubtful.any() else {}
        shown, style = np.isfinite(x + y), self._form(variant)
        if self.is_path:
            self._draw_paths(panel, x, y, colors, style)
        else:
            area = _dot_area(panel, x, y, 900 if not self.own else 60 if self.is_black else 250)
            style |= {"lw": 0, "rasterized": bool(shown.sum() > _DENSE)}
            panel.axes.scatter(x[shown], y[shown], area, colors[shown], **style)
        self.missing += 0 if self.own else int((~shown).sum())
        if has_trait(panel.y.data.attrs, "padded") and self.chart.is_axis(self.chart.x):
            panel.axes.update_datalim([(x.min(), 1), (x.max(), 1)], updatey=False)
            if empty := int((~shown.any(axis=1)).sum()):
                self.page.say(f"{empty} of {len(x)} starts have {panel.y.data.nan_means}")
        if not shown.any():
            write_in_middle(panel.axes, "no points")

    def draw(self) -> None:
        chart = self.chart
        x, y = self._scale((str(chart.x),), "x"), self._scale(chart.y, "y")
        pairs = zip(self.place.axes, self.results, strict=True)
        panels = [Panel(axes, result, x, y).set_up() for axes, result in pairs]
        self.page.say(self.additions.about_points(chart.result, self.look))
        for variant, name in enumerate(chart.y):
            if variant == 0 or not self.is_colored:
                all_colors = self._colors(variant)
            for panel, colors in zip(panels, all_colors, strict=True):
                self._draw_one(panel, name, colors, variant)
            if len(chart.y) > 1:
                color = ink(0.7) if self.is_colored else all_colors[0][0, 0]
                self.place.keys[chart.result[name].long_name] = self._key(color, variant)
        for panel in panels:
            for additions in all_additions(panel.result):
                self.place.keys |= additions.over_points(panel, self.page)
            self.place.keys |= draw_upright_bounds(panel) if self.is_sweep else {}
            if x.data.attrs.get("units") == y.data.attrs.get("units") == "m" and self.is_path:
                panel.axes.set_aspect("equal", "box" if x.limits or y.limits else "datalim")
        if self.missing:
            self.page.say(f"leaving out {self.missing:,} of the starts: {why_missing(y.data)}")
        placed = (*MEMBERS, chart.x, *chart.y, chart.color, chart.lines)
        mixed = [axis for axis in self.overlaid if axis not in placed]
        if len(self.overlaid) > 1 and mixed and not self.own:
            self.page.say(f"all values of {listed(mixed)} together")
        self.place.share("" if self.own else "xy")


def draw(page: Page, place: Place, chart: Chart, results: list[xr.Dataset]) -> None:
    _Points(page, place, chart, results).draw()
