"""Plain text for summaries and labels, and the attributes that describe a variable."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import xarray as xr

ANGLE_UNITS = ("rad", "deg", "pi")


def pretty(units: str) -> str:
    return units.replace("^2", "²")


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def described(long_name: str, units: str = "1", **more: Any) -> dict[str, Any]:
    return {"units": units, "long_name": long_name, **more}


def coded(long_name: str, meanings: Sequence[str]) -> dict[str, Any]:
    """The attributes of a variable whose values are indices into `meanings`."""
    words = " ".join(each.replace(" ", "_") for each in meanings)
    codes = np.arange(len(meanings), dtype=np.int8)
    return described(long_name, flag_values=codes, flag_meanings=words)


def units_of(data: xr.DataArray) -> str:
    units = data.attrs.get("units", "1")
    return "" if units == "1" else pretty(units)


def with_units(name: str, units: str) -> str:
    return name if units in ("", "1") else f"{name} ({units})"


def why_missing(data: xr.DataArray) -> str:
    """What a NaN of this variable means, such as "no flip"."""
    return str(data.attrs.get("nan_means", "no value"))


def is_angle(data: xr.DataArray) -> bool:
    """Whether it is an angle or an angular velocity, and not a distance or a frequency."""
    is_distance = data.attrs.get("scale") == "log" and "origin" in data.attrs
    is_other = is_distance or "frequency" in str(data.name)
    return data.attrs.get("units") in ("rad", "rad/s") and not is_other


def in_multiples_of_pi(value: float) -> str:
    """Empty unless the multiple is a simple fraction."""
    near = Fraction(value / math.pi).limit_denominator(12)
    if abs(near * math.pi - value) > 1e-12 * max(abs(value), 1e-3):
        return ""
    sign = "−" if near < 0 else ""
    count = "" if abs(near.numerator) == 1 else abs(near.numerator)
    divisor = f"/{near.denominator}" if near.denominator > 1 else ""
    return f"{sign}{count}π{divisor}" if near else "0"


def value_text(point: xr.DataArray, angles: str = "rad") -> str:
    """With its units. `angles` is one of ANGLE_UNITS."""
    value, units = point.item(), units_of(point)
    if angles == "deg" and is_angle(point):
        return f"{_short(math.degrees(value))}{units.replace('rad', '°')}"
    if angles == "pi" and units == "rad" and (text := in_multiples_of_pi(value)):
        return text
    return f"{_short(value)} {units}".strip()


def _short(value: float) -> str:
    """Four digits, or all if it was typed with up to seven or has a tiny offset, as twins do."""
    rounded, typed = float(f"{value:.4g}"), float(f"{value:.7g}")
    if abs(typed - value) <= 1e-14 * abs(value):
        return f"{typed:.7g}"
    return f"{value:.15g}" if abs(rounded - value) < 1e-6 * abs(value) else f"{rounded:g}"


def key_of(data: xr.DataArray) -> str:
    """The config's key that an axis or variable holds, or else its own name."""
    return str(data.attrs.get("key", data.name))


def point_text(point: xr.DataArray, angles: str = "rad") -> str:
    """A case's name, or an axis with its value."""
    if point.dtype.kind in "OU":
        return str(point.item())
    name = key_of(point)
    return f"{'time' if name.startswith('time_') else name} = {value_text(point, angles)}"


def position(result: xr.Dataset | xr.DataArray, axes: Sequence[str], angles: str = "rad") -> str:
    return ", ".join(point_text(result[axis], angles) for axis in axes)


def joined(*parts: str, by: str = ", ") -> str:
    """Without the empty ones."""
    return by.join(filter(None, parts))


def listed(names: Sequence[str]) -> str:
    return joined(joined(*names[:-1]), *names[-1:], by=" and ")


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
