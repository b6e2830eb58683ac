"""The true times of a record's rows, from a clock that may be rounded or at the wrong rate."""

import numpy as np

from .._numerics.angles import wrapped
from .._results import Array


def _last_digit(time: Array) -> float:
    """The unit that the times were rounded to, or 0."""
    units = 10.0 ** -np.arange(1, 10)
    return next(
        (each for each in units if np.allclose(time / each, np.round(time / each), 0, 1e-3)), 0
    )


def frames_from(time: Array) -> Array:
    """Each row's frame. A clock at the wrong rate still shows the gaps and the trials."""
    step = abs(np.median(np.diff(time)))
    if not step > 3 * _last_digit(time):
        return np.arange(time.size)
    steps = np.diff(time) / step
    return np.concatenate([[0], np.cumsum(np.sign(steps) * np.maximum(abs(steps).round(), 1))])


def without_rounding(time: Array) -> Array:
    """Even frames whose times were printed with few digits get their exact times back."""
    steps = np.diff(time)
    if time.size < 3:
        return time
    usual = steps[abs(steps - np.median(steps)) < 0.6 * np.median(steps)].mean()
    frames = np.concatenate([[0], np.cumsum(np.maximum(np.round(steps / usual), 1))])
    even = np.polynomial.Polynomial.fit(frames, time, 1)(frames)
    digit = _last_digit(time)
    return even if abs(even - time).max() < min(0.6 * digit, 0.3 * usual) + 1e-6 * usual else time


def in_trials(time: Array) -> tuple[Array, Array]:
    """The rows to use, in order, and their trials. One begins where time goes back or leaps."""
    rows = np.arange(time.size)
    if np.median(np.diff(time)) < 0:
        rows = rows[::-1]
    rows = rows[np.diff(time[rows], prepend=np.nan) != 0]
    steps = np.diff(time[rows], prepend=time[rows[0]])
    return rows, np.cumsum((steps < 0) | (steps > max(50 * np.median(steps), 1)))


def without_repeats(time: Array, angles: Array) -> tuple[Array, Array]:
    """The rows of one trial that show a new frame, and their true times.

    A video that was converted to another rate repeats frames, and the rest are evenly spaced. One
    whose camera stalled does too, but there the clock is right.
    """
    rows, steps = np.arange(time.size), abs(wrapped(np.diff(angles, axis=0))).max(axis=1)
    if not (steps > 0).sum() > 10:
        return rows, time
    # An encoder repeats its count too, but only where the motion is slow.
    small, large = np.percentile(steps[steps > 0], [2, 75])
    if large < 4 * small or np.mean(steps[:-1][steps[1:] >= large] == 0) < 0.02:
        return rows, time
    rows = rows[np.r_[True, steps != 0]]
    time, counts = time[rows], np.arange(rows.size)
    even = np.polynomial.Polynomial.fit(counts, time, 1)(counts)

    def roughness(times: Array) -> float:
        speeds = wrapped(np.diff(angles[rows], axis=0)) / np.diff(times)[:, None]
        return float(np.nanmean(abs(np.diff(speeds, 2, axis=0))))

    is_near = abs(even - time).max() < 1.5 * (even[1] - even[0])
    return rows, even if is_near and roughness(even) < roughness(time) else time
