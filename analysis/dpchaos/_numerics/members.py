"""Summing up the members of an ensemble."""

import warnings
from collections.abc import Sequence

import numpy as np
import xarray as xr

from .._engine import percentile_rank
from .._results import Array
from .angles import gathered


def percentiles(data: xr.DataArray, fractions: Sequence[float], over: Sequence[str]) -> Array:
    """Along the first axis of the answer. NaN, such as a time that never came, ranks last."""
    values = gathered(data, over).transpose(*over, ...).values
    ranked = np.sort(values.reshape(-1, *values.shape[len(over) :]), axis=0)
    return np.asarray(ranked[[percentile_rank(each, len(ranked)) for each in fractions]])


def median_of(values: Array) -> Array:
    """Over the first axis, leaving out missing values."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "All-NaN")
        return np.asarray(np.nanmedian(values, axis=0))


def mean_with_error(
    data: xr.DataArray, own_errors: xr.DataArray | None, over: Sequence[str]
) -> tuple[Array, Array]:
    """Of the members that have a value. The standard error of a single one is its own."""
    data = gathered(data, over)
    count = data.count(over)
    mean = data.sum(over) / count.where(count > 0)
    error = (((data - mean) ** 2).sum(over) / (count * (count - 1)).where(count > 1)) ** 0.5
    if own_errors is not None:
        error = error.where(count != 1, own_errors.where(data.notnull()).sum(over))
    return mean.values, error.values
