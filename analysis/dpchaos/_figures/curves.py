"""Variables along one axis, with a line for each point of another."""

from typing import Any, Literal

import numpy as np
import xarray as xr
from matplotlib.lines import Line2D
from matplotlib.markers import TICKDOWN
from matplotlib.patches import Patch

from .._engine import InputError
from .._numerics.angles import gathered
from .._numerics.members import median_of
from .._results import Array
from .._trust import untrusted, verdict_of, withheld
from .._words import joined, why_missing
from .additions import additions_for
from .chart import Chart
from .look import MOST_NAMED, UNTRUSTED, for_lines, grown, ink, line_width, nth_color
from .page import Keys, Page, Place, Style, line_key, set_title
from .scales import ColorScale, Panel, Scale, Side, meanings_of
from .selection import MEMBERS, masked, off_section, parts
from .series import Series, series_of
from .theory import draw_upright_bounds

_MOST_LINES = 200
_FEW_MEMBERS = 20
_DASHES = ("-", "--", ":", "-.")
_MARKERS = "os^D"


def shared_name(variables: list[xr.DataArray]) -> str:
    """The words that their names share: "energy" for the kinetic and the potential energy."""
    names = [str(each.attrs.get("long_name", each.name)).split() for each in variables]
    common = [word for word in names[0] if all(word in name for name in names)]
    while len(names) > 1 and common and common[-1] in ("of", "arm", "for", "in", "rod"):
        common.pop()
    return " ".join(common) or "value"


def shade_untrusted(panel: Panel, name: str) -> Keys:
    """Shades a time axis from the earliest time at which a trajectory fails `verify`."""
    is_backward = bool(panel.x.data.min() < 0)
    end = panel.axes.get_xlim()[0 if is_backward else 1]
    times = verdict_of(panel.result, name)
    if times is None or not untrusted(panel.result, name).any():
        return {}
    until = float(panel.x(-times.min() if is_backward else times.min()))
    words = "withheld" if withheld(panel.result, name).any() else "untrusted"
    return {words: panel.axes.axvspan(until, end, color=UNTRUSTED, alpha=0.25, lw=0)}


def _is_rough(y: Array) -> bool:
    """Whether it zigzags like a fractal, so that joining its points would invent values."""
    steps = np.diff(y[np.isfinite(y)])
    return y.size > 150 and steps.size > 1 and bool(np.mean(steps[1:] * steps[:-1] < 0) > 0.1)


