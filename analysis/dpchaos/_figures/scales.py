"""How a quantity is shown along a side of a panel, or as colours."""

import textwrap
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, LogNorm, Normalize
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from .._engine import InputError, band_range, color_range, parse_number
from .._options import Range
from .._results import Array, config_of, has_trait
from .._words import power_of_ten, units_of, with_units
from .look import Look
from .ticks import set_angle_ticks

Side = Literal["x", "y"]
_SPACE = "\N{NO-BREAK SPACE}"
# How the values along each side were converted, in case another result is drawn over them.
_CONVERSIONS: WeakKeyDictionary[Axis, tuple[object, ...]] = WeakKeyDictionary()


def is_log(data: xr.DataArray) -> bool:
    return bool(data.attrs.get("scale") == "log")


def is_narrow(values: Array, share: float = 1e-3) -> bool:
    """Whether they differ, but by less than this share of their size."""
    return bool(0 < np.ptp(values) < share * np.abs(values).max())


def code_words(meaning: str) -> str:
    return meaning.replace("_-", "_−").replace("_", " ")


def meanings_of(data: xr.DataArray) -> list[str]:
    """The words for each code, or none if the variable is a number."""
    return [code_words(each) for each in data.attrs.get("flag_meanings", "").split()]


def label(data: xr.DataArray) -> str:
    return _with_units(data.attrs.get("long_name", data.name), units_of(data))


def _with_units(name: str, units: str) -> str:
    return with_units(name, units.replace(" ", _SPACE))


def limits_of(given: Range, data: xr.DataArray, factor: float, what: str) -> tuple[float, float]:
    """In the stored units. An end that has no units of its own is divided by `factor`."""
    units = data.attrs.get("units", "")
    try:
        typed = [
            parse_number(each, units) if isinstance(each, str) else (float(each), True)
            for each in (given.split(",") if isinstance(given, str) else given)
        ]
        low, high = (value / (factor if is_bare else 1) for value, is_bare in typed)
    except (ValueError, TypeError) as error:
        raise InputError(f"{what} needs LOW,HIGH: {error}") from None
    if not -np.inf < low < high < np.inf:
        raise InputError(f"{what} needs LOW < HIGH")
    if any(each and not 1e-100 <= abs(each) <= 1e100 for each in (low, high)):
        raise InputError(f"{what} needs ends that are 0, or from 1e-100 to 1e100 in size")
    return low, high


def range_of(look: Look, side: Side, data: xr.DataArray) -> tuple[float, float] | None:
    """The user's x_range or y_range for this quantity, in the stored units."""
    given = look.options.x_range if side == "x" else look.options.y_range
    if given is None:
        return None
    first = look.ranged.setdefault(side, data)
    if first.attrs.get("units") != data.attrs.get("units"):
        raise InputError(
            f"{side}-range would apply to both {first.name} and {data.name}, "
            "whose units differ; choose one variable"
        )
    return limits_of(given, data, look.factor_of(data), f"{side}-range")


