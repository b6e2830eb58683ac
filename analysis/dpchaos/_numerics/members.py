"""Summing up the members of an ensemble."""

import warnings
from collections.abc import Sequence

import numpy as np
import xarray as xr

from .._engine import percentile_rank
from .._results import Array


def percentiles(data: xr.DataArray, fractions: Sequence[float], over: Sequence[str]) -> Array:
    """Along the first axis of the answer. NaN, such as a time that never came, ranks last."""
    values = data.transpose(*over, ...).values
    ranked = np.sort(values.reshape(-1, *values.shape[len(over) :]), axis=0)
    return np.asarray(ranked[[percentile_rank(each, len(ranked)) for each in fractions]])


def median_of(values: Array) -> Array:
    """Over the first axis, leaving out missing values."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "All-NaN")
        return np.asarray(np.nanmedian(values, axis=0))
