"""What the options mean for a figure's units, colours and matplotlib settings."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, cast

import matplotlib as mpl
import matplotlib.style
import numpy as np
import xarray as xr
from cycler import cycler
from matplotlib.colors import Colormap, ListedColormap, to_hex, to_rgba_array

from .._engine import InputError, code_color, color_map, is_own_color_map, read_code_colors
from .._options import as_list
from .._results import Array
from .._words import ANGLE_UNITS, is_angle, position
from .options import FigureOptions, Tracked

_ARM_COLORS = ("#1538d1", "#00b0c7")  # Blue, and a cyan that is dark enough for white paper.
_ARM_COLORS_ON_DARK = ("#ffb347", "#3fd0e6")
# From the palette of Okabe and Ito.
_PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000", "#999999")
_PALETTE_ON_DARK = ("#56b4e9", *_PALETTE[1:5], "#f0e442", "#ffffff", "#999999")
MOST_NAMED = len(_PALETTE)  # The most lines that a legend can tell apart.
UNTRUSTED = code_color("untrusted", 0)
_MOST_PIXELS = 4000  # Across a figure. Drawing needs some 30 bytes for each pixel.
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72}
_DEFAULTS: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": "medium",
    "axes.formatter.useoffset": False,
    "figure.dpi": 160,
    "figure.titlesize": "medium",
    "legend.columnspacing": 1.2,
    "legend.frameon": False,
    "legend.handlelength": 1.6,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.3,
    "lines.linewidth": 1.1,
    "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
}
# The settings that are in points.
_GROWING = re.compile(
    r"(lines|patch|grid|axes|[xy]tick\.m..or)\.(\w*width|markersize|size|pad|labelpad|titlepad)"
    r"|figure\.constrained_layout\..*_pad"
)


class Look:
    """Gives the options to whatever draws.

    Reading one from `options` counts as using it, and reading it from `given` does not. An option
    that was given and never used is refused when the figure is finished.
    """

    def __init__(self, result: xr.Dataset, options: FigureOptions) -> None:
        tracked = Tracked(options)
        self.result, self.given, self.options = result, options, cast(FigureOptions, tracked)
        self.first_unused = tracked.first_unused
        self.ranged: dict[str, xr.DataArray] = {}  # What the range of "x" or "y" was applied to.
        self.colors_taken = 0  # How many colours of the cycle are already in use.
        if options.angles not in (None, *ANGLE_UNITS):
            raise InputError(f"angles must be rad, deg or pi, got {options.angles!r}")
        self.width = _inches(self.options.width, "width")
        self.height = _inches(self.options.height, "height")
        self.unused_logs = set(",".join(as_list(self.options.log)).split(",")) - {""}
        self._logs = frozenset(self.unused_logs)
        if not self._logs <= {"x", "y", "color"}:
            raise InputError(f"log takes x, y and color, got {options.log!r}")

    def wants_log(self, side: str | None) -> bool:
        self.unused_logs.discard(side or "")
        return side in self._logs

    def angles_of(self, data: xr.DataArray) -> str:
        """The units in which to show it, of ANGLE_UNITS. What is no angle gets "rad"."""
        usual = str(self.result.attrs.get("angles", "rad"))
        return self.options.angles or usual if is_angle(data) else "rad"

    def factor_of(self, data: xr.DataArray) -> float:
        """From the stored units to those that are shown."""
        return 180 / np.pi if self.angles_of(data) == "deg" else 1.0

    def position(self, result: xr.Dataset, axes: Sequence[str]) -> str:
        return ", ".join(position(result, [axis], self.angles_of(result[axis])) for axis in axes)

    def colormap(self, default: str | Colormap) -> Colormap:
        colors = self.options.colors
        if colors is None:
            colors = mpl.rcParams["image.cmap"] if _is_set("image.cmap") else default
        if isinstance(colors, Colormap):
            return colors
        if isinstance(colors, str) and is_own_color_map(colors):
            return ListedColormap(rgb_table(color_map(colors)) / 255)
        if self.has_colors("angles"):
            raise InputError("the colours angles need a map of a trajectory's theta1 and theta2")
        if not isinstance(colors, str) or colors not in mpl.colormaps:
            raise InputError(f"there is no colour map {colors!r}; try magma, viridis or cividis")
        return mpl.colormaps[colors]

    def has_colors(self, name: str) -> bool:
        """Whether the option `colors` is this name, or its reverse."""
        return str(self.given.colors).lower() in (name, f"{name}_r")

    def code_color(self, meaning: str, index: int = 0) -> str:
        variables = self.result.variables.values()
        meanings = " ".join(each.attrs.get("flag_meanings", "") for each in variables).split()
        chosen = read_code_colors(as_list(self.options.code_colors), meanings)
        return chosen.get(meaning, code_color(meaning, index))

    def line_colors(self, count: int) -> list[str]:
        if self.given.colors and count > 1:
            return [to_hex(each) for each in self.colormap(for_lines())(np.linspace(0, 0.9, count))]
        return [nth_color(self.colors_taken + i) for i in range(count)]

    def arm_colors(self) -> Sequence[str]:
        is_ours = mpl.rcParams["axes.prop_cycle"] == _cycle()
        is_plain = is_ours and not (self.given.colors or self.colors_taken)
        ours = _ARM_COLORS_ON_DARK if is_dark() else _ARM_COLORS
        return ours if is_plain else self.line_colors(2)

    def settings(self) -> dict[Any, Any]:
        """Our defaults where the user has set nothing, then the style, then the options."""
        settings = {key: value for key, value in _DEFAULTS.items() if not _is_set(key)}
        size = self.width or self.height
        if size and not _is_set("savefig.dpi"):
            longest = max(size, (self.height or 0) / 1.5)
            settings["savefig.dpi"] = min(400 if size < 5 else 300, _MOST_PIXELS / longest)
        style = {} if self.options.style is None else _style(self.options.style)
        settings |= style
        if size:
            settings["savefig.bbox"] = None
        if (size := self.options.font_size) is not None:
            if not 3 <= size <= 72:
                raise InputError(f"the font size must be from 3 to 72 points, got {size}")
            sizes = ["font.size", "legend.fontsize", "axes.titlesize", "figure.titlesize"]
            sizes += [f"{each}.labelsize" for each in ("axes", "xtick", "ytick")]
            settings |= dict.fromkeys(sizes, size)
        keys = [*filter(_GROWING.fullmatch, mpl.rcParams), "axes.prop_cycle"]
        free = [key for key in keys if key not in style and not _is_set(key)]
        with mpl.rc_context(settings):
            for key in free:
                settings[key] = _cycle() if key == "axes.prop_cycle" else grown(mpl.rcParams[key])
        return settings


def _cycle() -> Any:
    return cycler(color=_PALETTE_ON_DARK if is_dark() else _PALETTE)


def _is_set(key: Any) -> bool:
    """Whether the user has changed this setting of matplotlib's."""
    return bool(mpl.rcParams[key] != mpl.rcParamsDefault[key])


