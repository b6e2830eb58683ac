"""Computing and opening results."""

import json
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray
from tqdm import TqdmWarning

from ._engine import (
    Config,
    InputError,
    check_result,
    largest_bare_angle,
    run_in_memory,
    run_to_file,
    summary_of,
    with_default_arithmetic,
)

Array = NDArray[Any]
FilePath = str | PathLike[str]
ConfigSource = FilePath | Mapping[str, Any]
STATE = ("theta1", "theta2", "omega1", "omega2")
_MOST_SUMMED_UP = 1 << 24  # Starts. They take about a second.


class _Driver(str):
    """A process that unpickles a Dataset imports this module for it, and so gets the driver."""


# HDF5 refuses a file that the process has open with other locking, unless the driver differs too.
# With nothing to log, this is the default driver under another name. Unlike stdio, it keeps no
# position in the file, which forked processes would share.
_DRIVER = _Driver("dpchaos")
h5py.register_driver(_DRIVER, lambda settings: settings.set_fapl_log(b"", 0, 0))


def open(path: FilePath) -> xr.Dataset:
    """Opens a result. Values are read when they are used, so it may be larger than memory.

    Its attribute `summary` is what `dpchaos run` printed. Raises InputError if the file is not a
    whole result.
    """
    result = open_values(path)
    if "kind" not in result.attrs:
        is_quick = result.failed.size <= _MOST_SUMMED_UP
        hint = "This result is too large to sum up at once; dpchaos info prints its summary.\n"
        result.attrs["summary"] = summary_of(path) if is_quick else hint
    return result


def open_values(path: FilePath) -> xr.Dataset:
    check_result(path)
    # A result never changes, so it needs no lock, and many cluster file systems have none.
    return xr.open_dataset(
        Path(path).absolute(),
        engine="h5netcdf",
        decode_timedelta=False,
        driver=_DRIVER,
        driver_kwds={"locking": False},
    )


def run(
    config: ConfigSource,
    *,
    starts: ArrayLike | None = None,
    overrides: Sequence[str] = (),
    output: FilePath | None = None,
    force: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> xr.Dataset:
    """Computes a config, with the same bits as the command. Ctrl-C stops it.

    The result's attribute `summary` is what the command prints.

    Args:
        config: A YAML file, lines of YAML, a dict in which arrays may stand for lists, or the file
            of a result to repeat.
        starts: Rows of (theta1, theta2, omega1, omega2), which make the axis `start`. They take
            the place of the sweep's start keys.
        overrides: Each as for `--set`, such as "integrator.dt=0.001".
        output: A file to keep the result in, which also lets an interrupted run resume.
        force: Whether an existing `output` may be replaced.
        threads: By default all cores.
        progress: Whether a run of over a second shows a bar, on a terminal or in a notebook.

    Raises:
        InputError: For a bad config, before any work.
    """
    return compute(read_config(config, overrides, starts), output, force, threads, progress, True)


def progress_bar(
    total: float | None, shown: bool, look: str = "{percentage:3.0f}%|{bar}| {remaining} left"
) -> Any:
    """On a terminal or in a notebook. In a log, it would only pile up lines."""
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", TqdmWarning)  # Without ipywidgets, its bar is of text.
        from tqdm.auto import tqdm
    return tqdm(
        total=total, bar_format=look, delay=1, leave=False, disable=not (shown and is_watched)
    )


def thread_count(threads: int | None) -> int:
    """For the engine, which takes 0 for all cores."""
    if threads is not None and not 1 <= threads <= 4096:
        raise InputError("threads must be a whole number from 1 to 4096")
    return threads or 0


def compute(
    config: Config,
    output: FilePath | None = None,
    force: bool = False,
    threads: int | None = None,
    progress: bool = True,
    sums_up: bool = False,
) -> xr.Dataset:
    threads = thread_count(threads)
    for warning in config.warnings():
        warnings.warn(warning, stacklevel=3)
    with progress_bar(1, progress) as bar:

        def on_progress(done: float) -> None:
            bar.update(done - bar.n)

        if output is None:
            result, failures = in_memory(config, threads, on_progress, sums_up)
        else:
            failures = run_to_file(config, output, threads, force, on_progress)
            result = open(output)
    for warning in failures:
        warnings.warn(warning, stacklevel=3)
    return result


def in_memory(
    config: Config, threads: int, on_progress: Callable[[float], object], sums_up: bool = False
) -> tuple[xr.Dataset, list[str]]:
    axes, variables, attributes, failures = run_in_memory(config, threads, on_progress, sums_up)
    coordinates = {
        name: xr.Variable(name, np.asarray(values).astype(dtype), about)
        for name, (_, values, dtype, about) in axes.items()
    }
    arrays = {
        name: xr.Variable(
            dims,
            np.asarray(values)
            .astype(dtype, copy=False)
            .reshape([coordinates[axis].size for axis in dims]),
            about,
        )
        for name, (dims, values, dtype, about) in variables.items()
    }
    return xr.Dataset(arrays, coordinates, attributes), failures


def read_config(
    config: ConfigSource, overrides: Sequence[str] = (), starts: ArrayLike | None = None
) -> Config:
    # Even Python's own printing of a float depends on the rounding mode.
    return with_default_arithmetic(lambda: _parsed(config, overrides, starts))


def _parsed(config: ConfigSource, overrides: Sequence[str], starts: ArrayLike | None) -> Config:
    if isinstance(config, Mapping) and "starts" in config and hasattr(config["starts"], "shape"):
        starts = config["starts"] if starts is None else starts
        config = {key: value for key, value in config.items() if key != "starts"}
    rows = None if starts is None else _rows(starts)
    overrides = [overrides] if isinstance(overrides, str) else overrides
    if isinstance(config, str) and "\n" in config:
        return Config.parse(config, overrides, rows)
    if not isinstance(config, Mapping):
        return Config.load(fspath(config), overrides, rows)
    # JSON is YAML, and Python writes each float with the digits that read back as the same one.
    return Config.parse(
        json.dumps(_with_radians(config), ensure_ascii=False, default=_plain), overrides, rows
    )


def _with_radians(section: Mapping[str, Any]) -> dict[str, Any]:
    """An array of angles is in radians, however large they are."""
    marked = dict(section)
    for key, value in section.items():
        if isinstance(value, Mapping):
            marked[key] = _with_radians(value)
        elif key in (*STATE[:2], "phase") and getattr(value, "ndim", 0) == 1:
            angles = np.asarray(value)
            if angles.dtype.kind in "iuf" and (abs(angles) > largest_bare_angle).any():
                warnings.warn(
                    f"{key} has angles above {largest_bare_angle}; they are radians, not degrees",
                    stacklevel=2,
                )
                marked[key] = [f"{each} rad" for each in angles.astype(float).tolist()]
    return marked


def _rows(starts: ArrayLike) -> bytes:
    array = np.asarray(starts)
    if array.ndim != 2 or array.shape[1] != 4 or array.dtype.kind not in "iuf":
        raise InputError(
            f"starts must be real numbers of shape (n, 4), got {array.dtype} of shape {array.shape}"
        )
    return array.astype(np.float64).tobytes()


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, PathLike):
        return fspath(value)
    array = np.asarray(value)
    if array.dtype.kind not in "biufU":
        raise InputError(f"a config cannot hold a {type(value).__name__}")
    return (array.astype(np.float64) if array.dtype.kind == "f" else array).tolist()


