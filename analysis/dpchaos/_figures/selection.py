"""The axes of a result, and the part of it that a figure shows."""

import math
from collections.abc import Sequence

import numpy as np
import xarray as xr

from .._engine import InputError
from .._results import Array, as_declared, config_of, has_trait, own_axes, without_padding

MEMBERS = ("member", "start")  # Axes whose order means nothing.


def is_run(result: xr.Dataset) -> bool:
    """As opposed to a study of runs, such as the differences that `compare` stores."""
    return "kind" not in result.attrs


def time_axis(data: xr.DataArray) -> str | None:
    return next((str(axis) for axis in data.dims if str(axis).startswith("time")), None)


def start_axes(data: xr.DataArray | xr.Dataset) -> list[str]:
    """In the file's order: `case`, the swept keys from last to first, `start`, `member`."""
    arrays = data.variables.values() if isinstance(data, xr.Dataset) else [data.variable]
    own = {axis for each in arrays for axis in own_axes(each.attrs)}
    axes = (data["failed"] if isinstance(data, xr.Dataset) else data).dims
    return [str(axis) for axis in axes if axis not in own]


def swept_axes(data: xr.DataArray | xr.Dataset) -> list[str]:
    return [axis for axis in start_axes(data) if axis not in ("case", *MEMBERS)]


def masked(result: xr.Dataset) -> xr.DataArray:
    """The starts that xarray's `where` has blanked. That also turns the codes into floats."""
    return result.failed.isnull() if result.failed.dtype.kind == "f" else xr.DataArray(False)


def off_section(result: xr.Dataset, members: Sequence[str] = ()) -> xr.DataArray:
    """The starts that lack a section's energy, or the cells in which all `members` do."""
    if "on_section" not in result:
        return xr.DataArray(False)
    return (result["on_section"] == 0).all(members)


def _without_masked_members(result: xr.Dataset) -> xr.Dataset:
    """Medians and shares would count them as starts that have no value."""
    for axis in set(MEMBERS) & set(result.dims):
        result = result.dropna(axis, how="all", subset=["failed"])
    if 0 in result.sizes.values() or masked(result).any():
        raise InputError(
            "the members that are masked differ from point to point, or all are, so they cannot be "
            "pooled; choose members with sel, or draw the result without where"
        )
    return result


def _without_inherited_attributes(result: xr.Dataset) -> xr.Dataset:
    """Resets, in place, the labels that a user's variable has inherited through xarray.

    Otherwise the cosine of an angle would be labelled as that angle, and converted to degrees.
    """
    declared = config_of(result).declarations()
    labels = {(each["long_name"], each["units"]) for each in declared.values()}
    for name in set(result) - set(declared):
        about = result.variables[name].attrs
        if (about.get("long_name"), about.get("units")) in labels:
            kept = {key: about[key] for key in ("own_axis", "outer_axes") if key in about}
            result.variables[name].attrs = kept | {"long_name": name, "units": "1"}
    return result


def squeezed(result: xr.Dataset) -> xr.Dataset:
    """The result as figures expect it, whatever the user has done to it with xarray.

    Its axes are in the file's order, and those with one start are dropped. So are the statistics
    of an ensemble from which members have been removed.
    """
    members = config_of(result).members()
    result = _without_inherited_attributes(as_declared(result))
    if "failed" not in result:
        raise InputError(
            "a figure needs the whole result; name a variable as in plot(result, NAME)"
        )
    if 0 in result.sizes.values():
        raise InputError("the selection is empty")
    if spread := set(result.failed.dims) - set(start_axes(result)):
        raise InputError(
            f"failed has been spread along the axis {spread.pop()}, so the starts cannot be told "
            "apart; cut that axis with sel, and not with where"
        )
    result = without_padding(result)
    order = [axis for axis in config_of(result).start_axes() if axis in result.dims]
    others = [axis for axis in start_axes(result) if axis not in order]
    result = result.transpose(*others, *order, ...)
    for axis, index in result.indexes.items():
        if str(axis).startswith("time") and not index.is_monotonic_increasing:
            result = result.sortby(axis)
    if set(MEMBERS) & set(result.dims) and masked(result).any():
        result = _without_masked_members(result)
    if members and result.sizes.get("member") != members:
        pooled = [name for name in result if has_trait(result[name].attrs, "pooled")]
        result = result.drop_vars(pooled)
    return result.isel({axis: 0 for axis in start_axes(result) if result.sizes[axis] == 1})


def count_of(result: xr.Dataset | xr.DataArray, axes: Sequence[str]) -> int:
    """The number of points that these axes span."""
    return math.prod(result.sizes[axis] for axis in axes)


def spread_evenly(count: int, most: int) -> Array:
    """At most `most` indices below `count`, from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def point_at(result: xr.Dataset, axes: Sequence[str], flat_index: int) -> xr.Dataset:
    indices = np.unravel_index(flat_index, [result.sizes[axis] for axis in axes])
    return result.isel(dict(zip(axes, indices, strict=True)))


def parts(result: xr.Dataset, axes: Sequence[str], most: int) -> list[xr.Dataset]:
    """The result at each point of the axes, or at `most` points spread evenly over them."""
    return [point_at(result, axes, each) for each in spread_evenly(count_of(result, axes), most)]


def thinned(result: xr.Dataset, axes: Sequence[str], most: int) -> xr.Dataset:
    """Halves the longest of the axes until they span at most `most` points."""
    while count_of(result, axes) > max(most, 1):
        result = result.isel({max(axes, key=result.sizes.__getitem__): slice(None, None, 2)})
    return result


def varied_keys(result: xr.Dataset) -> list[str]:
    """The variables that hold the keys in which the rows of a table differ."""
    if "start" not in result.dims:
        return []
    keys = config_of(result).table_keys()
    names = [str(name) for key in keys for name in result if result[name].attrs.get("key") == key]
    return [name for name in names if np.ptp(_column(result, name)) > 0]


def _column(result: xr.Dataset, name: str) -> Array:
    return result[name].isel({axis: 0 for axis in result[name].dims if axis != "start"}).values


def along_its_line(result: xr.Dataset) -> xr.Dataset:
    """Turns listed starts into a sweep of their first key, if every key is monotonic in that."""
    keys = [] if "member" in result.coords else varied_keys(result)
    if not keys:
        return result
    columns = np.array([_column(result, name) for name in keys])
    steps = np.diff(columns[:, np.argsort(columns[0])])
    is_monotonic = ((steps >= 0).all(axis=1) | (steps <= 0).all(axis=1)).all()
    if not (is_monotonic and steps[0].all()) or (len(keys) > 1 and steps.shape[1] < 2):
        return result
    about = {key: result[keys[0]].attrs[key] for key in ("units", "long_name")}
    line = result.drop_vars(keys[0]).assign_coords({keys[0]: ("start", columns[0], about)})
    return line.swap_dims(start=keys[0]).drop_vars("start")
