"""Figures of results. `plot` chooses one from what the result holds and what the user asks for."""

import sys
from collections.abc import Sequence
from os import PathLike

import matplotlib as mpl
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.figure import Figure

from .._engine import InputError
from . import (
    exchange,
    family,
    fit,
    integrators,
    overview,
    periodic,
    regimes,
    sensitivity,
    statistics,
    strobe,
    trajectory,
)
from .additions import all_additions
from .animation import animate
from .look import Look
from .page import Page
from .scales import Range
from .selection import squeezed

__all__ = ["KINDS", "animate", "plot"]

_SPECIAL = {
    "orbit": periodic,
    "family": family,
    "bifurcation": strobe,
    "exchange": exchange,
    "trajectory": trajectory,
    "integrators": integrators,
    "regimes": regimes,
}
KINDS = (*_SPECIAL, "overview")


def plot(
    result: xr.Dataset,
    variable: str | Sequence[str] | None = None,
    *,
    kind: str | None = None,
    x: str | None = None,
    y: str | Sequence[str] | None = None,
    color: str | None = None,
    lines: str | None = None,
    beside: xr.Dataset | Sequence[xr.Dataset] | None = None,
    colors: str | Colormap | None = None,
    color_range: Range | None = None,
    code_colors: Sequence[str] | None = None,
    mark_untrusted: bool = False,
    width: str | float | None = None,
    font_size: float | None = None,
    angles: str | None = None,
    x_range: Range | None = None,
    y_range: Range | None = None,
    title: str | None = None,
    style: str | PathLike[str] | None = None,
    ax: Axes | Sequence[Axes] | None = None,
) -> Figure:
    """Draws a result, or a part of it that `sel` or `isel` has chosen.

    It also draws what `fit`, `sensitivity`, `power_spectrum` and `uncertainty_exponent` return,
    and the file that `compare` writes. An option that the figure cannot use raises InputError.

    Args:
        result: From `run` or `open`.
        variable: What to draw, each in its own panels. By default, each measure's main variables.
        kind: "orbit", "family", "bifurcation", "exchange", "trajectory", "integrators", "regimes"
            or "overview". By default, the first that fits.
        x, y, color: Each an axis or a variable. `y` may be several variables of the same units.
        lines: An axis whose points are overlaid. The remaining axes become panels.
        beside: For a family, other families and sweeps of energy shells to show with it.
        colors: A matplotlib colour map, its name, or any `--colors` of `dpchaos image`.
        color_range: The values at its two ends, in the stored units.
        code_colors: For the codes of a map, as in ["impossible=#000"].
        mark_untrusted: Whether flips that fail `verify` are grey, as doubtful motion always is.
        width: The figure's exact width, in inches or as in "8.6cm".
        font_size: In points.
        angles: "rad", "deg" or "pi". By default, as the config wrote them.
        x_range, y_range: The limits, in the units that are shown, or as in ("-pi", "90 deg").
        title: It replaces the caption, whose notes then become warnings. "" leaves the space out.
        style: A matplotlib style, by its file or its name. Your `rcParams` hold too.
        ax: Your own Axes to draw into, one for each panel.
    """
    if kind not in (None, *KINDS):
        raise InputError(f"there is no kind {kind!r}; choose from {', '.join(KINDS)}")
    if not isinstance(result, xr.Dataset):
        raise InputError(
            "a figure needs a whole result, from run or open; to choose, use plot(result, NAME)"
        )
    if "differing" in result and "summary" in result.attrs:
        raise InputError("to draw differences, give compare an output file, and open that")
    studies = {"sensitivity": sensitivity.draw, "fit": fit.draw}
    draw = studies.get(
        result.attrs.get("kind", ""), statistics.draw if statistics.fits(result) else None
    )
    if not draw:
        result = squeezed(result)
        for additions in all_additions(result):
            result = additions.with_derived(result)
    variable, y = ([each] if isinstance(each, str) else each or None for each in (variable, y))
    look = Look(
        result,
        variable=variable,
        kind=kind,
        x=x,
        y=y,
        color=color,
        lines=lines,
        beside=[beside] if isinstance(beside, xr.Dataset) else beside,
        colors=colors,
        color_range=color_range,
        code_colors=code_colors,
        mark_untrusted=mark_untrusted,
        width=width,
        font_size=font_size,
        angles=angles,
        x_range=x_range,
        y_range=y_range,
        title=title,
        style=style,
        ax=ax,
    )
    page = Page(result, look)
    with mpl.rc_context(page.settings):
        figure = page.finish((draw or _draw_run)(page))
    # A program that uses pyplot expects to show and close the figure through it.
    if ax is None and (pyplot := sys.modules.get("matplotlib.pyplot")):
        pyplot.figure(FigureClass=lambda **_: figure)
    return figure


def _draw_run(page: Page) -> str:
    result, look = page.result, page.look
    if look.has("mark_untrusted") and not any(
        each.attrs.get("trusted_by") in result for each in result.values()
    ):
        raise InputError("only a run with verify has anything to mark as untrusted")
    if any(
        each.attrs.get("trusted_by") in result and "time" in each.dims for each in result.values()
    ):
        look.take("mark_untrusted")  # Doubtful motion is marked anyway.
    kind = look.take("kind")
    chosen = set(filter(look.has, ("variable", "x", "y", "color", "lines", "ax")))
    for name, figure in _SPECIAL.items():
        if kind == name and not figure.fits(result):
            raise InputError(f"the kind {name} needs {figure.NEEDS}")
        is_open = kind is None and chosen <= set(getattr(figure, "TAKES", ()))
        if kind == name or (is_open and figure.fits(result) and figure.is_best(result)):
            figure.draw(page)
            return str(figure.WORDS)
    return overview.draw(page)
