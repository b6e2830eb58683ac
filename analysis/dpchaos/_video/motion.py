"""Where the joints are in each frame of an animation."""

from typing import NamedTuple

import numpy as np

from .._results import Array

_LONGEST = 30  # Seconds of film.


class Timing(NamedTuple):
    moments: Array  # The time that each frame shows.
    speed: float  # As a multiple of real time.
    is_loop: bool  # Whether the first frame follows the last as any other does.


def timing_of(time: Array, rate: float, fastest: float = 1, is_loop: bool = False) -> Timing:
    """At no more than `fastest` times real speed, unless the film would be too long."""
    needed = (time[-1] - time[0]) / _LONGEST
    speed = np.ceil(needed) if needed > 1 else 1 / min(np.ceil(1 / fastest), np.floor(1 / needed))
    if is_loop:
        count = max(round((time[-1] - time[0]) * rate / speed), 2)
        return Timing(np.linspace(time[0], time[-1], count, endpoint=False), speed, True)
    return Timing(np.arange(time[0], time[-1], speed / rate), speed, False)


def nearest(time: Array, moments: Array) -> Array:
    return np.asarray(np.interp(moments, time, np.arange(time.size)).round(), int)


def at_moments(joints: Array, time: Array, moments: Array) -> Array:
    """Both are indexed by pendulum, time, joint and coordinate.

    Cubics join the samples, unless those are too few to tell what happened between them. Then each
    frame shows the nearest sample.
    """
    if not is_resolved(joints):
        return joints[:, nearest(time, moments)]
    around = np.clip(np.searchsorted(time, moments) - 2, 0, time.size - 4) + np.arange(4)[:, None]
    between = np.zeros((len(joints), moments.size, *joints.shape[2:]), np.float32)
    for i, own in enumerate(around):
        others = time[np.delete(around, i, axis=0)]
        weight = np.prod((moments - others) / (time[own] - others), axis=0)
        between += weight[:, None, None] * joints[:, own]
    return between


def is_resolved(joints: Array) -> bool:
    """A cubic's error is 3/128 of the fourth difference. This allows 3% of the reach."""
    if joints.shape[1] < 5:
        return False
    reach, roughest = (np.nan_to_num(abs(each)).max() for each in (joints, np.diff(joints, 4, 1)))
    return bool(roughest < 1.3 * reach)


def speed_that_shows_the_shake(joints: list[Array], time: Array) -> float:
    """The speed, of at most 1, at which the pivot shakes four times a second."""
    pivots = np.concatenate([each[:, :, 0].sum(axis=-1) for each in joints])
    periods = (np.diff(np.sign(np.nan_to_num(pivots)), axis=1) != 0).sum(axis=1).max() / 2
    return min(1, 25 / 6 * (time[-1] - time[0]) / periods) if periods else 1
