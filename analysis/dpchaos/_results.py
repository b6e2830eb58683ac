"""Computing and opening results."""

import json
import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike
from tqdm import tqdm

from ._engine import Config, InputError, check_result, with_default_arithmetic

FilePath = str | PathLike[str]
ConfigSource = FilePath | Mapping[str, Any]
STATE = ("theta1", "theta2", "omega1", "omega2")


def open(path: FilePath) -> xr.Dataset:
    """Opens a result. Values are read when they are used, so it may be larger than memory.

    Raises InputError if the file is not a whole result.
    """
    check_result(path)
    # A result never changes, so it needs no lock, and many cluster file systems have none. HDF5
    # refuses a file that the process has open with other locking, unless the driver differs too.
    return xr.open_dataset(
        Path(path).absolute(),
        engine="h5netcdf",
        decode_timedelta=False,
        driver="stdio",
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

    Args:
        config: A YAML file, lines of YAML, or a dict in which arrays may stand for lists.
        starts: Rows of (theta1, theta2, omega1, omega2), which make the axis `start`. They take
            the place of the sweep's start keys.
        overrides: Each as for `--set`, such as "integrator.dt=0.001".
        output: A file to keep the result in, which also lets an interrupted run resume.
        force: Whether an existing `output` may be replaced.
        threads: By default all cores.
        progress: Whether a run of over a second shows a bar on standard error.

    Raises:
        InputError: For a bad config, before any work.
    """
    if threads is not None and not 1 <= threads <= 4096:
        raise InputError("threads must be a whole number from 1 to 4096")
    return compute(read_config(config, overrides, starts), output, force, threads or 0, progress)


def compute(
    config: Config,
    output: FilePath | None = None,
    force: bool = False,
    threads: int = 0,
    progress: bool = True,
) -> xr.Dataset:
    for warning in config.warnings:
        warnings.warn(warning, stacklevel=3)
    look = "{percentage:3.0f}%|{bar:30}| {remaining} left"
    with (
        TemporaryDirectory(prefix="dpchaos-") as folder,
        tqdm(total=1, bar_format=look, delay=1, leave=False, disable=not progress) as bar,
    ):
        scratch = output is None
        path = Path(folder, "result.h5") if output is None else output
        for warning in config.run(
            path, threads, force, scratch, lambda share: bar.update(share - bar.n)
        ):
            warnings.warn(warning, stacklevel=3)
        if not scratch:
            return open(path)
        with open(path) as result:
            return result.load().drop_encoding()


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
    return Config.parse(json.dumps(config, ensure_ascii=False, default=_plain), overrides, rows)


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
    array = np.asarray(value)
    if array.dtype.kind not in "biufU":
        raise InputError(f"a config cannot hold a {type(value).__name__}")
    return (array.astype(np.float64) if array.dtype.kind == "f" else array).tolist()


_stored = lru_cache(maxsize=8)(Config.stored)


def config_of(result: xr.Dataset) -> Config:
    if "config" not in getattr(result, "attrs", {}):
        raise InputError("this is not a dpchaos result: it must be a Dataset from run or open")
    return _stored(result.attrs["config"])


def case_of(result: xr.Dataset) -> int:
    """The index in the config of the one case that a result has been cut to."""
    return config_of(result).cases().index(result["case"].item()) if "case" in result.coords else 0