_stored = lru_cache(maxsize=8)(Config.stored)


def config_of(result: xr.Dataset) -> Config:
    if "config" not in getattr(result, "attrs", {}):
        raise InputError("this is not a dpchaos result: it must be a Dataset from run or open")
    return _stored(result.attrs["config"])


def as_declared(result: xr.Dataset) -> xr.Dataset:
    """With the attributes that a file of an earlier release lacks, or that xarray has dropped."""
    result = result.copy()
    for name, attributes in config_of(result).declarations().items():
        if name in result.data_vars and "origin" not in result.variables[name].attrs:
            result.variables[name].attrs = attributes | result.variables[name].attrs
    for name, key in config_of(result).keys_by_name().items():
        if name in result.variables:
            result.variables[name].attrs = result.variables[name].attrs | {"key": key}
    return result


def has_trait(attributes: Mapping[Any, Any], trait: str) -> bool:
    return trait in attributes.get("traits", "").split()


def own_axes(attributes: Mapping[Any, Any]) -> list[str]:
    """Those that a variable's measure has added."""
    return f"{attributes.get('outer_axes', '')} {attributes.get('own_axis', '')}".split()


def without_padding(result: xr.Dataset) -> xr.Dataset:
    """Cuts each padded axis after the last point that any start fills, but keeps the first."""
    declared = config_of(result).declarations().values()
    for axis in {each["own_axis"] for each in declared if has_trait(each, "padded")} & set(
        result.dims
    ):
        numbers = [
            each
            for each in result.values()
            if axis in each.dims and "flag_values" not in each.attrs
        ]
        filled = np.any([each.notnull().any(set(each.dims) - {axis}) for each in numbers], axis=0)
        result = result.isel({axis: slice(np.flatnonzero(filled).max(initial=0) + 1)})
    return result


def case_of(result: xr.Dataset) -> int:
    """The index in the config of the one case that a result has been cut to."""
    return config_of(result).cases().index(result["case"].item()) if "case" in result.coords else 0


def numbers_of(start: xr.Dataset) -> dict[str, float]:
    """The `pendulum`, `start` and `drive` keys of the one start that a result has been cut to."""
    known = {
        key: [float(start[name])]
        for name, key in config_of(start).keys_by_name().items()
        if name in start.variables and not start[name].dims
    }
    return config_of(start).numbers(case_of(start), known)


def has_friction(numbers: Mapping[str, float]) -> bool:
    return any(numbers[kind + arm] for kind in ("damping", "friction", "drag") for arm in "12")
