"""Errors by the jackknife. Leaving out whole stretches allows for residuals that are correlated."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from .._results import Array
from .shooting import Solution, bounded_move, solve_within

_STRETCHES = 12


class Estimate(NamedTuple):
    value: Array
    stderr: Array
    low: Array  # Of the 95% interval.
    high: Array


class Errors:
    def __init__(self, found: Solution, free: Array) -> None:
        """The columns of `free` are the directions in which the model was fitted."""
        self.found, self.free, self.linear = found, free, found.linear()
        good = np.flatnonzero(found.is_good)
        stretches = np.array_split(good, min(_STRETCHES, good.size))
        without = [solve_within(free, *self._sums(np.setdiff1d(good, each))) for each in stretches]
        self._moves = list((without - np.mean(without, axis=0)) * np.sqrt(1 - 1 / len(without)))
        for doubt in found.pieces.record.doubts:  # Of where the pivot is.
            changes = doubt[found.pieces.samples[good]].reshape(good.size, -1)
            slope = np.einsum("prm,pr->m", self.linear.across[good], changes)
            self._moves.append(solve_within(free, self._sums(good)[0], slope))
        self._width = float(stdtrit(len(stretches) - 1, 0.975))

    def _sums(self, pieces: Array) -> tuple[Array, Array]:
        return self.linear.curvatures[pieces].sum(0), self.linear.slopes[pieces].sum(0)

    def of(self, quantity: Callable[[Array], Array]) -> Estimate:
        """For any function of the model."""
        value = quantity(self.found.model)
        nudged = np.array([quantity(self.found.model + 1e-3 * move) for move in self._moves])
        stderr = np.linalg.norm((nudged - value) / 1e-3, axis=0)
        return Estimate(value, stderr, value - self._width * stderr, value + self._width * stderr)

    def move_without(self, pieces: Array) -> Array:
        """How the model changes if the pieces that this mask marks are not fitted."""
        rest = np.flatnonzero(self.found.is_good & ~pieces)
        return bounded_move(self.found.model, self.free, *self._sums(rest))
