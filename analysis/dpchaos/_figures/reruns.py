"""What a figure needs of a periodic orbit, computed from the one state that a result stores."""

from collections.abc import Mapping, Sequence
from typing import Any

import xarray as xr

from .._results import STATE, config_of, in_memory, numbers_of, read_config

_UNITS = ("rad", "rad", "rad/s", "rad/s")


def of_same_pendulum(start: xr.Dataset, config: Mapping[str, Any]) -> xr.Dataset:
    """Runs a config with the pendulum of the one start that a result has been cut to."""
    numbers = numbers_of(start)
    pendulum = {
        name: numbers.get(name, text)
        for key, text in config_of(start).flat_keys()
        if (name := key.removeprefix("pendulum.")) != key
    }
    return in_memory(read_config({"pendulum": pendulum, **config}), 0, lambda _: None)[0]


def one_round(
    start: xr.Dataset, state: Sequence[float], period: float, measures: Mapping[str, Any]
) -> xr.Dataset:
    config = {
        "start": {
            key: f"{value} {units}" for key, value, units in zip(STATE, state, _UNITS, strict=True)
        },
        "integrator": {"tolerance": 1e-16},
    }
    # A little more, because the orbit may begin on a section.
    return of_same_pendulum(start, config | {"duration": 1.001 * period, "measure": measures})
