"""Counting and sizing the differences between two arrays, in bounded memory."""

import numpy as np

from .._engine import percentile_rank
from .._results import Array

AGREEMENTS = (
    "same",
    "different",
    "value_only_in_A",
    "value_only_in_B",
    "no_value_in_either",
    "unresolved",
)
_SAME, _DIFFERENT, _ONLY_IN_A, _ONLY_IN_B, _IN_NEITHER, _WITHHELD = range(6)
# The leading bits of a positive double rise with it. These make 128 bins for each factor of two.
_DROPPED_BITS = 45


def agreement_of(
    a: Array, b: Array, within: float, circular: bool, withheld: Array
) -> tuple[Array, Array]:
    """For each cell a place in AGREEMENTS, and b − a, less its whole turns if `circular`."""
    with np.errstate(invalid="ignore"):
        change = np.where(a == b, 0.0, b - a)
    if circular:  # angles.wrapped adds pi first, which would round the smallest differences away.
        change -= 2 * np.pi * np.round(change / (2 * np.pi))
    no_a, no_b = np.isnan(a), np.isnan(b)
    codes = np.select(
        [withheld, no_a & no_b, no_a, no_b, np.abs(change) > within],
        np.array([_WITHHELD, _IN_NEITHER, _ONLY_IN_B, _ONLY_IN_A, _DIFFERENT], np.int8),
        _SAME,
    )
    return codes, change


class Differences:
    def __init__(self) -> None:
        self._codes = np.zeros(len(AGREEMENTS), np.int64)
        self._bins = np.zeros(1 << (63 - _DROPPED_BITS), np.int64)
        self._largest = np.nan

    def add(self, agreement: Array, change: Array | None) -> None:
        """Codes have no `change`."""
        self._codes += np.bincount(agreement.ravel(), minlength=self._codes.size)
        if change is not None and (sizes := np.abs(change[agreement == _DIFFERENT])).size:
            bins = sizes.view(np.int64) >> _DROPPED_BITS
            self._bins += np.bincount(bins, minlength=self._bins.size)
            self._largest = np.fmax(self._largest, sizes.max())

    def _percentile(self, fraction: float) -> float:
        """Right within 0.4%."""
        below = self._bins.cumsum()
        if not below[-1]:
            return np.nan
        place = np.searchsorted(below, percentile_rank(fraction, int(below[-1])), "right")
        middle = np.int64((2 * place + 1) << (_DROPPED_BITS - 1)).view(np.float64)
        return float(np.fmin(middle, self._largest))

    def figures(self) -> dict[str, float]:
        cells = int(self._codes.sum())
        differing = int(self._codes[[_DIFFERENT, _ONLY_IN_A, _ONLY_IN_B]].sum())
        return {
            "cells": cells,
            "differing": differing,
            "share": differing / max(cells, 1),
            "only_in_a": int(self._codes[_ONLY_IN_A]),
            "only_in_b": int(self._codes[_ONLY_IN_B]),
            "withheld": int(self._codes[_WITHHELD]),
            "median": self._percentile(0.5),
            "percentile_95": self._percentile(0.95),
            "largest": float(self._largest),
        }