class Scale:
    """Turns stored values into those that are drawn. Its label states any offset or factor.

    Args:
        data: Gives the name and the units.
        values: All that will be drawn. By default, those of `data`.
        side: Whose options for the range and a log scale apply, if any.
        noise: The relative variation below which a quantity is shown as a constant.
        least_span: The smallest range to show, in the stored units.
        as_list: Whether each value of an axis gets a place of the same size, and its own tick.
    """

    def __init__(
        self,
        look: Look,
        data: xr.DataArray,
        values: ArrayLike | None = None,
        *,
        side: Side | Literal["color"] | None = None,
        noise: float = 0,
        least_span: float = 0,
        as_list: bool = False,
        name: str = "",
    ) -> None:
        self.data, self.name = data, name or str(data.attrs.get("long_name", data.name))
        self.angles = look.angles_of(data)
        self.factor = look.factor_of(data)
        self.offset, self.power, self.log = 0.0, 0, False
        self.limits: tuple[float, float] | None = None
        self.remark = ""
        self.names = meanings_of(data)
        self.listed = data.values if as_list or data.dtype.kind in "OU" else None
        if data.dtype.kind in "OU":
            self.names = [str(each) for each in data.values]
        if self.names:
            return
        shown = np.asarray(data.values if values is None else values, float)
        shown = shown[np.isfinite(shown)]
        is_axis = data.dims == (data.name,)
        self.log = not as_list and (is_log(data) or (is_axis and _spans_decades(shown)))
        self.limits = range_of(look, side, data) if side and side != "color" else None
        is_forced = not as_list and look.wants_log(side)
        if self.limits:
            shown = shown if as_list else np.array(self.limits)
            self.log = self.log and self.limits[0] > 0
        elif shown.size and np.ptp(shown) < least_span:
            self.limits = (shown.mean() - least_span / 2, shown.mean() + least_span / 2)
            shown = np.array(self.limits)
        positive = shown[shown > 0]
        self.log = self.log and positive.size > 0 and positive.max() > 1.1 * positive.min()
        if is_forced and (not positive.size or (self.limits and self.limits[0] <= 0)):
            raise InputError(f"a log scale of {self.name} needs values and a range above 0")
        self.log = self.log or is_forced
        if self.log and positive.size < 0.95 * shown.size:
            share = 1 - positive.size / shown.size
            self.remark = (
                f"the log scale hides {share:.0%} of the values of {self.name}, as not above 0"
            )
        if shown.size and not self.log:
            self._fit(self.factor * shown, 1e-3 if is_axis else 1e-4, 0 if self.limits else noise)
        if as_list:
            self.names = [f"{each:.4g}" for each in self._scaled(data.values)]
            self.limits = None

    def _fit(self, shown: Array, narrow: float, noise: float) -> None:
        """Chooses an offset and a power of ten that keep the tick labels short."""
        span, size, middle = np.ptp(shown), np.abs(shown).max(), (shown.min() + shown.max()) / 2
        if is_narrow(shown, noise):
            self.limits = (min(0, 1.25 * middle) / self.factor, max(0, 1.25 * middle) / self.factor)
            self.remark = f"{self.name} is constant, but for a relative {span / size:.0e}"
        elif is_narrow(shown, narrow):
            self.offset = float(round(middle, -int(np.floor(np.log10(span)))))
            size = np.abs(shown - self.offset).max()
        if size > 0 and not 1e-3 <= size < 1e5:
            self.power = int(np.floor(np.log10(size)))

    def _scaled(self, values: ArrayLike) -> Array:
        shifted = self.factor * np.asarray(values, float) - self.offset
        return np.asarray(shifted / 10.0**self.power)

    def __call__(self, values: ArrayLike) -> Array:
        if self.listed is None:
            return self._scaled(values)
        order = np.argsort(self.listed)
        return np.asarray(order[np.searchsorted(self.listed, values, sorter=order)])

    @property
    def label(self) -> str:
        units = units_of(self.data).replace("rad", "deg" if self.angles == "deg" else "rad")
        name = self.name
        if self.offset:
            sign = "−" if self.offset > 0 else "+"
            name += " " + f"{sign} {abs(self.offset)!r} {units}".strip().replace(" ", _SPACE)
        power = f"{power_of_ten(self.power)} " if self.power else ""
        return _with_units(name, (power + units).strip())

    def set_ticks(self, axis: Axis) -> None:
        if self.names:
            every = slice(None, None, -(-len(self.names) // 24))
            names = [textwrap.fill(each, 18) for each in self.names[every]]
            axis.set_ticks(np.arange(len(self.names))[every], names, parse_math=False)
        elif self.data.attrs.get("units") == "rad" and not (self.log or self.offset or self.power):
            set_angle_ticks(axis, self.angles)

    def apply(self, axes: Axes, side: Side) -> None:
        """Sets the label, the ticks and any fixed limits."""
        axis = getattr(axes, f"{side}axis")
        conversion = (self.data.attrs.get("units"), self.factor, self.offset, self.power)
        if axis.get_label_text() and _CONVERSIONS.get(axis, conversion) != conversion:
            raise InputError(
                f"these axes already show {axis.get_label_text()}, and cannot also show "
                f"{self.label}; give both figures the same angles and ranges"
            )
        _CONVERSIONS[axis] = conversion
        axes.set(**{f"{side}label": self.label})
        if self.log:
            getattr(axes, f"set_{side}scale")("log", nonpositive="mask")
        self.set_ticks(axis)
        if self.names:
            axes.set(**{f"{side}lim": (-0.5, len(self.names) - 0.5)})
        elif self.limits:
            axes.set(**{f"{side}lim": self(self.limits)})


def _spans_decades(values: Array) -> bool:
    """Whether an axis is closer to a geometric progression than to an arithmetic one."""
    if values.size < 4 or not 0 < 30 * values.min() <= values.max():
        return False
    return bool(np.median(values) < values.max() / 4)


class ColorScale(ScalarMappable):
    """By default over the range that `dpchaos image` would choose."""

    def __init__(
        self,
        look: Look,
        data: xr.DataArray,
        values: Array,
        default: str | Colormap,
        *,
        noise: float = 0,
        name: str = "",
    ) -> None:
        values = np.asarray(values, float)
        finite = values[np.isfinite(values)]
        is_axis = data.dims == (data.name,)
        units, given = data.attrs.get("units", "1"), look.given.color_range is not None
        is_forced = look.wants_log("color")
        if is_forced:
            if not finite.size or finite.max() <= 0:
                raise InputError(f"a log scale of {data.name} needs values above 0")
            finite = finite[finite > 0] if is_axis else finite
            data = data.assign_attrs(scale="log")
        if look.has_colors("heyl"):
            limits = band_range(config_of(look.result), units)
            data = data.assign_attrs(scale="log")
        elif look.options.color_range is not None:
            limits = limits_of(look.options.color_range, data, 1, "the colour range")
            if is_log(data) and limits[0] <= 0:
                raise InputError(
                    "the colour range needs LOW < HIGH, both above 0 on this log scale"
                )
        elif is_axis or (finite.size and is_narrow(finite, noise)):
            limits = finite.min(), finite.max()
        else:
            limits = color_range(finite.tobytes(), is_log(data), units)
        if has_trait(data.attrs, "signed") and not is_forced:
            default, reach = "RdBu_r", max(np.abs(limits))
            limits = limits if given else (-reach, reach)
        spanned = finite if is_axis and not given else limits
        self.scale = Scale(look, data, spanned, side="color", noise=noise, name=name)
        self.limits = self.scale.limits or limits
        below, above = (finite < self.limits[0]).any(), (finite > self.limits[1]).any()
        self.extend = ("both" if above else "min") if below else ("max" if above else "neither")
        norm = (LogNorm if self.scale.log else Normalize)(*self.scale(self.limits))
        super().__init__(norm, look.colormap(default))

    def colors_of(self, values: ArrayLike, as_bytes: bool = False) -> Array:
        """RGBA, from stored values."""
        return self.to_rgba(self.scale(np.clip(values, *self.limits)), bytes=as_bytes)


class Panel(NamedTuple):
    """One set of axes, and the part of a result that it shows."""

    axes: Axes
    result: xr.Dataset
    x: Scale
    y: Scale

    def set_up(self) -> "Panel":
        self.x.apply(self.axes, "x")
        self.y.apply(self.axes, "y")
        return self

    def plot(self, x: ArrayLike, y: ArrayLike, *form: str, **style: Any) -> Line2D:
        """As `Axes.plot`, but from stored values."""
        return self.axes.plot(self.x(x), self.y(y), *form, **style)[0]
