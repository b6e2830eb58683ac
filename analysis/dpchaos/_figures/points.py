"""One variable against another: paths in time, sections, and scatter plots of the starts."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D

from .._engine import code_color
from .._results import Array, has_trait
from .._words import listed
from .additions import additions_for, all_additions
from .chart import Chart
from .curves import shared_name
from .look import FOR_LINES, MOST_NAMED, UNTRUSTED, ink, line_width
from .page import Page, Place
from .scales import ColorScale, Panel, Scale, meanings_of
from .selection import MEMBERS, parts, start_axes, trust_of
from .theory import draw_upright_bounds

WORDS = "one variable against another"
_MOST_POINTS = 4_000_000  # In a panel.
_MOST_PATHS = 200
_DENSE = 5000  # Points that are better rasterised.


def _dot_area(panel: Panel, x: Array, y: Array, ink_per_area: float) -> float:
    """In square points. A periodic orbit's few dots are large, however often they repeat."""
    shown = np.isfinite(x + y)
    if not shown.any():
        return 1
    distinct = np.count_nonzero(np.histogram2d(x[shown], y[shown], 200)[0])
    side = panel.axes.bbox.width / panel.axes.figure.dpi
    return float(np.clip(ink_per_area * side**2 / distinct, 0.12, 20))


