"""Writing a study's file in the form of a result."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np
import xarray as xr

from .._engine import Destination, OutputFile, write_study
from .._results import Array, has_trait

_CHUNK = 1 << 16  # Values.


def piece_shape(shape: tuple[int, ...], unit: tuple[int, ...], most: int) -> tuple[int, ...]:
    """Whole units that make up to `most` values, as long as possible along the last axes."""
    piece = [min(each) for each in zip(unit, shape, strict=True)]
    for axis in reversed(range(len(shape))):
        piece[axis] = min(shape[axis], piece[axis] * max(1, most // int(np.prod(piece))))
    return tuple(piece)


def _plain(attributes: Mapping[Any, Any]) -> list[tuple[str, Any]]:
    """Text, numbers and lists of codes, as Python's own types."""
    return [
        (name, np.asarray(value).tolist())
        for name, value in attributes.items()
        if np.isscalar(value) or name == "flag_values"
    ]


def write_in_pieces(
    destination: Destination, frame: xr.Dataset, fill: Callable[[OutputFile], Mapping[str, Any]]
) -> None:
    """The file has the axes and attributes of `frame`. `fill` returns further attributes."""

    def whole(file: OutputFile) -> list[tuple[str, Any]]:
        for name, axis in frame.coords.items():
            kind = axis.dtype.kind
            values = [] if kind in "OU" else axis.values.tolist()
            labels = axis.values.tolist() if kind in "OU" else []
            file.add_axis(str(name), values, labels, kind in "iu", _plain(axis.attrs))
        return _plain({**frame.attrs, **fill(file)})

    write_study(destination, whole)


def add_variable(
    file: OutputFile,
    name: Hashable,
    sizes: Mapping[Hashable, int],
    dtype: object,
    attributes: Mapping[str, Any],
    chunks: tuple[int, ...] | None = None,
) -> None:
    chunks = chunks or piece_shape(tuple(sizes.values()), (1,) * len(sizes), _CHUNK)
    file.add_variable(str(name), str(dtype), list(map(str, sizes)), chunks, _plain(attributes))


def write_piece(file: OutputFile, name: Hashable, corner: tuple[int, ...], values: Array) -> None:
    file.write(str(name), corner, np.asarray(values, float, order="C"))


def write_whole(destination: Destination, study: xr.Dataset) -> None:
    def fill(file: OutputFile) -> dict[str, Any]:
        for name, data in study.items():
            add_variable(file, name, data.sizes, data.dtype, data.attrs)
        for name, data in study.items():
            write_piece(file, name, (0,) * data.ndim, data.values)
        return {}

    write_in_pieces(destination, study, fill)


def main_trait(source: xr.DataArray) -> dict[str, str]:
    """The attribute that has a variable drawn by default, if the one that it comes from is."""
    is_main = has_trait(source.attrs, "main") or "stands_for" in source.attrs
    return {"traits": "main"} if is_main else {}