def _style(style: str | PathLike[str]) -> dict[Any, Any]:
    if isinstance(style, str) and style in matplotlib.style.library:
        settings: dict[Any, Any] = dict(matplotlib.style.library[style])
        if style == "dark_background":  # Its pale colours are too alike for a projector.
            del settings["axes.prop_cycle"]
        return settings
    if not Path(style).is_file():
        raise InputError(
            f"there is no style file {style}, and matplotlib has no style of that name"
        )
    try:
        return dict(mpl.rc_params_from_file(Path(style).absolute(), True, False))
    except ValueError as error:
        raise InputError(f"cannot read the style {style}: {error}") from None


def _inches(length: str | float | None, name: str) -> float | None:
    if length is None:
        return None
    found = re.fullmatch(r"(\d+\.?\d*) *(in|cm|mm|pt)?", str(length).strip().lower())
    inches = float(found[1]) / _PER_INCH[found[2] or "in"] if found else 0
    if not 1 <= inches <= 50:
        raise InputError(
            f"the {name} must be from 1 to 50 inches, as in 3.375in or 8.6cm, got {length!r}"
        )
    return inches


def rgb_table(colors: bytes) -> Array:
    """The engine's colours, with a row for each."""
    return np.frombuffer(colors, np.uint8).reshape(-1, 3)


def nth_color(index: int) -> str:
    return to_hex(f"C{index}")


def ink(strength: float = 1) -> str:
    """A grey that suits any style: 0 is the colour of the background, and 1 that of the text."""
    paper, text = to_rgba_array([mpl.rcParams["figure.facecolor"], mpl.rcParams["text.color"]])
    return to_hex(tuple(paper + strength * (text - paper)))


def is_dark() -> bool:
    """Whether the style has light text, and so a dark background."""
    return bool(to_rgba_array(mpl.rcParams["text.color"])[0, :3].mean() > 0.6)


def for_lines() -> Colormap:
    """Viridis without the end in which a thin line would vanish."""
    low, high = (0.3, 1) if is_dark() else (0, 0.85)
    return ListedColormap(mpl.colormaps["viridis"](np.linspace(low, high, 256)))


def grown(size: float) -> float:
    """A size that suits text of up to 10 points, grown with a larger font."""
    return float(size * max(mpl.rcParams["font.size"] / 10, 1))


def line_width(share: float) -> float:
    """As a multiple of the style's own."""
    return float(share * mpl.rcParams["lines.linewidth"])