class _Points:
    def __init__(self, page: Page, place: Place, chart: Chart, results: list[xr.Dataset]) -> None:
        self.page, self.place, self.chart, self.look = page, place, chart, page.look
        axes = [
            axis
            for axis in chart.axes_of(chart.x, *chart.y, chart.color, chart.lines)
            if axis not in chart.panels
        ]
        self.overlaid = [axis for axis in axes if axis in start_axes(chart.result)]
        self.own = [axis for axis in axes if axis not in self.overlaid]
        self.is_path = any(axis.startswith("time") for axis in self.own)
        self.is_sweep = chart.x in self.overlaid
        self.results = [self._thinned(result) for result in results]
        self.sizes = {axis: self.results[0].sizes[axis] for axis in (*self.overlaid, *self.own)}
        self.additions = additions_for(chart.result[chart.y[0]])
        self.is_inked = self.is_sweep or self.additions.do_orbits_merge(results[0])

    def _thinned(self, result: xr.Dataset) -> xr.Dataset:
        def orbits() -> int:
            return int(np.prod([result.sizes[axis] for axis in self.overlaid]))

        length, count = int(np.prod([result.sizes[axis] for axis in self.own])), orbits()
        while orbits() > max(
            1, min(_MOST_POINTS // length, _MOST_PATHS if self.is_path else count)
        ):
            result = result.isel(
                {max(self.overlaid, key=result.sizes.__getitem__): slice(None, None, 2)}
            )
        if orbits() < count:
            self.page.say(f"{orbits():,} of {count:,} starts are shown")
        return result

    def _table(self, data: xr.DataArray) -> Array:
        """With a row for each start, and a column for each point of its own axis."""
        values: Array = data.variable.set_dims(self.sizes).values  # type: ignore[no-untyped-call]
        return values.reshape(int(np.prod([self.sizes[axis] for axis in self.overlaid])), -1)

    def _scale(self, names: tuple[str, ...], option: str) -> Scale:
        variables = [self.results[0][name] for name in names]
        values = np.concatenate(
            [result[name].values.ravel() for result in self.results for name in names]
        )
        scale = Scale(
            self.look,
            variables[0],
            values,
            option=option,
            least_span=self.additions.least_span(self.chart.result, names[0]),
            noise=max(self.chart.noise, self.additions.noise),
            name=self.additions.short_name(variables[0]) or shared_name(variables),
        )
        self.page.say(scale.remark)
        return scale

    def _key(self, color: Any) -> Line2D:
        return Line2D(
            [],
            [],
            color=color,
            marker="" if self.is_path else "o",
            markersize=3,
            linestyle="-" if self.is_path else "",
        )

    def _colors_of_values(self, name: str) -> list[Array]:
        data = self.chart.result[name]
        tables = [self._table(result[name]) for result in self.results]
        if meanings := meanings_of(data):
            palette = to_rgba_array(
                [code_color(each, code) for code, each in enumerate(data.flag_meanings.split())]
            )
            palette[palette[:, :3].min(axis=1) > 0.9] = to_rgba_array(ink(0.2))
            codes = np.nan_to_num(tables).astype(int)
            self.place.keys |= {
                meanings[code]: self._key(palette[code])
                for code in np.unique(codes[np.isfinite(tables)])
            }
            return list(palette[codes])
        scale = ColorScale(
            self.look,
            data,
            data.values
            if self.chart.is_axis(name)
            else np.array([result[name].values for result in self.results]),
            FOR_LINES,
            noise=self.chart.noise,
        )
        self.place.add_color_bar(scale)
        colors = scale.to_rgba(scale.shown(np.ravel(tables))).reshape(*np.shape(tables), 4)
        if (missing := np.isnan(np.asarray(tables, float))).any():
            colors[missing] = to_rgba_array(ink(0.25))
            self.place.keys[data.attrs.get("nan_means", "no value")] = self._key(ink(0.25))
        return list(colors)

    def _colors(self, variant: int) -> list[Array]:
        """For each panel, by start and point. Either of those two lengths may be 1."""
        chart, first = self.chart, self.results[0]
        count = int(np.prod([self.sizes[axis] for axis in self.overlaid]))
        named = [name for name in (chart.lines or chart.color,) if name and chart.is_axis(name)]
        is_few = bool(named) and (
            named == ["case"] or (chart.color is None and self.sizes[named[0]] <= MOST_NAMED)
        )
        if (chart.color or named) and not is_few:
            return self._colors_of_values(chart.color or named[0]) if variant == 0 else self._kept
        if (
            not named
            and len(chart.y) == 1
            and self.own
            and 1 < count <= MOST_NAMED
            and self.is_path
        ):
            named = self.overlaid
        if named:
            groups = list(parts(first, named, count))
            palette = to_rgba_array(self.look.line_colors(len(groups)))
            self.place.keys |= {
                self.look.position(each, named): self._key(color)
                for each, color in zip(groups, palette, strict=True)
            }
            index = xr.DataArray(
                np.arange(len(groups)).reshape([self.sizes[axis] for axis in named]), dims=named
            )
            colors = palette[self._table(index)[:, :1]]
        elif len(chart.y) == 1 and self.own and self.is_inked:
            colors = to_rgba_array(ink())[None]
        elif len(chart.y) == 1 and self.own and count > 1:
            self.page.say("a colour for each orbit")
            colors = self.look.colormap("turbo")(np.arange(count)[:, None] * 0.618 % 1)
        else:
            colors = to_rgba_array(self.look.line_colors(len(chart.y))[variant])[None]
        return [colors] * len(self.results)

    def _draw_paths(self, panel: Panel, x: Array, y: Array, colors: Array, variant: int) -> None:
        style: dict[str, Any] = {
            "lw": line_width(0.7 if x.size < 3000 else 0.4),
            "ls": ("-", "--", ":")[variant % 3 if self.is_colored else 0],
            "rasterized": x.size > 10 * _DENSE,
        }
        for row, along in zip(np.stack([x, y], axis=-1), colors, strict=True):
            if (along == along[0]).all():
                panel.axes.plot(*row.T, color=along[0], **style)
            else:
                panel.axes.add_collection(
                    LineCollection(
                        list(np.stack([row[:-1], row[1:]], 1)),
                        colors=along,
                        capstyle="round",
                        **style,
                    )
                )
        panel.axes.autoscale_view()

    def _draw_one(self, panel: Panel, name: str, colors: Array, variant: int) -> None:
        result = panel.result
        x, y = panel.x(self._table(result[self.chart.x])), panel.y(self._table(result[name]))
        colors = np.broadcast_to(colors, (*x.shape, 4))
        verdict = trust_of(result, self.chart.color or name, coded=True)
        until = trust_of(result, name, coded=False) if self.is_path else None
        if until is not None or (verdict is not None and self.look.take("mark_untrusted")):
            doubtful = self._table(
                result[self.own[0]] > until if until is not None else xr.DataArray(verdict) == 0
            )
            colors = np.where(doubtful[..., None], to_rgba_array(UNTRUSTED), colors)
            self.place.keys |= {"untrusted": self._key(UNTRUSTED)} if doubtful.any() else {}
        shown = np.isfinite(x + y)
        if self.is_path:
            self._draw_paths(panel, x, y, colors, variant)
        else:
            marker = "os^D"[variant % 4 if self.is_colored else 0]
            panel.axes.scatter(
                x[shown],
                y[shown],
                _dot_area(panel, x, y, 900 if not self.own else 60 if self.is_inked else 250),
                colors[shown],
                marker=marker,
                lw=0,
                rasterized=bool(shown.sum() > _DENSE),
            )
        self.missing += 0 if self.own else int((~shown).sum())
        if has_trait(panel.y.data.attrs, "padded") and self.chart.is_axis(self.chart.x):
            panel.axes.update_datalim([(x.min(), 1), (x.max(), 1)], updatey=False)
            if empty := int((~shown.any(axis=1)).sum()):
                self.page.say(f"{empty} of {len(x)} starts have {panel.y.data.nan_means}")
        if not shown.any():
            panel.axes.text(0.5, 0.5, "no points", ha="center", transform=panel.axes.transAxes)

    def draw(self) -> None:
        chart = self.chart
        self.missing = 0
        self.is_colored = bool(chart.color or chart.lines)
        x, y = self._scale((str(chart.x),), "x_range"), self._scale(chart.y, "y_range")
        panels = [
            Panel(axes, result, x, y).set_up()
            for axes, result in zip(self.place.axes, self.results, strict=True)
        ]
        self.page.say(self.additions.about_points(chart.result, self.look))
        for variant, name in enumerate(chart.y):
            self._kept: list[Array] = self._colors(variant)
            for panel, colors in zip(panels, self._kept, strict=True):
                self._draw_one(panel, name, colors, variant)
            if len(chart.y) > 1:
                key = self._key(ink(0.7) if self.is_colored else self._kept[0][0, 0])
                if self.is_colored:
                    key.set(
                        **(
                            {"ls": ("-", "--", ":")[variant % 3]}
                            if self.is_path
                            else {"marker": "os^D"[variant % 4]}
                        )
                    )
                self.place.keys[chart.result[name].long_name] = key
        for panel in panels:
            for additions in all_additions(panel.result):
                self.place.keys |= additions.over_points(panel, self.page)
            self.place.keys |= draw_upright_bounds(panel) if self.is_sweep else {}
        if x.data.attrs.get("units") == y.data.attrs.get("units") == "m" and self.is_path:
            for panel in panels:
                panel.axes.set_aspect(
                    "equal", adjustable="box" if x.limits or y.limits else "datalim"
                )
        if self.missing:
            self.page.say(
                f"leaving out {self.missing:,} of the starts: "
                + y.data.attrs.get("nan_means", "no value")
            )
        mixed = [
            axis
            for axis in self.overlaid
            if axis not in (*MEMBERS, chart.x, *chart.y, chart.color, chart.lines)
        ]
        if len(self.overlaid) > 1 and mixed and not self.own:
            self.page.say(f"all values of {listed(mixed)} together")
        self.place.share("" if self.own else "xy")


def draw(page: Page, place: Place, chart: Chart, results: list[xr.Dataset]) -> None:
    _Points(page, place, chart, results).draw()
