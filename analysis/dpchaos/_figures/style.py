"""What all figures share: colours, labels and legends."""

import io
import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import FixedLocator, LogLocator, MaxNLocator, NullFormatter

from .._engine import code_color, write_derived_file
from .._results import Array, config_of
from .._words import position, pretty, units_of
from .selection import trust_of

Entries = list[tuple[Artist, str]]  # Of a legend.
Panels = list[tuple[Axes, xr.Dataset]]

ARM_COLORS = ("#1538d1", "#00b0c7")  # Blue, and a cyan that is dark enough for white paper.
# From the palette of Okabe and Ito.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000", "#999999")
UNTRUSTED = code_color("untrusted", 0)


@dataclass(frozen=True)
class Look:
    colors: str
    color_range: tuple[float, float] | None
    mark_untrusted: bool


class NotebookFigure(Figure):
    """Shows itself in a notebook, though pyplot does not know of it."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=100)
        return image.getvalue()


def styled() -> AbstractContextManager[None]:
    return mpl.rc_context(
        {"font.size": 9, "axes.titlesize": 10, "lines.linewidth": 1.1, "legend.frameon": False}
    )


def new_figure(result: xr.Dataset, width: float, height: float) -> Figure:
    """With a caption that names the pendulum."""
    figure = NotebookFigure((width, height), dpi=160, layout="constrained")
    if "config" in result.attrs:
        caption = textwrap.fill(pretty(config_of(result).pendulum_text()), int(14 * width))
        cuts = position(result, [str(name) for name in result.coords if name not in result.dims])
        # A large map shows its failures in colour, and counting them would read all of it.
        failed = result.get("failed")
        codes = failed.values if failed is not None and failed.size < 2e7 else np.zeros(1)
        counts = {"failed, and have no values": codes > 0, "are masked": np.isnan(codes)}
        notes = [
            f"{each.sum():,} of {each.size:,} starts {words}"
            for words, each in counts.items()
            if each.any()
        ]
        figure.suptitle(
            "\n".join(filter(None, (caption, cuts, *notes))),
            size=8.5,
            color="0.3",
            parse_math=False,
        )
    return figure


def save(figure: Figure, path: Path) -> None:
    with mpl.rc_context({"pdf.fonttype": 42}):  # Journals refuse Type 3 fonts.
        write_derived_file(
            path, lambda partial: figure.savefig(partial, format=path.suffix[1:].lower())
        )


def label(data: xr.DataArray, suffix: str = "", width: int = 42) -> str:
    units = units_of(data).replace(" ", "\N{NO-BREAK SPACE}")
    name = data.attrs.get("long_name", data.name)
    return textwrap.fill(f"{name}{suffix}" + (f" ({units})" if units else ""), width)


def is_log(data: xr.DataArray) -> bool:
    return bool(data.attrs.get("scale") == "log")


def is_list(axis: xr.DataArray) -> bool:
    """A few uneven values get cells of one size, each with its own tick."""
    gaps = np.diff(axis.values)
    return bool(axis.size <= 16 and not is_log(axis) and np.ptp(gaps) > 0.01 * gaps.mean())


def set_title(axes: Axes, text: str, width: int = 34) -> None:
    """Users' text is never read as mathematics."""
    axes.set_title(
        "\n".join(textwrap.fill(line, width) for line in text.split("\n")), parse_math=False
    )


def add_legend(
    to: Axes | Figure | SubFigure, entries: Sequence[tuple[Artist, str]], **options: Any
) -> None:
    """The labels are set afterwards, because matplotlib drops those that begin with _."""
    if not entries:
        return
    legend = to.legend([artist for artist, _ in entries], ["."] * len(entries), **options)
    for line in legend.get_lines():
        if line.get_linewidth() < 1:
            line.set(linewidth=1, alpha=1)
    for text, (_, words) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=textwrap.fill(words, 44), parse_math=False)


def add_panel_legend(
    figure: SubFigure, axes: Axes, entries: Entries, alone: bool, columns: int
) -> None:
    """Below a panel that is alone in its figure, and else inside the panel."""
    if alone:
        add_legend(figure, entries, loc="outside lower center", ncols=columns, fontsize=8)
    else:
        add_legend(axes, entries, fontsize=7.5, frameon=True, framealpha=0.8, edgecolor="none")


def offset_of(axis: xr.DataArray) -> tuple[float, str]:
    """What to take from the values of a deep zoom so that its ticks can be read, and its label."""
    values = axis.values
    middle = float(values[values.size // 2])
    if is_log(axis) or np.ptp(values) > 1e-3 * abs(middle):
        return 0, label(axis)
    middle = round(middle, 1 - int(np.floor(np.log10(np.ptp(values) or 1))))
    return middle, label(axis, f" {'−' if middle > 0 else '+'}\N{NO-BREAK SPACE}{abs(middle)!r}")


def shade_untrusted(axes: Axes, result: xr.Dataset, name: str) -> list[Artist]:
    """On a time axis, from the moment that the first verified trajectory is in doubt."""
    end = axes.get_xlim()[1]
    times = trust_of(result, name, coded=False)
    if times is None or (until := float(times.min())) >= end:
        return []
    return [axes.axvspan(until, end, color=UNTRUSTED, alpha=0.25, lw=0, label="untrusted")]


def log_scale(axes: Axes, values: Array) -> None:
    """For the y axis, if there is anything to show on one."""
    if np.any(np.isfinite(values) & (values > 0)):
        axes.set_yscale("log", nonpositive="mask")


def with_plain_ticks(figure: Figure) -> Figure:
    """A short log axis reads better as 2, 5, 10 than in powers of ten."""
    for axis in (each for axes in figure.axes for each in (axes.xaxis, axes.yaxis)):
        low, high = sorted(axis.get_view_interval())
        if axis.get_scale() != "log" or isinstance(axis.get_major_locator(), FixedLocator):
            continue
        if max(high / 3e3, 1e-3) < low < 1e4:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)) if high > 6 * low else MaxNLocator(6))
            axis.set_major_formatter(lambda value, _: f"{value:.12g}")
            axis.set_minor_formatter(NullFormatter())
    return figure
