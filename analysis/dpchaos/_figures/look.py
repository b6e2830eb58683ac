"""The options of a figure, and the matplotlib settings that it is drawn with."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
import xarray as xr
from cycler import cycler
from matplotlib.colors import Colormap, ListedColormap, to_hex, to_rgb

from .._engine import InputError, code_color, color_map, is_own_color_map, read_code_colors
from .._results import Array
from .._words import ANGLE_UNITS, is_angle, position

ARM_COLORS = ("#1538d1", "#00b0c7")  # Blue, and a cyan that is dark enough for white paper.
# From the palette of Okabe and Ito.
_PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000", "#999999")
MOST_NAMED = len(_PALETTE)  # Lines that a legend tells apart.
# Without the yellow end, in which a thin line would vanish.
FOR_LINES = ListedColormap(mpl.colormaps["viridis"](np.linspace(0, 0.85, 256)))
UNTRUSTED = code_color("untrusted", 0)
_MOST_PIXELS = 4000  # Across a figure. Drawing needs some 30 bytes for each.
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72}
_DEFAULTS: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": "medium",
    "axes.prop_cycle": cycler(color=_PALETTE),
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


class Look:
    """Whatever draws reads its options from here, so that one that nothing has read is known."""

    def __init__(self, result: xr.Dataset, **options: Any) -> None:
        self._given = {
            name: value
            for name, value in options.items()
            if value is not None and value is not False
        }
        self._unused = set(self._given)
        self._subjects: dict[str, xr.DataArray] = {}
        self.colors_taken = 0  # By what is already in the user's axes.
        self.result = result
        self._angles_as_typed = result.attrs.get("angles", "rad")
        if self._given.get("angles", "rad") not in ANGLE_UNITS:
            raise InputError(f"angles must be rad, deg or pi, got {options['angles']!r}")
        self.width = _inches(self.take("width")) if self.has("width") else None

    def has(self, name: str) -> bool:
        return name in self._given

    def take(self, name: str, default: Any = None) -> Any:
        self._unused.discard(name)
        return self._given.get(name, default)

    @contextmanager
    def without(self, name: str) -> Iterator[None]:
        """For a panel to which an option does not apply."""
        given, self._given = self._given, {k: v for k, v in self._given.items() if k != name}
        yield
        self._given = given

    def take_for(self, name: str, data: xr.DataArray) -> Any:
        """For an option that has the units of what it is applied to."""
        first = self._subjects.setdefault(name, data)
        if first.attrs.get("units") != data.attrs.get("units"):
            raise InputError(
                f"{name.replace('_', '-')} would apply to both {first.name} and {data.name}, "
                "whose units differ; choose one variable"
            )
        return self.take(name)

    def refuse_unused(self, figure: str) -> None:
        if self._unused:
            name = min(self._unused)
            why = " with no angle; distances and errors stay in rad" * (name == "angles")
            why += "; the first result must be the family" * (name == "beside")
            raise InputError(f"{name.replace('_', '-')} has no meaning for {figure}{why}")

    def angles_of(self, data: xr.DataArray) -> str:
        """One of ANGLE_UNITS."""
        return str(self.take("angles", self._angles_as_typed)) if is_angle(data) else "rad"

    def factor_of(self, data: xr.DataArray) -> float:
        """From the stored units to those that are shown."""
        return 180 / np.pi if self.angles_of(data) == "deg" else 1.0

    def position(self, result: xr.Dataset, axes: Sequence[str]) -> str:
        return ", ".join(position(result, [axis], self.angles_of(result[axis])) for axis in axes)

    def colormap(self, default: str | Colormap) -> Colormap:
        colors = self.take(
            "colors", mpl.rcParams["image.cmap"] if _is_set("image.cmap") else default
        )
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
        return str(self._given.get("colors")).lower() in (name, f"{name}_r")

    def code_color(self, meaning: str, index: int = 0) -> str:
        meanings = [
            word
            for each in self.result.variables.values()
            for word in each.attrs.get("flag_meanings", "").split()
        ]
        chosen = read_code_colors(self.take("code_colors", ()), meanings)
        return chosen.get(meaning, code_color(meaning, index))

    def line_colors(self, count: int) -> list[str]:
        if self.has("colors") and count > 1:
            return [to_hex(each) for each in self.colormap(FOR_LINES)(np.linspace(0, 0.9, count))]
        return [nth_color(self.colors_taken + i) for i in range(count)]

    def arm_colors(self) -> Sequence[str]:
        is_ours = mpl.rcParams["axes.prop_cycle"] == _DEFAULTS["axes.prop_cycle"]
        return (
            ARM_COLORS
            if is_ours and not (self.has("colors") or self.colors_taken)
            else self.line_colors(2)
        )

    def settings(self) -> dict[Any, Any]:
        """Our defaults where the user has set nothing, then the style, then the options."""
        settings = {key: value for key, value in _DEFAULTS.items() if not _is_set(key)}
        if self.width and not _is_set("savefig.dpi"):
            settings["savefig.dpi"] = min(400 if self.width < 5 else 300, _MOST_PIXELS / self.width)
        if self.has("style"):
            settings |= _style(self.take("style"))
        if self.width:
            settings["savefig.bbox"] = None
        if self.has("font_size"):
            size = self.take("font_size")
            if not 3 <= size <= 72:
                raise InputError(f"the font size must be from 3 to 72 points, got {size}")
            sizes = ["font.size", "legend.fontsize", "axes.titlesize", "figure.titlesize"]
            sizes += [f"{each}.labelsize" for each in ("axes", "xtick", "ytick")]
            settings |= dict.fromkeys(sizes, size)
        return settings


def _is_set(key: Any) -> bool:
    return bool(mpl.rcParams[key] != mpl.rcParamsDefault[key])


def _style(style: str | PathLike[str]) -> dict[Any, Any]:
    if isinstance(style, str) and style in matplotlib.style.library:
        return dict(matplotlib.style.library[style])
    if not Path(style).is_file():
        raise InputError(
            f"there is no style file {style}, and matplotlib has no style of that name"
        )
    try:
        return dict(mpl.rc_params_from_file(Path(style).absolute(), True, False))
    except ValueError as error:
        raise InputError(f"cannot read the style {style}: {error}") from None


def _inches(width: str | float) -> float:
    found = re.fullmatch(r"(\d+\.?\d*) *(in|cm|mm|pt)?", str(width).strip().lower())
    inches = float(found[1]) / _PER_INCH[found[2] or "in"] if found else 0
    if not 1 <= inches <= 50:
        raise InputError(
            f"the width must be from 1 to 50 inches, as in 3.375in or 8.6cm, got {width!r}"
        )
    return inches


def rgb_table(colors: bytes) -> Array:
    """The engine's colours, with a row for each."""
    return np.frombuffer(colors, np.uint8).reshape(-1, 3)


def nth_color(index: int) -> str:
    return to_hex(f"C{index}")


def ink(strength: float = 1) -> str:
    """Between the colours of the background and of the text."""
    paper, text = (
        np.array(to_rgb(mpl.rcParams[key])) for key in ("figure.facecolor", "text.color")
    )
    return to_hex(tuple(paper + strength * (text - paper)))


def line_width(share: float) -> float:
    return float(share * mpl.rcParams["lines.linewidth"])
