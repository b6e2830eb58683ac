"""Variables along one axis, with a line for each point of another."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from .._engine import InputError
from .._numerics.members import median_of
from .._results import Array
from .additions import additions_for
from .chart import Chart
from .look import FOR_LINES, MOST_NAMED, UNTRUSTED, ink, line_width, nth_color
from .page import Keys, Page, Place, set_title
from .scales import ColorScale, Panel, Scale, meanings_of
from .selection import MEMBERS, masked, parts, trust_of
from .series import Series, series_of
from .theory import draw_upright_bounds

WORDS = "curves"
_MOST_LINES = 200
_DASHES = ("-", "--", ":", "-.")
_MARKERS = "os^D"


def shared_name(variables: list[xr.DataArray]) -> str:
    """Such as "energy" for the kinetic and the potential one, and "angle" for both arms'."""
    names = [str(each.attrs.get("long_name", each.name)).split() for each in variables]
    common = [word for word in names[0] if all(word in name for name in names)]
    while len(names) > 1 and common and common[-1] in ("of", "arm", "for", "in", "rod"):
        common.pop()
    return " ".join(common) or "value"


def shade_untrusted(panel: Panel, name: str) -> Keys:
    """On a time axis, from the moment that the first verified trajectory is in doubt."""
    end = panel.axes.get_xlim()[1]
    times = trust_of(panel.result, name, coded=False)
    if times is None or (until := float(panel.x(times.min()))) >= end:
        return {}
    return {"untrusted": panel.axes.axvspan(until, end, color=UNTRUSTED, alpha=0.25, lw=0)}


def _is_rough(y: Array) -> bool:
    """Lines between the points of a fractal would show what was not computed."""
    steps = np.diff(y[np.isfinite(y)])
    return y.size > 150 and steps.size > 1 and bool(np.mean(steps[1:] * steps[:-1] < 0) > 0.1)


