"""Which values of a result are not this start's true ones."""

import warnings
from collections.abc import Iterable

import xarray as xr

from ._engine import how_to_keep_typical_values
from ._results import config_of, has_trait


def verdict_of(result: xr.Dataset, name: str) -> xr.DataArray | None:
    """What `verify` stored for a variable: a pass or fail, or the time until which it holds."""
    return result.get(result[name].attrs.get("trusted_by"))


def untrusted(result: xr.Dataset, name: str) -> xr.DataArray:
    """True where a check has found that the variable may be wrong. It may have fewer axes."""
    verdict, about = verdict_of(result, name), result[name].attrs
    if verdict is None:
        return xr.DataArray(False)
    if "flag_values" in verdict.attrs:
        return verdict == 0
    axis = about.get("own_axis", "")
    is_history = axis.startswith("time") and axis in result.coords
    needed = (
        abs(result[axis])
        if is_history
        else config_of(result).measures()[about["origin"]]["duration"]
    )
    return xr.DataArray(verdict < needed)


def withheld(result: xr.Dataset, name: str) -> xr.DataArray:
    """True where the variable has no value for that reason. It may have fewer axes."""
    data = result[name]
    is_judged = verdict_of(result, name) is not None and not has_trait(data.attrs, "typical")
    if not (is_judged and config_of(result).withholds()):
        return xr.DataArray(False)
    doubted = untrusted(result, name) & (result.get("failed", 0) == 0)
    if not doubted.any():  # Then the values need not be read.
        return xr.DataArray(False)
    # An RK4 beside other cases is not checked, and keeps its values.
    told = (
        data
        if "flag_values" not in data.attrs
        else result.get(data.attrs.get("explained_by"), data)
    )
    codes = told.attrs.get("flag_meanings", "").split()
    is_gone = told == codes.index("unresolved") if "unresolved" in codes else told.isnull()
    return doubted & is_gone


def warn_of_withheld(result: xr.Dataset, names: Iterable[str]) -> str | None:
    """Returns the first of the variables that has withheld values, if any has."""
    if name := next((each for each in names if withheld(result, each).any()), None):
        warnings.warn(
            f"some values of {name} are withheld, because they may be wrong. "
            + how_to_keep_typical_values,
            stacklevel=4,
        )
    return name
