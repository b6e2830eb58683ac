"""The basins, in place of the variables that tell them apart."""

import xarray as xr

from ..._numerics.attractor import basins, has_basins
from ..selection import start_axes
from .base import Additions
from .strobe import changing_axes

_MOST_STARTS = 2e7


class Attractor(Additions):
    def is_scattered(self, name: str) -> bool:
        return name not in ("settling_time", "attractor_outcome")

    def with_derived(self, result: xr.Dataset) -> xr.Dataset:
        if not has_basins(result) or "basin" in result or result.failed.size > _MOST_STARTS:
            return result
        result = result.assign(basin=basins(result).basin)
        axes = [axis for axis in start_axes(result) if axis != "case"]
        # The basins become the main variable, except along one parameter, where the period is.
        if len(axes) > 1 or axes != changing_axes(result):
            result.variables["basin"].attrs["traits"] = "main"
            for name in ("attractor_period", "settling_time"):
                traits = result[name].attrs.get("traits", "").replace("main", "")
                result[name] = result[name].assign_attrs(traits=traits)
        return result
