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


def sobol_indices(values: Array) -> Indices:
    """`values` is indexed by block, point and row. A row with NaN in any block is left out.

    The blocks are A, B and, for each input, A with B's values of that input.
    """
    from scipy import stats  # It takes a second to import.

    _, points, rows = values.shape
    used = np.isfinite(values).all(axis=0)
    count = np.maximum(used.sum(axis=1, keepdims=True), 1)
    mean = values[:2].sum(axis=(0, 2), where=used)[:, None] / (2 * count)
    # SciPy wants a power of two of rows. A row that has the mean in every block adds nothing to any
    # of its sums, so such rows pad the sample, and stand for those that are left out.
    padded = np.zeros((*values.shape[:2], 1 << (rows - 1).bit_length()))
    f = np.subtract(values, mean, out=padded[..., :rows], where=used)
    squares = (f[0] ** 2 + f[1] ** 2) / 2
    variance = squares.sum(axis=1, keepdims=True) / count
    weights = np.einsum("bpr,bpr->pr", f, f) / len(f)
    constant = weights.sum(axis=1) / count[:, 0] <= (1e-14 * mean[:, 0]) ** 2

    def with_interval(index: Array, terms: Array) -> Array:
        """An index is a ratio of two means over independent rows, so the delta method applies."""
        index = index.reshape(points, -1)
        residuals = terms - index.T[..., None] * squares
        reach = _Z * np.sqrt((residuals**2).sum(axis=2)).T / (count * variance)
        return np.array([index, index - reach, index + reach])

    with np.errstate(divide="ignore", invalid="ignore"):
        blocks = {"f_A": padded[0], "f_B": padded[1], "f_AB": padded[2:]}
        found = stats.sobol_indices(func=blocks, n=padded.shape[2])
        sharing = 1 / ((weights / weights.sum(axis=1, keepdims=True)) ** 2).sum(axis=1)
        change = f[2:] - f[0]
        first = with_interval(found.first_order, f[1] * change)
        total = with_interval(found.total_order, change**2 / 2)

    # An input that has no effect at all does not count.
    complete = (total[1] >= 0.5) & (total[2] >= 0.9)
    saturated = (complete | (total[0] == 0)).all(axis=1) & (complete.sum(axis=1) > 1)
    ranking = np.select(
        [used.mean(axis=1) < 1 - MOST_MISSING, constant, sharing < _FEWEST_ROWS, saturated],
        [TOO_MANY_MISSING, CONSTANT, TOO_FEW_VARY, EVERY_INPUT_MATTERS],
        MEANINGFUL,
    )
    first[:, ranking >= CONSTANT] = total[:, ranking >= CONSTANT] = np.nan
    return Indices(first, total, used.sum(axis=1), ranking.astype(np.int8))
