"""What a figure needs of a periodic orbit, computed from the one state that a result stores."""

from collections.abc import Mapping, Sequence

import xarray as xr

from .._engine import Config
from .._results import STATE, config_of, in_memory, numbers_of

Measures = Mapping[str, Mapping[str, object]]


def of_same_pendulum(
    start: xr.Dataset,
    measures: Measures,
    duration: float,
    state: Sequence[float] = (),
    tolerance: float = 0,
    members: int = 0,
    energy: float | None = None,
) -> xr.Dataset:
    """Runs the pendulum of the one start that a result has been cut to, from a state or a shell."""
    numbers = numbers_of(start) | dict(zip(STATE, state or [0] * 4, strict=True))
    config = Config.build(
        config_of(start).shape(),
        numbers,
        measures,
        duration,
        tolerance=tolerance,
        members=members,
        energy=energy,
    )
    return in_memory(config, 0, lambda _: None)[0]


def one_round(
    start: xr.Dataset, state: Sequence[float], period: float, measures: Measures
) -> xr.Dataset:
    # A little more, because the orbit may begin on a section.
    return of_same_pendulum(start, measures, 1.001 * period, list(state), tolerance=1e-16)
