"""A figure's size, panels, legends and caption, arranged so that nothing covers anything else."""

import io
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text

from .._engine import Destination, InputError
from .._results import config_of
from .._words import joined, pretty
from .look import Look, grown, ink
from .options import FigureOptions
from .scales import ColorScale
from .ticks import make_room, set_plain_log_ticks

Keys = dict[str, Artist]  # The entries of a legend, by their labels.
Style = dict[str, Any]  # Keyword arguments for matplotlib.
MOST_PANELS = 12
_WHY_UNUSED = {
    "angles": " with no angle; distances and errors stay in rad",
    "overlay": "; it needs a map of a section, so give its x and y, or slice the other axes",
    "beside": "; the first result must be the family",
}


class StyledFigure(Figure):
    """Keeps its settings, because matplotlib reads many of them only when it draws."""

    settings: dict[Any, Any]

    def draw(self, renderer: Any) -> None:
        with mpl.rc_context(self.settings):
            super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with mpl.rc_context(self.settings):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        """Shows it in a notebook, though pyplot does not know of it."""
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=100)
        return image.getvalue()


def save(figure: Figure, destination: Destination) -> None:
    def write(partial: Path) -> None:
        drawn = io.BytesIO()  # matplotlib cannot close a PDF that the disk has refused.
        figure.savefig(drawn, format=destination.ending()[1:])
        partial.write_bytes(drawn.getbuffer())

    destination.publish(write)


