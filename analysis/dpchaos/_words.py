"""Plain text for summaries and labels."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

import xarray as xr

ANGLE_UNITS = ("rad", "deg", "pi")


def pretty(units: str) -> str:
    return units.replace("^2", "²")


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def units_of(data: xr.DataArray) -> str:
    units = data.attrs.get("units", "1")
    return "" if units == "1" else pretty(units)


def is_angle(data: xr.DataArray) -> bool:
    """Or its rate. A distance between states is none, and nor is a frequency."""
    is_distance = data.attrs.get("scale") == "log" and "origin" in data.attrs
    return (
        data.attrs.get("units") in ("rad", "rad/s")
        and not is_distance
        and "frequency" not in str(data.name)
    )


def in_multiples_of_pi(value: float) -> str:
    """Empty unless the multiple is a simple fraction."""
    near = Fraction(value / math.pi).limit_denominator(12)
    if abs(near * math.pi - value) > 1e-12 * max(abs(value), 1e-3):
        return ""
    count = str(abs(near.numerator)) * (abs(near.numerator) != 1)
    return (
        "−" * (near < 0) + f"{count}π" + f"/{near.denominator}" * (near.denominator > 1)
        if near
        else "0"
    )


def value_text(point: xr.DataArray, angles: str = "rad") -> str:
    """With its units. `angles` is one of ANGLE_UNITS."""
    value, units = point.item(), units_of(point)
    if angles == "deg" and is_angle(point):
        return f"{_short(math.degrees(value))}{units.replace('rad', '°')}"
    if angles == "pi" and units == "rad" and (text := in_multiples_of_pi(value)):
        return text
    return f"{_short(value)} {units}".strip()


def _short(value: float) -> str:
    """Four digits, or all if those are a near miss, as in a deep zoom."""
    miss = abs(float(f"{value:.4g}") - value)
    return (
        f"{value:.15g}"
        if 1e-14 * abs(value) < miss < 1e-6 * abs(value)
        else f"{float(f'{value:.4g}'):g}"
    )


def point_text(point: xr.DataArray, angles: str = "rad") -> str:
    """A case's name, or an axis with its value."""
    if point.dtype.kind in "OU":
        return str(point.item())
    name = re.sub("^(start|shell|initial|drawn)_", "", str(point.name))
    return f"{'time' if name.startswith('time_') else name} = {value_text(point, angles)}"


def position(result: xr.Dataset | xr.DataArray, axes: Sequence[str], angles: str = "rad") -> str:
    return ", ".join(point_text(result[axis], angles) for axis in axes)


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