class _Curves:
    def __init__(self, page: Page, place: Place, chart: Chart, results: list[xr.Dataset]) -> None:
        self.page, self.place, self.chart, self.look = page, place, chart, page.look
        result, x = chart.result, chart.x
        self.data = result[chart.y[0]]
        own = self.data.attrs.get("own_axis")
        if own in self.data.dims and own not in (x, chart.lines) and result.sizes[own] > MOST_NAMED:
            raise InputError(
                f"{chart.y[0]} also lies on the axis {own}; slice it, or give it as x or lines"
            )
        self.is_history = str(x).startswith("time")
        self.is_pooled = bool(set(MEMBERS) & set(self.data.dims) - {x, chart.lines})
        self.lines = [chart.lines] if chart.lines else []
        self.count = result.sizes[chart.lines] if chart.lines else 1
        is_numeric = x is not None and x not in ("case", *MEMBERS)
        self.results = [
            self._needed(each).sortby(x) if is_numeric else self._needed(each) for each in results
        ]
        self.starts = [list(parts(each, self.lines, _MOST_LINES)) for each in self.results]
        self.series = [[self._series(start) for start in starts] for starts in self.starts]
        every = [each for panel in self.series for start in panel for each in start]
        self.variants = list(dict.fromkeys(each.words for each in every))
        axis = self.results[0][x] if x else xr.DataArray([""], attrs={"long_name": ""})
        self.at = axis.values
        self.x = Scale(self.look, axis, option="x_range", as_list=x == "start" and axis.size <= 24)
        self.is_joined = is_numeric and (self.is_pooled or not meanings_of(self.data))
        values = np.concatenate([np.ravel(each.y) for each in every] or [np.zeros(0)])
        is_share = (self.is_pooled and meanings_of(self.data)) or "shown_with" in self.data.attrs
        shown = xr.DataArray(0.0, name="share of the members") if is_share else self.data
        name = "" if is_share else shared_name([result[name] for name in chart.y])
        self.y = Scale(self.look, shown, values, option="y_range", noise=chart.noise, name=name)
        page.say(self.y.remark)
        self.naming = "legend"  # How lines are told apart: by "legend", "bar", or not in a "crowd".
        self.colors = self._colors()
        self.intervals: Keys = {}
        self.variant_keys: Keys = {}
        self.gaps, self.gap_key = 0, Line2D([], [], ls="")

    def _needed(self, result: xr.Dataset) -> xr.Dataset:
        """Without the histories of other variables, which may be large."""
        others = [
            name
            for name, each in result.items()
            if name not in self.chart.y and each.size > result.failed.size * MOST_NAMED
        ]
        return result.drop_vars(others)

    def _series(self, start: xr.Dataset) -> list[Series]:
        names = self.chart.y
        return [
            each._replace(
                words=", ".join(
                    filter(None, (start[name].long_name if len(names) > 1 else "", each.words))
                )
            )
            for name in names
            for each in series_of(start, name, self.chart.x)
        ]

    def _colors(self) -> list[Any]:
        """Of the lines or, if there is one, of its series."""
        lines = self.chart.lines
        if lines is None:
            are_arms = [name[-1] for name in self.chart.y] == ["1", "2"] and len(self.variants) == 2
            return (
                list(self.look.arm_colors())
                if are_arms
                else self.look.line_colors(len(self.variants))
            )
        shown = self.starts[0]
        if len(shown) < self.count and lines not in MEMBERS:
            self.page.say(f"{len(shown)} of {self.count:,} lines are shown")
        if lines != "case" and (
            self.chart.color or (self.count > MOST_NAMED and lines not in MEMBERS)
        ):
            axis = self.chart.result[lines]
            scale = ColorScale(self.look, axis, axis.values, FOR_LINES)
            self.place.add_color_bar(scale)
            self.naming = "bar"
            return list(scale.to_rgba(scale.shown([each[lines].item() for each in shown])))
        self.naming = "crowd" if self.count > (24 if lines == "case" else MOST_NAMED) else "legend"
        return (
            [nth_color(0)] * len(shown)
            if self.naming == "crowd"
            else self.look.line_colors(len(shown))
        )

    def _style(self, series: Series, line: int, color: str = "") -> dict[str, Any]:
        variant = self.variants.index(series.words)
        is_long = self.at.size >= 60
        style: dict[str, Any] = {"color": color or self.colors[line if self.lines else variant]}
        form = variant % 4 if self.lines or not is_long else 0
        style["ls"] = (
            _DASHES[form] if self.is_joined and (self.is_history or not _is_rough(series.y)) else ""
        )
        if not (self.is_history and is_long) and not (self.naming != "legend" and style["ls"]):
            style |= {
                "marker": _MARKERS[form],
                "ms": 1.4 if is_long else 3 if form == 0 else 2.4,
                "mew": 0 if is_long else 0.6,
            }
            style |= {"mfc": "none"} if form and not is_long else {}
        style["lw"] = line_width(0.45 if self.naming == "crowd" else 0.7 if form else 0.85)
        if self.naming == "crowd":
            style["alpha"] = 0.25
        return style | {"rasterized": self.at.size * len(self.colors) > 50_000}

    def _draw_series(self, panel: Panel, series: Series, line: int) -> Line2D:
        style = self._style(series, line)
        x = self.x(self.at)
        if self.x.names and len(self.colors) > 1:  # Side by side, so that no bar hides another.
            x = x + 0.5 * (
                (line if self.lines else self.variants.index(series.words)) / (len(self.colors) - 1)
                - 0.5
            ) * min(len(self.colors) / 6, 1)
        (drawn,) = panel.axes.plot(x, self.y(np.ravel(series.y)), **style)
        if series.interval is None or self.naming == "crowd":
            return drawn
        low, high = (self.y(np.ravel(each)) for each in series.interval)
        key: Artist
        if not self.is_joined or (series.is_error and x.size < 60):
            panel.axes.vlines(x, low, high, color=style["color"], lw=line_width(0.7))
            key = Line2D([], [], color=ink(0.7), marker="|", ms=7, ls="")
        else:
            panel.axes.fill_between(
                x, low, high, color=style["color"], alpha=0.22, lw=0, rasterized=x.size > 5000
            )
            key = Patch(color=ink(0.2), lw=0)
        self.intervals[series.interval_words] = key
        return drawn

    def _draw_line(
        self, panel: Panel, start: xr.Dataset, line: int, all_series: list[Series]
    ) -> None:
        drawn = [self._draw_series(panel, each, line) for each in all_series]
        if not drawn or self.naming != "legend":
            return
        added, about = None, ""
        if self.is_history and not self.is_pooled and len(self.chart.y) == 1:
            color = self.colors[line] if self.lines else nth_color(4)
            added, about = additions_for(self.data).on_line(
                panel._replace(result=start), self.chart.y[0], color
            )
        if len(self.results) > 1:  # The legend is for all panels.
            set_title(
                panel.axes,
                "\n".join(filter(None, (panel.axes.get_title(), "" if self.lines else about))),
            )
            about = "fit" if added and not self.lines else ""
        if words := ": ".join(filter(None, (self.look.position(start, self.lines), about))):
            self.place.keys[words] = (
                Line2D([], [], color=self.colors[line])
                if self.lines and self.is_joined
                else added or drawn[0]
            )
        for series, each in zip(all_series, drawn, strict=True):
            if series.words:
                self.variant_keys[series.words] = (
                    Line2D([], [], **self._style(series, line, ink(0.7))) if self.lines else each
                )

    def _draw_crowd(self, panel: Panel, shown: int) -> None:
        lines = str(self.chart.lines)
        self.place.keys[f"{shown} of {self.count:,} {lines}s"] = panel.axes.lines[0]
        if (
            len(self.chart.y) > 1
            or self.is_pooled
            or set(panel.result[self.chart.y[0]].dims) != {lines, self.chart.x}
        ):
            return
        data = panel.result[self.chart.y[0]].transpose(lines, ...)
        additions = additions_for(data)
        groups = additions.populations(panel.result) or {"all": xr.DataArray(True)}
        for dash, (words, chosen) in zip(_DASHES, groups.items(), strict=False):
            if chosen.any():
                median = median_of(data.where(chosen).values)
                self.place.keys[f"median of {words}"] = panel.plot(
                    self.at, median, dash, color=ink()
                )
        if self.is_history and len(groups) == 1:
            added, about = additions.on_median(panel, self.chart.y[0], median)
            self.place.keys |= {about if len(self.results) == 1 else "fit": added} if added else {}

    def _mark_doubts_and_gaps(self, panel: Panel) -> None:
        result, name = panel.result, self.chart.y[0]
        data = result[name]
        trusted = trust_of(result, name, coded=True)
        if trusted is not None and not self.is_pooled and self.look.take("mark_untrusted"):
            at = result[self.chart.x] if self.chart.x else xr.DataArray("")
            at, y = xr.broadcast(at, data.where(trusted == 0))
            self.place.keys["untrusted"] = panel.plot(
                at.values.ravel(), y.values.ravel(), "X", color=UNTRUSTED, ms=4
            )
        gaps = data.isnull() & ~masked(result)
        if data.dims == (self.chart.x,) and gaps.any():
            x = self.x(self.at[gaps.values])
            where = panel.axes.get_xaxis_transform()
            (self.gap_key,) = panel.axes.plot(
                x,
                np.ones(x.size),
                ls="",
                marker=3,
                ms=4,
                mew=0.8,
                color=ink(0.5),
                transform=where,
                rasterized=x.size > 5000,
            )
            panel.axes.margins(y=0.07)
        self.gaps += int(gaps.sum())

    def draw(self) -> None:
        for axes, result, starts, series in zip(
            self.place.axes, self.results, self.starts, self.series, strict=True
        ):
            panel = Panel(axes, result, self.x, self.y).set_up()
            for line, (start, each) in enumerate(zip(starts, series, strict=True)):
                self._draw_line(panel, start, line, each)
            if self.naming == "crowd":
                self._draw_crowd(panel, len(starts))
            if self.is_joined:
                axes.update_datalim([(x, 1) for x in self.x(self.at[[0, -1]])], updatey=False)
            if self.is_history:
                axes.margins(x=0)
                self.intervals |= additions_for(self.data).on_histories(
                    panel, self.look
                ) | shade_untrusted(panel, self.chart.y[0])
            else:
                self._mark_doubts_and_gaps(panel)
                self.intervals |= draw_upright_bounds(panel)
        self.place.keys |= self.variant_keys | self.intervals
        if self.gaps:
            total = sum(each[self.chart.y[0]].size for each in self.results)
            words = f"{self.data.attrs.get('nan_means', 'no value')}: {self.gaps:,} of {total:,}"
            self.place.keys[words] = self.gap_key
        self.place.share(
            "xy"
            if len({axes.get_yscale() for axes in self.place.axes}) == 1
            and (self.y.log or not self.is_history)
            else "x"
        )


def draw(page: Page, place: Place, chart: Chart, results: list[xr.Dataset]) -> None:
    _Curves(page, place, chart, results).draw()
