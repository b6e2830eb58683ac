"""The course of a zoom: the windows that it passes through, and a target that is worth it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import xarray as xr
from numpy.lib.stride_tricks import sliding_window_view

from .._engine import Config, InputError, uses_center
from .._results import Array
from .subject import OnProgress, Subject

_PROBE = 65  # Cells on each side of the coarse maps that lead the way.


class Window(NamedTuple):
    """Each is for x and y. A width is from the first cell's middle to the last one's."""

    center: Array
    width: Array

    def of(self, config: Config, sides: Sequence[xr.DataArray], counts: Sequence[int]) -> Config:
        try:
            for side, center, width, count in zip(sides, *self, counts, strict=True):
                config = config.with_window(side.key, center, width, count)
        except InputError as error:
            raise InputError(
                f"--zoom is too deep for this map: {str(error).split(': ')[-1]}"
            ) from None
        return config


def whole_map(subject: Subject) -> Window:
    for side in (subject.x, subject.y):
        gaps = np.diff(side.values)
        if not (gaps.min() > 0 and np.ptp(gaps) < 0.01 * gaps.min()):
            raise InputError(f"a zoom needs axes that rise in even steps, and {side.name} does not")
        is_own = side.name in subject.config.axes() and side.name not in subject.config.numbers(
            0, {}
        )
        if is_own and uses_center(subject.config):
            raise InputError(
                f"a zoom along {side.name} would move the start that the others are compared with"
            )
    low, high = np.array([side.values[[0, -1]] for side in (subject.x, subject.y)]).T
    return Window((low + high) / 2, high - low)


def _octaves(shrinking: float) -> int:
    return max(int(np.ceil(-np.log2(shrinking) - 1e-9)), 1)


class Course:
    """Each window lies inside those before it. The target glides to the middle on the way."""

    def __init__(self, first: Window, target: Array, shrinking: float) -> None:
        self.first, self.target, self.shrinking = first, target, shrinking
        self.octaves = _octaves(shrinking)
        # The centre's distance from the target falls as a power of the width. A higher power would
        # move it faster than the edges close in.
        off_center = 2 * np.abs(target - first.center) / first.width
        powers = np.linspace(1, 2, 101)[:, None]
        is_nested = powers * off_center <= (1 - shrinking**powers) * (1 + 1e-9)
        if not is_nested[0].all():
            x, y = (
                f"{at - width / 2:.4g} to {at + width / 2:.4g}"
                for at, width in zip(*first, strict=True)
            )
            raise InputError(
                f"the zoom's last frame would not lie inside the config's map, of {x} by {y}; "
                "an angle is in rad unless you write deg"
            )
        self._powers = np.where(is_nested, powers, 1).max(axis=0)

    def offset(self, octave: float) -> Window:
        """The window, with its centre counted from the target so that it keeps its digits."""
        size = self.shrinking ** (octave / self.octaves)
        last = self.shrinking**self._powers
        share = (size**self._powers - last) / (1 - last)
        return Window((self.first.center - self.target) * share, self.first.width * size)

    def window(self, octave: int) -> Window:
        center, width = self.offset(octave)
        return Window(self.target + center, width)


def _interest(values: Array) -> Array:
    """Of each window half as wide. It is highest for many smooth patches, spread all over it."""
    known = np.isfinite(values)
    side = _PROBE // 2 + 1
    if not known.any():
        return np.zeros((side, side))
    low, high = np.percentile(values[known], [1, 90])
    z = np.clip((np.where(known, values, high) - low) / (high - low or 1), 0, 2)
    padded = np.pad(z, 1, "reflect", reflect_type="odd")
    bends = np.diff(padded[:, 1:-1], 2, axis=0), np.diff(padded[1:-1], 2, axis=1)
    is_smooth = known & (np.abs(bends).max(axis=0) < 0.04)

    def mean(data: Array, size: int = side) -> Array:
        return np.asarray(sliding_window_view(data, (size, size)).mean(axis=(2, 3)))

    def mixture(size: int) -> Array:
        smooth = mean(is_smooth, size)
        return mean(smooth * (1 - smooth), side - size + 1)

    up, right = np.gradient(z)
    directions = np.exp(2j * np.arctan2(up, right)) * is_smooth
    variety = 1 - np.abs(mean(directions)) / np.maximum(mean(is_smooth), 0.05)
    return np.asarray(mixture(side // 2) * mixture(side) * mean(known) ** 4 * (0.3 + variety))


def find_target(subject: Subject, config: Config, shrinking: float, progress: OnProgress) -> Array:
    """Halves the window again and again, each time to its most interesting part."""
    window = whole_map(subject)
    steps = _octaves(shrinking)
    ratio = shrinking ** (1 / steps)
    shifts = np.linspace(-0.25, 0.25, _PROBE // 2 + 1)
    # The middle is slightly preferred, and each window must lie inside the last.
    weights = (1 - 3 * shifts**2) * (np.abs(shifts) <= (1 - ratio) / 2)
    for step in range(steps):
        probe = window.of(config, (subject.x, subject.y), (_PROBE, _PROBE))
        interest = _interest(subject.values_of(probe)[::-1]) * np.outer(weights, weights)
        if not interest.any():
            raise InputError(
                f"{subject.name} has no boundary to follow below a width of {window.width[0]:.2g}; "
                "raise the duration, zoom less far, or give --toward X,Y"
            )
        y, x = np.unravel_index(np.argmax(interest), interest.shape)
        window = Window(window.center + window.width * shifts[[x, y]], window.width * ratio)
        progress((step + 1) / steps)
    return window.center
