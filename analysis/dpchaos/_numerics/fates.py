"""Whether starts have the same fate, by the variables that have the trait `basin`."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from .._results import Array, has_trait
from .angles import wrapped

# A settled state is within about 1e-6 of its attractor, and further just before a bifurcation.
_NEAR = 5e-3


def fates_of(result: xr.Dataset, measure: str) -> list[xr.DataArray]:
    fates = (each for each in result.values() if has_trait(each.attrs, "basin"))
    return [each for each in fates if each.attrs["origin"] == measure]


def are_alike(fates: Sequence[xr.DataArray], a: Array, b: Array) -> Array:
    """`a` and `b` have a row for each of the variables. Those with units need only be near."""
    alike = np.ones(np.broadcast_shapes(a.shape, b.shape)[1:], bool)
    for fate, one, other in zip(fates, a, b, strict=True):
        apart, units = abs(one - other), fate.attrs["units"]
        if units == "rad":
            apart = abs(wrapped(apart))
        allowed = {"1": 0, "rad": _NEAR}.get(units, _NEAR * (1 + abs(one)))
        alike &= (apart <= allowed) | (np.isnan(one) & np.isnan(other))
    return alike


def largest_basins(fates: Sequence[xr.DataArray], values: Array, most: int) -> list[Array]:
    """The columns of `values` that lie in each, from the largest down."""
    random = np.random.default_rng(0)
    left = np.arange(values.shape[1])
    basins: list[Array] = []
    # A random start most likely lies in the largest basin that is left.
    while left.size and len(basins) < 8 * most:
        alike = are_alike(fates, values[:, [random.choice(left)]], values[:, left])
        basins.append(left[alike])
        left = left[~alike]
    return sorted(basins, key=lambda basin: (-basin.size, basin[0]))[:most]
