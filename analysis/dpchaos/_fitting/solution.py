"""A model with a start for each piece, and the least-squares problem near it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.optimize import lsq_linear

from .._results import Array
from .model import FRICTION, REACH, ZEROS, B, C, Q, derivatives, numbers_of
from .pieces import Pieces

# Arm 2 ends near its centre of percussion, which is B / C times l1 from the joint: at 1 times that
# distance for a point mass, and at 1.5 for a rod. The drag may tell more.
_USUAL_REACH, _REACH_DOUBT = 1.25, 0.3


def usual_reach(model: Array) -> float:
    return float(_USUAL_REACH * model[B] / model[C])


class Freedom(NamedTuple):
    """What is fitted, besides B, C, P and the zeros."""

    kinds: Sequence[str]  # Of friction.
    knows_reach: bool = False
    q_over_c: float | None = None  # If it is known.

    def directions(self, size: int) -> Array:
        """As columns, for a model of so many numbers."""
        numbers = [*range(Q + 1), *numbers_of(self.kinds), *range(size)[ZEROS]]
        numbers += [REACH] * ("air" in self.kinds and not self.knows_reach)
        free = np.eye(size)[:, sorted(numbers)]
        if self.q_over_c is None:
            return free
        free[Q, C] = self.q_over_c
        return np.delete(free, Q, axis=1)


class Linear(NamedTuple):
    """The least-squares problem near a solution, with each piece's start eliminated."""

    curvatures: Array  # By piece: the normal matrix of the model,
    slopes: Array  # and its right-hand side.
    own_moves: Array  # Of each start, if the model stays.
    responses: Array  # Of each start to the model.
    across: Array  # The derivatives by the model that no start can make up for, by piece and row.
    leverages: Array  # The variance of the angles at each piece's end, over that of the noise.
    reach_weight: float  # With which the usual reach counts, as one more measurement,
    reach_miss: float  # and how far the model is from it.

    def sums(self, pieces: Array) -> tuple[Array, Array]:
        """The curvature and the slope, if only these pieces count."""
        curvature, slope = self.curvatures[pieces].sum(0), self.slopes[pieces].sum(0)
        curvature[REACH, REACH] += self.reach_weight
        slope[REACH] += self.reach_weight * self.reach_miss
        return curvature, slope


def squares(residuals: Array, kept: Array) -> Array:
    return np.asarray((residuals**2 * kept[..., None]).sum(axis=(-1, -2)))


@dataclass
class Solution:
    pieces: Pieces
    model: Array
    starts: Array
    states: Array  # As Pieces.follow gives them.
    kept: Array  # The slots that count: all but stray frames.
    pace: float

    @cached_property
    def residuals(self) -> Array:
        return self.pieces.residuals(self.model, self.states)

    @cached_property
    def piece_rms(self) -> Array:
        counts = 2 * self.kept.sum(axis=1)
        return np.asarray(np.sqrt(squares(self.residuals, self.kept) / counts))

    @cached_property
    def worst_rms(self) -> float:
        """A piece that fits worse than this is not free motion, or has not found its start."""
        return float(max(6 * np.median(self.piece_rms), 0.02 * self.pieces.record.spread))

    @property
    def is_good(self) -> Array:
        return self.piece_rms <= self.worst_rms

    @property
    def used(self) -> Array:
        return np.asarray(self.kept & self.is_good[:, None])

    @cached_property
    def rms(self) -> float:
        return float(np.sqrt(np.mean(self.residuals[self.used] ** 2)))

    @property
    def variance(self) -> float:
        """Of the residuals, but no less than the integration's own."""
        return max(self.rms, 1e-8 * self.pieces.record.spread) ** 2

    def linear(self, free: Array) -> Linear:
        """Only the model's numbers that are in the columns of `free` have derivatives."""
        pieces, count, size = self.pieces, len(self.starts), self.model.size
        numbers = np.flatnonzero(free[: ZEROS.start].any(axis=1))
        found = np.nan_to_num(
            derivatives(self.model, self.starts, pieces.times, list(numbers)), posinf=0, neginf=0
        )
        both = np.zeros((*self.residuals.shape, size + 1))
        both[..., numbers], both[..., -1] = found[..., 4:], self.residuals
        for arm in range(2):
            both[np.arange(count), :, arm, ZEROS.start + 2 * pieces.files + arm] = 1
        weights, scales = self.kept[..., None, None], np.array([1, 1, self.pace, self.pace])
        own = (found[..., :4] * scales * weights).reshape(count, -1, 4)
        both = (both * weights).reshape(count, -1, size + 1)
        basis, triangle = np.linalg.qr(own)
        along = basis.swapaxes(1, 2) @ both
        both -= basis @ along
        # A joint that sticks forgets how fast it started.
        moves = scales[:, None] * (np.linalg.pinv(triangle, 1e-8) @ along)
        products = both[..., :-1].swapaxes(1, 2) @ both
        last = 2 * (self.kept * np.arange(self.kept.shape[1])).argmax(axis=1)
        at_end = [(basis[np.arange(count), last + arm] ** 2).sum(axis=1) for arm in range(2)]
        usual = usual_reach(self.model)
        weight = self.variance / (_REACH_DOUBT / _USUAL_REACH * usual) ** 2 * free[REACH].any()
        return Linear(
            products[..., :-1],
            products[..., -1],
            moves[..., -1],
            -moves[..., :-1],
            both[..., :-1],
            np.mean(at_end, axis=0),
            weight,
            usual - self.model[REACH],
        )


def _scaled(free: Array, curvature: Array) -> tuple[Array, Array]:
    """The columns of `free` in units that give the curvature a diagonal of 1, and that matrix."""
    scaled = free / (np.sqrt(np.diag(free.T @ curvature @ free)) + 1e-100)
    return scaled, scaled.T @ curvature @ scaled + 1e-13 * np.eye(free.shape[1])


def inverse_within(free: Array, curvature: Array) -> Array:
    """It turns a slope into the best change among the combinations of the columns of `free`."""
    scaled, matrix = _scaled(free, curvature)
    return np.asarray(scaled @ np.linalg.inv(matrix) @ scaled.T)


def bounded_move(model: Array, free: Array, curvature: Array, slope: Array) -> Array:
    """The best change that leaves no friction below 0, and none at all that is not free."""
    move = np.zeros(model.size)
    move[FRICTION] = -model[FRICTION] * ~free[FRICTION].any(axis=1)
    scaled, matrix = _scaled(free, curvature)
    units = scaled[FRICTION].sum(axis=0)
    least = np.where(units > 0, -(model[FRICTION] @ free[FRICTION]) / units, -np.inf)
    values, vectors = np.linalg.eigh(np.nan_to_num(matrix))
    roots = np.sqrt(np.maximum(values, 1e-13))
    target = np.nan_to_num(vectors.T @ scaled.T @ (slope - curvature @ move) / roots)
    size = np.linalg.norm(target) + 1e-300
    best = lsq_linear(
        roots[:, None] * vectors.T, target / size, (least / size, np.inf), "bvls", 1e-14
    )
    move += scaled @ best.x * size
    at_bound = free[:, best.active_mask < 0].any(axis=1)
    return np.where(at_bound, -model, move)