class _Curves:
    """A panel has a line for each point of `chart.lines`, and a line may have several series."""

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
        needed = map(self._needed, results)
        self.results = [each.sortby(x) if is_numeric else each for each in needed]
        self.starts = [parts(each, self.lines, _MOST_LINES) for each in self.results]
        self.series = [[self._series(start) for start in starts] for starts in self.starts]
        every = [each for panel in self.series for start in panel for each in start]
        self.variants = list(dict.fromkeys(each.words for each in every))
        axis = self.results[0][x] if x else xr.DataArray([""], attrs={"long_name": ""})
        self.at = axis.values
        self.x = Scale(self.look, axis, side="x", as_list=x == "start" and axis.size <= 24)
        self.is_joined = is_numeric and (self.is_pooled or not meanings_of(self.data))
        values = np.concatenate([np.ravel(each.y) for each in every] or [np.zeros(0)])
        is_share = (self.is_pooled and meanings_of(self.data)) or "shown_with" in self.data.attrs
        shown = xr.DataArray(0.0, name="share of the members") if is_share else self.data
        name = "" if is_share else shared_name([result[name] for name in chart.y])
        side: Side | None = "y" if chart.takes_y_range else None
        self.y = Scale(self.look, shown, values, side=side, noise=chart.noise, name=name)
        page.say(self.y.remark)
        # The lines are identified by a legend or a colour bar, or are an anonymous crowd.
        self.naming: Literal["legend", "bar", "crowd"] = "legend"
        self.colors = self._colors()
        self.intervals: Keys = {}
        self.variant_keys: Keys = {}
        self.gaps, self.gap_key = 0, Line2D([], [], ls="")

    def _needed(self, result: xr.Dataset) -> xr.Dataset:
        """Without the histories of other variables, which may be large."""
        large = {name for name in result if result[name].size > result.failed.size * MOST_NAMED}
        return result.drop_vars(large - set(self.chart.y))

    def _series(self, start: xr.Dataset) -> list[Series]:
        names = self.chart.y
        return [
            each.labelled(start[name].long_name if len(names) > 1 else "")
            for name in names
            for each in series_of(start, name, self.chart.x)
        ]

    def _colors(self) -> list[Any]:
        """One for each line or, without `chart.lines`, for each series. Also sets `naming`."""
        lines, look, shown = self.chart.lines, self.look, self.starts[0]
        if lines is None:
            are_arms = [name[-1] for name in self.chart.y] == ["1", "2"] and len(self.variants) == 2
            return list(look.arm_colors() if are_arms else look.line_colors(len(self.variants)))
        if lines not in MEMBERS:
            self.page.say_shown(len(shown), self.count, "lines")
        is_long_sweep = self.count > MOST_NAMED and lines not in MEMBERS
        if lines != "case" and (self.chart.color or is_long_sweep):
            axis = self.chart.result[lines]
            scale = ColorScale(look, axis, axis.values, for_lines())
            self.place.add_color_bar(scale)
            self.naming = "bar"
            return list(scale.colors_of([each[lines].item() for each in shown]))
        if self.count > (24 if lines == "case" else MOST_NAMED):
            self.naming = "crowd"
            return [nth_color(0)] * len(shown)
        return look.line_colors(len(shown))

    def _color_index(self, series: Series, line: int) -> int:
        return line if self.lines else self.variants.index(series.words)

    def _style(self, series: Series, line: int) -> Style:
        is_long, is_crowd = self.at.size >= 60, self.naming == "crowd"
        form = self.variants.index(series.words) % 4 if self.lines or not is_long else 0
        is_line = self.is_joined and (self.is_history or not _is_rough(series.y))
        style: Style = {"color": self.colors[self._color_index(series, line)]}
        style |= {"ls": _DASHES[form] if is_line else "", "alpha": 0.25 if is_crowd else None}
        style["lw"] = line_width(0.45 if is_crowd else 0.7 if form else 0.85)
        if not (self.is_history and is_long) and (self.naming == "legend" or not is_line):
            large = (
                {"ms": grown(2.4), "mew": grown(0.6), "mfc": "none"}
                if form
                else {"ms": grown(3), "mew": grown(0.6)}
            )
            style |= {
                "marker": _MARKERS[form],
                **({"ms": grown(1.4), "mew": 0} if is_long else large),
            }
        return style | {"rasterized": self.at.size * len(self.colors) > 50_000}

    def _mark_thin_means(self, panel: Panel, series: Series, x: Array, color: Any) -> None:
        """Rings the means of a few members, which would look as sure as those of many."""
        counts = np.zeros(1) if series.members is None else np.ravel(series.members)
        is_thin = (counts > 0) & (counts < _FEW_MEMBERS)
        if is_thin.any() and not self.is_history:
            ring: Style = {
                "ls": "",
                "marker": "o",
                "ms": grown(8),
                "mfc": "none",
                "mew": grown(0.7),
            }
            panel.axes.plot(x[is_thin], self.y(np.ravel(series.y))[is_thin], color=color, **ring)
            self.intervals[f"fewer than {_FEW_MEMBERS} members"] = line_key(ink(0.7), **ring)

    def _draw_series(self, panel: Panel, series: Series, line: int) -> Line2D:
        style, x, count = self._style(series, line), self.x(self.at), len(self.colors)
        if self.x.names and count > 1:  # Side by side, so that no error bar hides another.
            x = x + 0.5 * (self._color_index(series, line) / (count - 1) - 0.5) * min(count / 6, 1)
        (drawn,) = panel.axes.plot(x, self.y(np.ravel(series.y)), **style)
        self._mark_thin_means(panel, series, x, style["color"])
        if series.interval is None or self.naming == "crowd":
            return drawn
        low, high = (self.y(np.ravel(each)) for each in series.interval)
        color, words = style["color"], series.interval_words
        if not self.is_joined or (series.is_error and x.size < 60):
            panel.axes.vlines(x, low, high, color=color, lw=line_width(0.7))
            self.intervals[words] = line_key(ink(0.7), marker="|", ms=grown(7), ls="")
        else:
            # Its edge still shows an interval that has no width.
            band = panel.axes.fill_between(
                x, low, high, color=color, alpha=0.22, lw=line_width(0.6)
            )
            band.set_rasterized(x.size > 5000)
            self.intervals[words] = Patch(color=ink(0.2), lw=0)
        return drawn

    def _draw_line(self, panel: Panel, line: int, all_series: list[Series]) -> None:
        """The panel's result has been cut to this line."""
        drawn = [self._draw_series(panel, each, line) for each in all_series]
        if not drawn or self.naming != "legend":
            return
        added, about = None, ""
        if self.is_history and not self.is_pooled and len(self.chart.y) == 1:
            color = self.colors[line] if self.lines else nth_color(4)
            added, about = additions_for(self.data).on_line(panel, self.chart.y[0], color)
        if len(self.results) > 1:  # All panels share the legend, so numbers go into the title.
            title = joined(panel.axes.get_title(), "" if self.lines else about, by="\n")
            set_title(panel.axes, title)
            about = "fit" if added and not self.lines else ""
        if words := joined(self.look.position(panel.result, self.lines), about, by=": "):
            is_plain = self.lines and self.is_joined
            self.place.keys[words] = line_key(self.colors[line]) if is_plain else added or drawn[0]
        for series, each in zip(all_series, drawn, strict=True):
            if series.words:
                grey = self._style(series, line) | {"color": ink(0.7)}
                self.variant_keys[series.words] = line_key(**grey) if self.lines else each

    def _draw_crowd(self, panel: Panel, shown: int) -> None:
        """Labels many lines as one, and adds their median."""
        lines, data = str(self.chart.lines), panel.result[self.chart.y[0]]
        self.place.keys[f"{shown} of {self.count:,} {lines}s"] = panel.axes.lines[0]
        if len(self.chart.y) > 1 or set(data.dims) != {lines, self.chart.x}:
            return
        data = gathered(data, [lines]).transpose(lines, ...)
        additions = additions_for(data)
        groups = additions.populations(panel.result) or {"all": xr.DataArray(True)}
        for dash, (words, chosen) in zip(_DASHES, groups.items(), strict=False):
            if chosen.any():
                median = median_of(data.where(chosen).values)
                drawn = panel.plot(self.at, median, dash, color=ink())
                self.place.keys[f"median of {words}"] = drawn
        if self.is_history and len(groups) == 1:
            added, about = additions.on_median(panel, self.chart.y[0], median)
            self.place.keys |= {about if len(self.results) == 1 else "fit": added} if added else {}

    def _mark_doubts_and_gaps(self, panel: Panel) -> None:
        result, name = panel.result, self.chart.y[0]
        data = result[name]
        is_judged = verdict_of(result, name) is not None and "own_axis" not in data.attrs
        if is_judged and not self.is_pooled and self.look.options.mark_untrusted:
            at = result[self.chart.x] if self.chart.x else xr.DataArray("")
            doubtful = data.where(untrusted(result, name))
            x, y = (each.values.ravel() for each in xr.broadcast(at, doubtful))
            self.place.keys["untrusted"] = panel.plot(x, y, "X", color=UNTRUSTED, ms=grown(4))
        gaps = data.isnull() & ~masked(result) & ~off_section(result)
        if data.dims == (self.chart.x,) and gaps.any():
            x = self.x(self.at[gaps.values])
            style: Style = {
                "ls": "",
                "marker": TICKDOWN,
                "ms": grown(4),
                "mew": grown(0.8),
                "color": ink(0.5),
            }
            style |= {"transform": panel.axes.get_xaxis_transform(), "rasterized": x.size > 5000}
            (self.gap_key,) = panel.axes.plot(x, np.ones(x.size), **style)
            panel.axes.margins(y=0.07)
        self.gaps += int(gaps.sum())

    def draw(self) -> None:
        for i, (axes, starts) in enumerate(zip(self.place.axes, self.starts, strict=True)):
            panel = Panel(axes, self.results[i], self.x, self.y).set_up()
            for line, start in enumerate(starts):
                self._draw_line(panel._replace(result=start), line, self.series[i][line])
            if self.naming == "crowd":
                self._draw_crowd(panel, len(starts))
            if self.is_joined:
                axes.update_datalim([(x, 1) for x in self.x(self.at[[0, -1]])], updatey=False)
            if self.is_history:
                axes.margins(x=0)
                self.intervals |= additions_for(self.data).on_histories(panel)
                self.intervals |= shade_untrusted(panel, self.chart.y[0])
            else:
                self._mark_doubts_and_gaps(panel)
                self.intervals |= draw_upright_bounds(panel)
        self.place.keys |= self.variant_keys | self.intervals
        if self.gaps:
            total = sum(each[self.chart.y[0]].size for each in self.results)
            words = f"{why_missing(self.data)}: {self.gaps:,} of {total:,}"
            self.place.keys[words] = self.gap_key
        is_alike = len({axes.get_yscale() for axes in self.place.axes}) == 1
        self.place.share("xy" if is_alike and (self.y.log or not self.is_history) else "x")


def draw(page: Page, place: Place, chart: Chart, results: list[xr.Dataset]) -> None:
    _Curves(page, place, chart, results).draw()
