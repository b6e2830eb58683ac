"""Plain text for summaries and labels."""

from collections.abc import Sequence

import xarray as xr


def pretty(units: str) -> str:
    return units.replace("^2", "²")


def units_of(data: xr.DataArray) -> str:
    units = data.attrs.get("units", "1")
    return "" if units == "1" else pretty(units)


def point_text(point: xr.DataArray) -> str:
    """A case's name, or an axis with its value."""
    if point.dtype.kind in "OU":
        return str(point.item())
    name = str(point.name).removeprefix("start_").removeprefix("shell_")
    name = "time" if name.startswith("time") else name
    return f"{name} = {point.item():.6g} {units_of(point)}".strip()


def position(result: xr.Dataset | xr.DataArray, axes: Sequence[str]) -> str:
    return ", ".join(point_text(result[axis]) for axis in axes)


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
