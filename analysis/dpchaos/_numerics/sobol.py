"""Sobol' indices from the values of a function on Saltelli's design."""

from typing import NamedTuple

import numpy as np

from .._results import Array

RANKINGS = ("meaningful", "every_input_matters", "constant", "too_many_missing", "too_few_vary")
MEANINGFUL, EVERY_INPUT_MATTERS, CONSTANT, TOO_MANY_MISSING, TOO_FEW_VARY = range(5)
MOST_MISSING = 0.1  # Of the base sample. Leaving rows out biases an index by about their share.
_FEWEST_ROWS = 10  # That share the variance. With fewer, the intervals mean nothing.
_Z = 1.959963984540054


class Indices(NamedTuple):
    first: Array  # The index and the two ends of its 95% interval, by point and input.
    total: Array
    samples: Array  # For each point, the rows of the base sample that were used.
    ranking: Array  # For each point, a place in RANKINGS.
    mean: Array
    spread: Array  # The standard deviation.


def sobol_indices(values: Array, accuracy: float = 0, circular: bool = False) -> Indices:
    """`values` is indexed by block, point and row. A row with NaN in any block is left out.

    The blocks are A, B and, for each input, A with B's values of that input. Values that
    vary by less than `accuracy`, relative to a size of at least 1, count as constant.
    """
    if circular:
        # A point on the circle has no seam, and varies as the angle does in a narrow cloud.
        values = np.exp(1j * values)
    used = np.isfinite(values).all(axis=0)
    count = np.maximum(used.sum(axis=1, keepdims=True), 1)
    mean = values[:2].sum(axis=(0, 2), where=used)[:, None] / (2 * count)
    f = np.subtract(values, mean, out=np.zeros_like(values), where=used)
    sizes = abs(f) ** 2
    squares = sizes[:2].mean(axis=0)
    variance = squares.sum(axis=1, keepdims=True) / count
    weights = sizes.mean(axis=0)
    noise = np.maximum(1e-14 * abs(mean), accuracy * np.maximum(abs(mean), 1))
    constant = (weights.sum(axis=1, keepdims=True) / count <= noise**2)[:, 0]

    def with_interval(terms: Array) -> Array:
        """An index is a ratio of two means over independent rows, so the delta method applies."""
        index = terms.sum(axis=2).T / (count * variance)
        residuals = terms - index.T[..., None] * squares
        reach = _Z * np.sqrt((residuals**2).sum(axis=2)).T / (count * variance)
        return np.array([index, index - reach, index + reach])

    with np.errstate(divide="ignore", invalid="ignore"):
        sharing = 1 / ((weights / weights.sum(axis=1, keepdims=True)) ** 2).sum(axis=1)
        change = f[2:] - f[0]
        first = with_interval((f[1].conj() * change).real)  # Saltelli's estimator.
        total = with_interval(abs(change) ** 2 / 2)  # Jansen's.
        if circular:
            # By Rayleigh's test, angles that lie all round the circle have no mean direction.
            mean = np.where(2 * count * abs(mean) ** 2 > 7, np.angle(mean), np.nan)
            variance = np.where(np.isnan(mean), np.nan, -np.log1p(-np.minimum(variance, 1)))

    # An input that has no effect at all does not count.
    complete = (total[1] >= 0.5) & (total[2] >= 0.9)
    saturated = (complete | (total[0] == 0)).all(axis=1) & (complete.sum(axis=1) > 1)
    ranking = np.select(
        [used.mean(axis=1) < 1 - MOST_MISSING, constant, sharing < _FEWEST_ROWS, saturated],
        [TOO_MANY_MISSING, CONSTANT, TOO_FEW_VARY, EVERY_INPUT_MATTERS],
        MEANINGFUL,
    )
    first[:, ranking >= CONSTANT] = total[:, ranking >= CONSTANT] = np.nan
    mean, spread = np.where(
        ranking == TOO_MANY_MISSING, np.nan, [mean[:, 0], variance[:, 0] ** 0.5]
    )
    return Indices(first, total, used.sum(axis=1), ranking.astype(np.int8), mean, spread)
