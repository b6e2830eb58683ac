"""The options of a figure, and the record of which of them it has used."""

from argparse import ArgumentTypeError
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import Colormap

from .. import _results
from .._options import Flag, Names, Painting, Range, items, pair
from .._results import FilePath

Source = xr.Dataset | FilePath
SADDLES = ("down-up", "up-down")


def _points(text: str) -> float:
    try:
        return float(text.removesuffix("pt"))
    except ValueError:
        raise ArgumentTypeError(f"write one number, such as 8.5, got {text!r}") from None


@dataclass(frozen=True)
class FigureOptions(Painting):
    result: Annotated[Source, Flag("A result, or its file", "FILE.h5", Path)]
    variable: Annotated[
        Names, Flag("What to draw, by default each measure's main variables", "NAME,...", items)
    ] = None
    _: KW_ONLY
    x: Annotated[str | None, Flag("A variable or axis", "NAME", heading="what goes where")] = None
    y: Annotated[Names, Flag("The same, or several of one unit", "NAME,...", items)] = None
    color: Annotated[str | None, Flag("The axis or variable that the colours show", "NAME")] = None
    lines: Annotated[str | None, Flag("An axis to overlay; the rest become panels", "AXIS")] = None
    beside: Annotated[
        Source | Sequence[Source] | None,
        Flag("With a family: others, or sweeps of energy shells", "FILE.h5", Path, repeats=True),
    ] = None
    overlay: Annotated[
        Source | Sequence[Source] | None,
        Flag(
            "On a section's map: points, the tube of down-up or up-down, or a manifold's file",
            "WHAT",
            repeats=True,
        ),
    ] = None
    width: Annotated[
        str | float | None,
        Flag("The exact width, in inches or as in 8.6cm", "LENGTH", heading="the look"),
    ] = None
    height: Annotated[str | float | None, Flag("The exact height, likewise", "LENGTH")] = None
    font_size: Annotated[
        float | None, Flag("Of all text, by default 9; lines and marks grow too", "POINTS", _points)
    ] = None
    log: Annotated[Names, Flag("Which of x, y and color get a log scale", "x,y,color", items)] = (
        None
    )
    angles: Annotated[str | None, Flag("rad, deg or pi; by default the config's", "UNITS")] = None
    x_range: Annotated[
        Range | None, Flag("The limits, in the units shown or as in -pi,90deg", "LOW,HIGH", pair)
    ] = None
    y_range: Annotated[Range | None, Flag("The same for y", "LOW,HIGH", pair)] = None
    title: Annotated[
        str | None, Flag("Replaces the caption, whose notes become warnings; '' for none", "TEXT")
    ] = None
    style: Annotated[
        FilePath | None, Flag("A matplotlib style, by its file or its name", "FILE.mplstyle")
    ] = None
    colors: Annotated[
        str | Colormap | None,
        Flag("A matplotlib colour map, colours as in '#001,#f80,#fff', heyl or angles", "NAME"),
    ] = None
    ax: Annotated[Axes | Sequence[Axes] | None, "Your own Axes, one for each panel"] = None


def opened(source: Source) -> xr.Dataset:
    return _results.open_values(source) if isinstance(source, str | PathLike) else source


def sources_in(beside: Source | Sequence[Source] | None) -> list[Source]:
    return [beside] if isinstance(beside, xr.Dataset | str | PathLike) else list(beside or ())


class Tracked:
    """Stands in for the options, and remembers which of those that were given nothing has read."""

    def __init__(self, options: FigureOptions) -> None:
        self._options = options
        self._unread = {name for name, value in vars(options).items() if _is_given(value)}
        self._unread.remove("result")

    def __getattr__(self, name: str) -> object:
        self._unread.discard(name)
        return getattr(self._options, name)

    def first_unused(self) -> str:
        """Its name as a flag, or "" if there is none."""
        return min(self._unread, default="").replace("_", "-")


def _is_given(value: object) -> bool:
    return bool(value) if isinstance(value, bool | list | tuple) else value is not None