@dataclass
class Place:
    """Panels that share a legend and a colour bar. `figure` is None for the user's own axes."""

    figure: Figure | SubFigure | None
    axes: list[Axes]
    columns: int = 1
    is_cramped: bool = False  # If so, the colour bar goes below the panels.
    keys: Keys = field(default_factory=dict)
    key_title: str | None = None

    def share(self, sides: str) -> None:
        """Gives the panels one range along these sides, and labels only the outer ones."""
        if self.figure is None:
            return
        for i, axes in enumerate(self.axes):
            inner = {"x": i + self.columns < len(self.axes), "y": i % self.columns > 0}
            for side, ticks in (("x", "labelbottom"), ("y", "labelleft")):
                if inner[side]:
                    axes.set(**{f"{side}label": ""})
                if side in sides:
                    axes.tick_params("both", which="both", **{ticks: not inner[side]})
        for side in sides:
            limits = [getattr(axes, f"get_{side}lim")() for axes in self.axes if axes.has_data()]
            for axes in self.axes if len(limits) > 1 else ():
                axes.set(**{f"{side}lim": (np.min(limits), np.max(limits))})

    def add_color_bar(self, colors: ColorScale) -> None:
        rows = -(-len(self.axes) // self.columns)
        figure, whole = self.axes[0].figure, self.axes[0].figure.figure
        if self.is_cramped:
            whole.set_figheight(whole.get_figheight() + mpl.rcParams["font.size"] / 14)
        location = "bottom" if self.is_cramped else "right"
        layout: Style = {"location": location, "aspect": 20 + 8 * rows, "pad": 0.02}
        label, extend = colors.scale.label, colors.extend
        bar = figure.colorbar(colors, ax=self.axes, label=label, extend=extend, **layout)
        colors.scale.set_ticks(bar.ax.xaxis if self.is_cramped else bar.ax.yaxis)

    def add_legend(self) -> Legend | None:
        """Below the panels, in as few rows as fit."""
        if not self.keys:
            return None
        room = (self.figure or self.axes[0]).bbox.width
        letters = int(room / self.axes[0].figure.dpi * 72 / (0.56 * mpl.rcParams["font.size"])) - 6
        if self.figure is None:
            legend = self._legend(self.axes[0], letters)
            legend.set_in_layout(False)
            return legend
        count = len(self.keys)
        for columns in dict.fromkeys(-(-count // rows) for rows in range(1, count + 1)):
            legend = self._legend(self.figure, letters, loc="outside lower center", ncols=columns)
            if columns == 1 or legend.get_window_extent().width < 0.98 * room:
                break
            legend.remove()
        return legend

    def _legend(self, to: Axes | Figure | SubFigure, letters: int, **options: Any) -> Legend:
        """The labels are set afterwards, because matplotlib drops those that begin with _."""
        title = self.key_title and textwrap.fill(self.key_title, letters)
        legend = to.legend(list(self.keys.values()), ["."] * len(self.keys), title=title, **options)
        for line in legend.get_lines():
            width = line.get_linewidth()  # The thinnest lines and dots would show no colour.
            line.set(linewidth=width and max(width, grown(1)))
            line.set_markersize(max(line.get_markersize(), grown(3)))
            line.set_alpha(line.get_alpha() if width > grown(2) else None)
        for text, words in zip(legend.get_texts(), self.keys, strict=True):
            text.set(text=textwrap.fill(words, max(letters, 10)), parse_math=False)
        return legend


def set_title(axes: Axes, text: str) -> None:
    """Users' text is never read as mathematics."""
    if text:
        axes.set_title(text, parse_math=False)


def write_in_middle(axes: Axes, text: str) -> None:
    """For a panel that has nothing to show."""
    axes.text(0.5, 0.5, text, ha="center", transform=axes.transAxes)


def line_key(color: Any, **style: Any) -> Line2D:
    """A line that is only in the legend."""
    return Line2D([], [], color=color, **style)


def _wrap(text: Text, room: float, upright: bool = False) -> None:
    """Breaks it into as few lines as fit `room` pixels."""
    lines = text.get_text().split("\n")
    letters = max(map(len, lines))
    while letters > 10 and text.get_window_extent().size[int(upright)] > room:
        letters -= 1 + letters // 12
        rule = textwrap.TextWrapper(letters, break_long_words=letters > 30, break_on_hyphens=False)
        text.set_text("\n".join(map(rule.fill, lines)))


class Page:
    """One figure while it is made. Draw inside `matplotlib.rc_context(page.settings)`."""

    def __init__(self, result: xr.Dataset, given: FigureOptions) -> None:
        self.result, self.look = result, Look(result, given)
        self._has_own_axes = given.ax is not None
        self._has_caption = given.title is None and given.ax is None
        for name in ("width", "height", "font_size", "style"):
            if self._has_own_axes and getattr(given, name) is not None:
                raise InputError(f"{name} cannot go with ax, whose figure has its own")
        self.settings = {} if self._has_own_axes else self.look.settings()
        self._foreign: set[Axes] = set()  # The other axes of the user's figure.
        self.places: list[Place] = []
        self._notes: dict[str, None] = {}
        self._rows_of_places = 1

    def say(self, note: str, warn: bool = False) -> None:
        """Adds a note to the caption, once. An empty one is ignored."""
        if note and note not in self._notes:
            self._notes[note] = None
            if warn and self._has_caption:
                warnings.warn(f"{note}; slice the result to choose", stacklevel=2)

    def say_shown(self, shown: int, count: int, things: str, warn: bool = False) -> None:
        """Says so if fewer are shown than there are."""
        if shown < count:
            self.say(f"{shown:,} of {count:,} {things} are shown", warn)

    def is_narrow(self) -> bool:
        """Whether the figure is about one column of a journal wide."""
        is_small = (self.look.width or np.inf) < 0.6 * mpl.rcParams["font.size"]
        return self.aspect() < 0.9 if self.aspect() else bool(is_small)

    def aspect(self) -> float:
        """The width over the height if the user has chosen both, and otherwise 0."""
        return (self.look.width or 0) / (self.look.height or np.inf)

    def columns_for(self, count: int, panel_aspect: float) -> int:
        """Those that make the panels largest, in a figure that has an `aspect`."""
        across = self.aspect() / panel_aspect
        return max(range(1, count + 1), key=lambda n: min(across / n, 1 / -(-count // n)))

    def new_figure(self, width: float, height: float) -> Figure:
        """The sizes, in inches, suit 9-point text. One that the user chose scales the other."""
        if self._has_own_axes:
            raise InputError(
                "this figure has a layout of its own, so it cannot go into ax; choose x and y"
            )
        across, down = self.look.width, self.look.height
        scale = across / width if across else down / height if down else grown(1)
        size = (across or scale * width, down or scale * height)
        self.figure = StyledFigure(size, layout="constrained")
        self.figure.settings = self.settings
        return self.figure

    def whole(self) -> Place:
        """All panels of a figure from `new_figure`, as one place with one legend."""
        self.places.append(Place(self.figure, self.figure.axes))
        return self.places[-1]

    def lay_out(self, counts: Sequence[int], square: bool) -> list[Place]:
        """Makes the figure, with a place for each count of panels."""
        if self._has_own_axes:
            return self._in_own_axes(counts)
        most = max(counts)
        side_by_side = min(len(counts), 2) if most == 1 and not self.is_narrow() else 1
        columns = 2 if most in (2, 4) else min(most, 3)
        if self.look.width:
            columns = min(columns, 2) if self.is_narrow() else 4 if most % 4 == 0 else columns
        if self.aspect() and most == 1:
            side_by_side = self.columns_for(len(counts), 1.2 if square else 1.4)
        elif self.aspect():
            columns = self.columns_for(most, (1 if square else 1.4) / len(counts))
        natural = 6.5 * side_by_side**0.77 if most == 1 else 3.6 * columns + 0.8
        width = self.look.width or natural
        each = width / columns / side_by_side
        if square:
            height = (0.84 if columns == 1 or not self.look.width else 0.95) * each
        else:
            height = 0.7 * each * min(3.4 / each, 1.3) ** 0.3
        rows = [-(-count // columns) for count in counts[::side_by_side]]
        gap, margin = (0.12, 0.25) if most > 1 else (0, 0)  # For the panels' titles and labels.
        heights = [down * (height + gap) + margin for down in rows]
        figure = self.new_figure(width, sum(heights))
        self._rows_of_places = len(rows)
        parts: Any = [figure]
        if len(counts) > 1:
            parts = figure.subfigures(len(rows), side_by_side, False, height_ratios=heights).flat
        for part, count in zip(parts, counts, strict=False):
            across = min(columns, count)
            axes = [part.add_subplot(-(-count // across), across, i + 1) for i in range(count)]
            for one in axes if square and self.aspect() and len(set(counts)) == 1 else ():
                one.set_box_aspect(1)
            self.places.append(Place(part, axes, across, self.is_narrow() and across > 1))
        if square and self.aspect() and len(counts) == 1:
            figure.set_layout_engine("compressed")
        return self.places

    def _in_own_axes(self, counts: Sequence[int]) -> list[Place]:
        given = list(np.ravel(np.array(self.look.options.ax, object)))
        if len(given) != sum(counts) or not all(isinstance(each, Axes) for each in given):
            raise InputError(
                f"this figure needs {sum(counts)} Axes in ax, and got {len(given)}; "
                "give that many, or choose one variable and cut or overlay the other axes"
            )
        self.figure = given[0].figure.figure
        self.look.colors_taken = len({str(line.get_color()) for line in given[0].lines})
        self._foreign = set(self.figure.axes) - set(given)
        groups = np.split(np.array(given), np.cumsum(counts)[:-1])
        self.places = [Place(None, list(each)) for each in groups]
        return self.places

    def _say_what_is_missing(self) -> None:
        failed = self.result.get("failed")
        # A large map shows its failures in colour, and counting them would read all of it.
        codes = failed.values if failed is not None and failed.size < 2e7 else np.zeros(1)
        missing = {"failed, and have no values": codes > 0, "are masked": np.isnan(codes)}
        for words, each in missing.items():
            if each.any():
                self.say(f"{each.sum():,} of {each.size:,} starts {words}")

    def _caption(self) -> str:
        """Under the user's own title, or in their axes, the notes become warnings instead."""
        result = self.result
        if not self._has_caption:
            for note in self._notes:
                warnings.warn(f"for the caption: {note}", stacklevel=5)
            return self.look.options.title or ""
        lines, is_sized = [], self.look.width or self.look.height
        # A fit's config has masses that were never measured.
        if "config" in result.attrs and not is_sized and result.attrs.get("kind") != "fit":
            drive = config_of(result).drive_text()
            lines = [pretty(config_of(result).pendulum_text()), drive and f"drive: {drive}"]
        cuts = [str(name) for name, each in result.coords.items() if not each.dims]
        return joined(*lines, self.look.position(result, cuts), "; ".join(self._notes), by="\n")

    def finish(self, words: str) -> Figure:
        """Adds the legends and caption. Refuses an unused option, calling the figure `words`."""
        figure = self.figure
        self._say_what_is_missing()
        caption = self._caption()
        if unused := self.look.first_unused():
            raise InputError(f"{unused} has no meaning for {words}{_WHY_UNUSED.get(unused, '')}")
        for side in sorted(self.look.unused_logs):
            raise InputError(f"{words} has no {side} that can take a log scale")
        legends = [legend for place in self.places if (legend := place.add_legend())]
        ours = set(figure.axes) - self._foreign
        for axes in ours:
            set_plain_log_ticks(axes.xaxis)
            set_plain_log_ticks(axes.yaxis)
        if self._has_own_axes:
            for axes in ours:
                make_room(axes.xaxis)
            set_title(self.places[0].axes[0], caption)
            return figure
        heights = [each.get_window_extent().height for each in legends]
        extra = self._rows_of_places * max(heights, default=0)
        if caption:
            color = ink(0.7 if self._has_caption else 1)
            title = figure.suptitle(caption, parse_math=False, color=color)
            _wrap(title, 0.97 * figure.bbox.width)
            extra += title.get_window_extent().height
        figure.set_figheight(self.look.height or figure.get_figheight() + extra / figure.dpi)
        self._fit_text()
        return figure

    def _fit_text(self) -> None:
        """Wraps each title and label to its panel, and thins the ticks that overlap."""
        layout: Any = self.figure.get_layout_engine()
        spare = 4 * self.figure.dpi / 72  # Within the margin that the layout keeps.
        texts = {
            text: text.get_text()
            for axes in self.figure.axes
            for text in (axes.title, axes.xaxis.label, axes.yaxis.label)
        }
        # Wrapping makes the panels smaller, so it is done again.
        for attempt in range(4):
            before = [text.get_text() for text in texts]
            with warnings.catch_warnings():
                warnings.filterwarnings("error", "constrained_layout not applied")
                try:
                    layout.execute(self.figure)
                except UserWarning:
                    raise InputError(
                        "the panels do not fit; use a smaller font, a larger figure or a slice"
                    ) from None
            for axes in self.figure.axes:
                for text in (axes.title, axes.xaxis.label, axes.yaxis.label):
                    upright = text is axes.yaxis.label
                    text.set_text(texts[text])
                    _wrap(text, axes.bbox.size[int(upright)] + spare, upright)
                make_room(axes.xaxis)
                make_room(axes.yaxis)
            if attempt > 0 and before == [text.get_text() for text in texts]:
                break
