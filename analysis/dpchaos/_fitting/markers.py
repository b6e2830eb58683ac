"""From the positions of markers to angles."""

from itertools import permutations
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from .._engine import InputError
from .._results import Array


class Arms(NamedTuple):
    angles: Array  # NaN where a marker is lost, or is not at its arm's length.
    lengths: tuple[float, float]
    doubts: tuple[Array, ...]


def _scatter(arm: Array) -> float:
    """Of its length. Positions are complex numbers."""
    length = np.abs(arm[np.isfinite(arm)])
    return float(np.percentile(abs(length - np.median(length)), 75))


def _centre(points: Array) -> tuple[complex, list[complex]]:
    """Of the circle through them, with its standard errors along their principal directions."""
    points = points[np.isfinite(points)]
    middle, size = points.mean(), max(points.std(), 1e-300)
    z = (points - middle) / size
    rows = np.stack([2 * z.real, 2 * z.imag, np.ones(z.size)], 1)
    kept = np.ones(z.size, bool)
    for _ in range(6):  # A marker that has jumped must not pull the circle.
        x, y, _ = np.linalg.lstsq(rows[kept], abs(z[kept]) ** 2, rcond=None)[0]
        radii = abs(z - complex(x, y))
        misses = abs(radii - np.median(radii))
        kept = misses <= 7 * np.median(misses) + 1e-9
    found = least_squares(lambda p: abs(z[kept] - complex(*p[:2])) - p[2], [x, y, np.median(radii)])
    covariance = np.linalg.pinv(found.jac.T @ found.jac)[:2, :2] * 2 * found.cost / kept.sum()
    variances, directions = np.linalg.eigh(covariance)
    errors = size * np.sqrt(abs(variances)) * (directions[0] + 1j * directions[1])
    return middle + size * complex(*found.x[:2]), list(errors)


def _first_arm(joint: Array, pivot: Array | None) -> tuple[Array, list[complex]]:
    if pivot is None:
        centre, errors = _centre(joint)
        return joint - centre, errors
    # A tracked pivot undoes a camera that shakes, but adds noise to one that stands still.
    still = np.nanmedian(pivot.real) + 1j * np.nanmedian(pivot.imag)
    return min(joint - still, joint - pivot, key=_scatter), []


def best_order(markers: list[Array]) -> tuple[int, ...]:
    """Which of two or three markers are the joint, the tip and the pivot."""

    def misfit(order: tuple[int, ...]) -> float:
        joint, tip, *pivot = (markers[i] for i in order)
        first = _first_arm(joint, pivot[0] if pivot else None)[0]
        if pivot and np.nanstd(pivot[0]) > min(np.nanstd(joint), np.nanstd(tip)):
            return np.inf
        # In a gentle swing the tip also keeps near a circle, but a larger one.
        scatter = np.hypot(_scatter(first), _scatter(tip - joint))
        return float(scatter * np.sqrt(np.nanmedian(abs(first))))

    return min(permutations(range(len(markers))), key=misfit)


def arms_of(joint: Array, tip: Array, pivot: Array | None = None) -> Arms:
    first, errors = _first_arm(joint, pivot)
    arms = np.stack([first, tip - joint], 1)
    lengths = np.nanmedian(abs(arms), axis=0)
    for i, words in enumerate(("the joint and the pivot", "the tip and the joint")):
        if not _scatter(arms[:, i]) < min(0.25 * np.nanstd(arms[:, i]), 0.08 * lengths[i]):
            advice = "check the columns, and that the markers move"
            if best_order([joint, tip]) == (1, 0):
                advice = "--joint and --tip seem to be swapped"
            cause = f"{words} do not keep their distance"
            raise InputError(f"any fit would be poor, because {cause}; {advice}")
    misses = abs(abs(arms) - lengths)
    is_sound = (misses <= 10 * np.nanmedian(misses, axis=0) + 0.03 * lengths).all(1, keepdims=True)
    angles = np.where(is_sound, np.angle(1j * arms), np.nan)
    # In a picture's own coordinates y points down, and the motion would be its mirror image.
    mean = np.nanmean(first)
    sign = -1 if mean.imag > abs(mean.real) else 1
    doubts = tuple(np.outer(sign * np.angle(1 - error / first), [1, 0]) for error in errors)
    return Arms(sign * angles, (lengths[0], lengths[1]), doubts)
