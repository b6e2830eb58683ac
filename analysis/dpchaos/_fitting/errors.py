"""The errors of a fit, and the kinds of friction that stand out from them."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from .._results import Array
from .model import FRICTION, REACH
from .solution import Freedom, Solution, bounded_move, inverse_within

_STRETCHES = 12
# A fault of the record or the model shows in the residuals, but a part of it hides in the numbers.
# This is that part's standard size, beside the one that shows.
_HIDDEN_SHARE = 0.2
_PRICE_OF_A_KIND = 8  # In chi squared. A kind that is absent gains as much in about 1% of fits.


class Estimate(NamedTuple):
    value: Array
    stderr: Array
    low: Array  # Of the 95% interval.
    high: Array


def _excess(found: Solution) -> float:
    """The part of the residuals' squares that is smooth from frame to frame, and so is no noise."""
    both = found.used[:, 1:] & found.used[:, :-1]
    products = (found.residuals[:, 1:] * found.residuals[:, :-1])[both]
    return max(float(products.sum() - 3 * np.linalg.norm(products)), 0)


class Errors:
    """They allow for all of `freedom`, so they hold whichever kinds of friction are chosen."""

    def __init__(self, found: Solution, freedom: Freedom) -> None:
        self.found, self.freedom = found, freedom
        free = freedom.directions(found.model.size)
        linear = self.linear = found.linear(free)
        good = np.flatnonzero(found.is_good)
        self._curvature, self._slope = linear.sums(good)
        inverse = inverse_within(free, self._curvature)
        self._unbounded = inverse @ self._slope

        # The jackknife leaves out whole stretches, which allows for residuals that are correlated.
        stretches = np.array_split(good, min(_STRETCHES, good.size))
        sums = (linear.sums(np.setdiff1d(good, each)) for each in stretches)
        without = np.array([inverse_within(free, curvature) @ slope for curvature, slope in sums])
        self._jackknife = (without - without.mean(axis=0)) * np.sqrt(1 - 1 / len(without))
        formal = inverse @ linear.curvatures[good].sum(0) @ inverse
        ratios = np.sum(self._jackknife**2, axis=0) / (found.variance * np.diag(formal))
        self._variance = found.variance * max(np.nanmean([*ratios[FRICTION], 1]), 1)

        # Each row of these is a change of the model by a standard error.
        sizes = np.sqrt(np.diag(formal)) + 1e-100
        values, vectors = np.linalg.eigh(np.nan_to_num(formal / np.outer(sizes, sizes)))
        per_residual = (sizes[:, None] * vectors * np.sqrt(abs(values))).T
        self._of_noise = np.sqrt(found.variance) * per_residual
        self._systematic = [*(_HIDDEN_SHARE * np.sqrt(_excess(found)) * per_residual)]
        self._systematic.append(inverse[REACH] * np.sqrt(linear.reach_weight * found.variance))
        for doubt in found.pieces.record.doubts:  # Of where the pivot is.
            changes = doubt[found.pieces.samples[good]].reshape(good.size, -1)
            self._systematic.append(inverse @ np.einsum("prm,pr->m", linear.across[good], changes))
        self._width = float(stdtrit(len(stretches) - 1, 0.975))

    def of(self, quantity: Callable[[Array], Array]) -> Estimate:
        """For any function of the model."""
        value = quantity(self.found.model)

        def change(move: Array) -> Array:
            return np.asarray((quantity(self.found.model + 1e-3 * move) - value) / 1e-3)

        jackknife, of_noise, systematic = (
            np.linalg.norm([change(move) for move in moves], axis=0)
            for moves in (self._jackknife, self._of_noise, self._systematic)
        )
        # Where a few stretches hold all that the record tells, the jackknife can be far too low.
        stderr = np.hypot(np.maximum(jackknife, 0.9 * of_noise), systematic)
        # Leaving out a weak kind of friction, or keeping one from below 0, moves the value.
        shift, reach = change(self._unbounded), self._width * stderr
        return Estimate(
            value,
            stderr,
            value + np.minimum(shift, 0) - reach,
            value + np.maximum(shift, 0) + reach,
        )

    def supported_kinds(self) -> list[str]:
        """The fewest kinds of friction that explain the record about as well as all."""
        model, kinds = self.found.model, self.freedom.kinds

        def score(some: tuple[str, ...]) -> float:
            free = self.freedom._replace(kinds=some).directions(model.size)
            move = bounded_move(model, free, self._curvature, self._slope)
            added = move @ self._curvature @ move - 2 * self._slope @ move
            return float(added / self._variance + _PRICE_OF_A_KIND * len(some))

        return list(
            min((some for n in range(len(kinds) + 1) for some in combinations(kinds, n)), key=score)
        )

    def move_without(self, pieces: Array, kinds: list[str]) -> Array:
        """How the model changes if the pieces that this mask marks are not fitted."""
        free = self.freedom._replace(kinds=kinds).directions(self.found.model.size)
        return bounded_move(self.found.model, free, *self.linear.sums(self.found.is_good & ~pieces))
