"""The curves that a variable gives along one axis, each with its interval."""

from typing import NamedTuple

import numpy as np
import xarray as xr

from .._numerics.members import mean_with_error, percentiles
from .._results import Array
from .._words import joined
from .additions import additions_for
from .scales import meanings_of
from .selection import MEMBERS


class Series(NamedTuple):
    y: Array
    words: str = ""  # What sets it apart from the other series of one start.
    interval: tuple[Array, Array] | None = None
    interval_words: str = ""
    is_error: bool = False  # Whether the interval is a standard error.
    members: Array | None = None  # For a mean, how many each point has.

    def labelled(self, words: str) -> "Series":
        return self._replace(words=joined(words, self.words))


def _with_error(y: Array, error: Array, words: str, about: str) -> Series:
    return Series(y, words, (y - error, y + error), about, True)


def _of_population(
    result: xr.Dataset, data: xr.DataArray, words: str, members: list[str], is_first: bool
) -> Series:
    """The first population scatters about its mean. The others lie to one side of their limit."""
    mean, error = mean_with_error(data, result.get(data.attrs.get("standard_error")), members)
    bounds = [result.get(data.attrs.get(end)) for end in ("lower_bound", "upper_bound")]
    if is_first or bounds[0] is None:
        series = _with_error(mean, error, words, "mean, with its standard error")
        return series._replace(members=data.count(members).values if is_first else None)
    low, high = (
        each.where(data.notnull()).mean(members).values for each in bounds if each is not None
    )
    return Series(mean, words, (low, high), "mean 95% interval")


def _of_members(result: xr.Dataset, name: str, members: list[str]) -> list[Series]:
    """The share of each code, or the mean of each population, or else percentiles."""
    data = result[name]
    if meanings := meanings_of(data):
        shares = ((data == code).mean(members).values for code in range(len(meanings)))
        return [each for each in map(Series, shares, meanings) if each.y.any()]
    if populations := additions_for(data).populations(result):
        return [
            _of_population(result, data.where(chosen), words, members, is_first=i == 0)
            for i, (words, chosen) in enumerate(populations.items())
            if chosen.any()
        ]
    low, median, high = percentiles(data, [0.05, 0.5, 0.95], members)
    words = "median, and 5% to 95% of the members"
    words += " (left out if too few have a value)" if np.isnan(high).any() else ""
    return [Series(median, "", (low, high), words)]


def series_of(result: xr.Dataset, name: str, x: str | None) -> list[Series]:
    """The variable may lie on `x`, on axes of members and on a short axis of its own."""
    data = result[name]
    if (own := data.attrs.get("own_axis")) in data.dims and own != x:
        return [
            each.labelled(f"{own} {point:g}")
            for point in data[own].values
            for each in series_of(result.sel({own: point}), name, x)[:1]
        ]
    if members := [axis for axis in MEMBERS if axis in data.dims and axis != x]:
        return _of_members(result, name, members)
    links = "lower_bound", "upper_bound", "standard_error", "shown_with"
    low, high, error, other = (result.get(data.attrs.get(link)) for link in links)
    first = Series(data.values)
    if low is not None and high is not None:
        first = Series(data.values, "", (low.values, high.values), "95% interval")
    elif error is not None:
        first = _with_error(data.values, error.values, "", "standard error")
    if other is None:
        return [first]
    return [first.labelled(data.long_name), Series(other.values, other.long_name)]
