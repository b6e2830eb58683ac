"""Writing a study's file in the form of a result."""

from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import h5netcdf
import h5py
import numpy as np
import xarray as xr

_CHUNK = 1 << 16  # Values.


def piece_shape(shape: tuple[int, ...], unit: tuple[int, ...], most: int) -> tuple[int, ...]:
    """Whole units that make up to `most` values, as long as possible along the last axes."""
    piece = [min(each) for each in zip(unit, shape, strict=True)]
    for axis in reversed(range(len(shape))):
        piece[axis] = min(shape[axis], piece[axis] * max(1, most // int(np.prod(piece))))
    return tuple(piece)


def create(path: Path, frame: xr.Dataset) -> Any:
    """An open file with the axes and the root attributes of `frame`."""
    file = h5netcdf.File(path, "w", locking=False)
    file.attrs.update(frame.attrs)
    file.dimensions = dict(frame.sizes)
    for name, axis in frame.coords.items():
        text = axis.dtype.kind in "OU"
        values = axis.values.astype(object) if text else axis.values
        dtype = h5py.string_dtype() if text else axis.dtype
        file.create_variable(name, axis.dims, dtype, values).attrs.update(axis.attrs)
    return file


def add_variable(
    file: Any,
    name: Hashable,
    sizes: Mapping[Hashable, int],
    dtype: object,
    attributes: Mapping[str, Any],
    chunks: tuple[int, ...] | None = None,
) -> Any:
    chunks = chunks or piece_shape(tuple(sizes.values()), (1,) * len(sizes), _CHUNK)
    packing = {"compression": 1, "shuffle": True, "fletcher32": True, "chunks": chunks}
    variable = file.create_variable(name, tuple(sizes), dtype, **(packing if sizes else {}))
    variable.attrs.update(attributes)
    return variable


def write_whole(path: Path, study: xr.Dataset) -> None:
    with create(path, study) as file:
        for name, data in study.data_vars.items():
            add_variable(file, name, data.sizes, data.dtype, data.attrs)[...] = data.values


def coded(long_name: str, meanings: tuple[str, ...]) -> dict[str, Any]:
    """The attributes of a coded variable."""
    return {
        "units": "1",
        "long_name": long_name,
        "flag_values": np.arange(len(meanings), dtype=np.int8),
        "flag_meanings": " ".join(meanings),
    }
