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
from matplotlib.text import Text

from .._engine import Destination, InputError
from .._results import config_of
from .._words import pretty
from .look import Look, ink
from .scales import ColorScale
from .ticks import make_room, set_plain_log_ticks

Keys = dict[str, Artist]  # Of a legend.
MOST_PANELS = 12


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
    is_cramped: bool = False  # Whether the panels need all of the width.
    keys: Keys = field(default_factory=dict)
    key_title: str | None = None

    def share(self, sides: str) -> None:
        """Gives the panels one range along these sides, and labels only the outer ones."""
        for i, axes in enumerate(self.axes if self.figure else ()):
            inner = {"x": i + self.columns < len(self.axes), "y": i % self.columns > 0}
            for side, ticks in (("x", "labelbottom"), ("y", "labelleft")):
                if inner[side]:
                    axes.set(**{f"{side}label": ""})
                if side in sides:
                    axes.tick_params("both", which="both", **{ticks: not inner[side]})
        for side in sides if self.figure else "":
            limits = [getattr(axes, f"get_{side}lim")() for axes in self.axes if axes.has_data()]
            for axes in self.axes if len(limits) > 1 else ():
                axes.set(**{f"{side}lim": (np.min(limits), np.max(limits))})

    def add_color_bar(self, colors: ColorScale) -> None:
        rows = -(-len(self.axes) // self.columns)
        figure = self.axes[0].figure
        if self.is_cramped:
            figure.figure.set_figheight(
                figure.figure.get_figheight() + mpl.rcParams["font.size"] / 14
            )
        bar = figure.colorbar(
            colors,
            ax=self.axes,
            label=colors.scale.label,
            extend=colors.extend,
            aspect=20 + 8 * rows,
            pad=0.02,
            location="bottom" if self.is_cramped else "right",
        )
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
        for columns in sorted(
            {-(-len(self.keys) // rows) for rows in range(1, len(self.keys) + 1)}, reverse=True
        ):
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
            line.set(
                linewidth=line.get_linewidth() and max(line.get_linewidth(), 1),
                markersize=max(line.get_markersize(), 3),
            )
            line.set_alpha(line.get_alpha() if line.get_linewidth() > 2 else None)
        for text, words in zip(legend.get_texts(), self.keys, strict=True):
            text.set(text=textwrap.fill(words, max(letters, 10)), parse_math=False)
        return legend


def set_title(axes: Axes, text: str) -> None:
    """Users' text is never read as mathematics."""
    if text:
        axes.set_title(text, parse_math=False)


def _wrap(text: Text, room: float, upright: bool = False) -> None:
    """Into as few lines as fit `room` pixels, of even length."""
    lines = text.get_text().split("\n")
    letters = max(map(len, lines))
    while letters > 10 and text.get_window_extent().size[int(upright)] > room:
        letters -= 1 + letters // 12
        text.set_text(
            "\n".join(
                textwrap.fill(line, letters, break_long_words=letters > 30, break_on_hyphens=False)
                for line in lines
            )
        )


class Page:
    """Draw inside `matplotlib.rc_context(page.settings)`."""

    def __init__(self, result: xr.Dataset, look: Look) -> None:
        self.result, self.look = result, look
        for name in ("width", "font_size", "style") if look.has("ax") else ():
            if look.has(name):
                raise InputError(f"{name} cannot go with ax, whose figure has its own")
        self.settings = {} if look.has("ax") else look.settings()
        self.places: list[Place] = []
        self._notes: dict[str, None] = {}
        self._rows_of_places = 1

    def say(self, note: str, warn: bool = False) -> None:
        """What a reader must know, such as what is left out."""
        if note and note not in self._notes:
            self._notes[note] = None
            if warn and not self._is_bare():
                warnings.warn(f"{note}; slice the result to choose", stacklevel=2)

    def _is_bare(self) -> bool:
        return self.look.has("title") or self.look.has("ax")

    def is_narrow(self) -> bool:
        return bool((self.look.width or np.inf) < 0.6 * mpl.rcParams["font.size"])

    def new_figure(self, width: float, height: float) -> Figure:
        """The sizes, in inches, suit 9-point text. A width that the user chose scales both."""
        if self.look.has("ax"):
            raise InputError(
                "this figure has a layout of its own, so it cannot go into ax; choose x and y"
            )
        scale = (
            self.look.width / width if self.look.width else max(mpl.rcParams["font.size"] / 10, 1)
        )
        self.figure = StyledFigure(
            (self.look.width or scale * width, scale * height), layout="constrained"
        )
        self.figure.settings = self.settings
        return self.figure

    def whole(self) -> Place:
        """For a figure whose panels were laid out by hand."""
        self.places.append(Place(self.figure, self.figure.axes))
        return self.places[-1]

    def lay_out(self, counts: Sequence[int], square: bool) -> list[Place]:
        """A place for each count of panels."""
        if self.look.has("ax"):
            return self._in_own_axes(counts)
        most = max(counts)
        side_by_side = min(len(counts), 2) if most == 1 and not self.is_narrow() else 1
        columns = 2 if most in (2, 4) else min(most, 3)
        if self.look.width:
            columns = min(columns, 2) if self.is_narrow() else 4 if most % 4 == 0 else columns
        natural = 6.5 * side_by_side**0.77 if most == 1 else 3.6 * columns + 0.8
        width = self.look.width or natural
        each = width / columns / side_by_side
        height = (
            (0.84 if columns == 1 or not self.look.width else 0.95) * each
            if square
            else 0.7 * each * min(3.4 / each, 1.3) ** 0.3
        )
        rows = [-(-count // columns) for count in counts[::side_by_side]]
        heights = [down * (height + 0.12 * (most > 1)) + 0.25 * (most > 1) for down in rows]
        figure = self.new_figure(width, sum(heights))
        self._rows_of_places = len(rows)
        parts = (
            figure.subfigures(len(rows), side_by_side, False, height_ratios=heights).flat
            if len(counts) > 1
            else [figure]
        )
        for part, count in zip(parts, counts, strict=False):
            across = min(columns, count)
            axes = [part.add_subplot(-(-count // across), across, i + 1) for i in range(count)]
            self.places.append(Place(part, axes, across, self.is_narrow() and across > 1))
        return self.places

    def _in_own_axes(self, counts: Sequence[int]) -> list[Place]:
        given = list(np.ravel(self.look.take("ax")))
        if len(given) != sum(counts) or not all(isinstance(each, Axes) for each in given):
            raise InputError(
                f"this figure needs {sum(counts)} Axes in ax, and got {len(given)}; "
                "give that many, or choose one variable and cut or overlay the other axes"
            )
        self.figure = given[0].figure.figure
        self.look.colors_taken = len({str(line.get_color()) for line in given[0].lines})
        self._before = set(self.figure.axes) - set(given)
        self.places = [
            Place(None, list(each)) for each in np.split(np.array(given), np.cumsum(counts)[:-1])
        ]
        return self.places

    def _say_what_is_missing(self) -> None:
        failed = self.result.get("failed")
        # A large map shows its failures in colour, and counting them would read all of it.
        codes = failed.values if failed is not None and failed.size < 2e7 else np.zeros(1)
        for words, each in (
            ("failed, and have no values", codes > 0),
            ("are masked", np.isnan(codes)),
        ):
            if each.any():
                self.say(f"{each.sum():,} of {each.size:,} starts {words}")

    def _caption(self) -> str:
        """A title of the user's own leaves no room for the notes, so they become warnings."""
        if self._is_bare():
            for note in self._notes:
                warnings.warn(f"for the caption: {note}", stacklevel=4)
            return str(self.look.take("title", ""))
        result = self.result
        with_pendulum = "config" in result.attrs and not self.look.width
        with_pendulum &= result.attrs.get("kind") != "fit"  # Its masses were not measured.
        cuts = self.look.position(
            result, [str(name) for name, each in result.coords.items() if not each.dims]
        )
        lines = (
            pretty(config_of(result).pendulum_text()) if with_pendulum else "",
            f"drive: {drive}"
            if with_pendulum and (drive := config_of(result).drive_text())
            else "",
            cuts,
            "; ".join(self._notes),
        )
        return "\n".join(filter(None, lines))

    def finish(self, kind: str) -> Figure:
        """Raises InputError for an option that this kind of figure has not used."""
        figure = self.figure
        self._say_what_is_missing()
        caption = self._caption()
        self.look.refuse_unused(kind)
        legends = [legend for place in self.places if (legend := place.add_legend())]
        for axes in set(figure.axes) - (self._before if self.look.has("ax") else set()):
            set_plain_log_ticks(axes.xaxis)
            set_plain_log_ticks(axes.yaxis)
        if self.look.has("ax"):
            for axes in set(figure.axes) - self._before:
                make_room(axes.xaxis)
            set_title(self.places[0].axes[0], caption)
            return figure
        extra = self._rows_of_places * max(
            (each.get_window_extent().height for each in legends), default=0
        )
        if caption:
            title = figure.suptitle(
                caption, parse_math=False, color=ink(1 if self._is_bare() else 0.7)
            )
            _wrap(title, 0.97 * figure.bbox.width)
            extra += title.get_window_extent().height
        figure.set_figheight(figure.get_figheight() + extra / figure.dpi)
        self._fit_text()
        return figure

    def _fit_text(self) -> None:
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
                        "the panels do not fit; use a smaller font, or slice the result"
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
