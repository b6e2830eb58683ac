"""Angles on the circle."""

from collections.abc import Hashable, Sequence

import numpy as np
import xarray as xr

from .._results import Array, has_trait


def wrapped(angles: Array) -> Array:
    return np.asarray((angles + np.pi) % (2 * np.pi) - np.pi)


def gathered(data: xr.DataArray, over: Sequence[Hashable]) -> xr.DataArray:
    """Moves circular values by whole turns to within half a turn of their mean direction.

    A cloud around π is then in one piece, and has the usual mean and percentiles.
    """
    if not has_trait(data.attrs, "circular"):
        return data
    middle = xr.apply_ufunc(np.angle, data.copy(data=np.exp(1j * data.values)).sum(over))
    turns = ((data - middle) / (2 * np.pi)).round()
    return data.copy(data=(data - 2 * np.pi * turns).values)
